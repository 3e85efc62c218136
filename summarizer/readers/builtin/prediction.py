"""The network's output as probabilities: what each unit states, and which replies judge it."""

from dataclasses import dataclass

import numpy as np

from summarizer.readers.builtin.graph import Graph
from summarizer.readers.builtin.network import Logits
from summarizer.readers.reading import Floats, Link

_FAINT = 0.1


@dataclass(frozen=True)
class Prediction:
    """The tables are those of `Logits`, less the class "none"."""

    graph: Graph
    fact: Floats  # [units, FACTS]
    claim: Floats  # [units, CLAIMS]
    verdict: Floats  # [units, VERDICTS]
    needs: Floats  # [units, NEEDS]
    role: Floats  # [units, FACTS]
    links: list[Link]


def predict(graph: Graph, logits: Logits) -> Prediction:
    """Keep the links that are more than faintly likely."""
    sources, claims = graph.inputs.sources, graph.inputs.claims
    chances, judged, source = (
        logits.link.softmax(1)[:, 1:].numpy(),
        logits.judged.sigmoid().numpy(),
        logits.source.numpy(),
    )
    pairs = np.arange(len(chances) + 1)
    source_rows, claim_rows = (np.searchsorted(side.pair.numpy(), pairs) for side in (sources, claims))
    links = []
    for pair, column in np.argwhere(chances > _FAINT).tolist():
        rows = slice(claim_rows[pair], claim_rows[pair + 1])
        about = dict(zip(claims.unit[rows].tolist(), judged[rows, column].tolist(), strict=True))
        loudest = source_rows[pair] + source[source_rows[pair] : source_rows[pair + 1], column].argmax()
        reply, target = int(graph.inputs.reply[pair]), int(graph.inputs.target[pair])
        links.append(
            Link(reply, target, 1 - 2 * column, float(chances[pair, column]), about, int(sources.unit[loudest]))
        )
    fact, verdict, role = (table.softmax(1)[:, 1:].numpy() for table in (logits.fact, logits.verdict, logits.role))
    return Prediction(
        graph, fact, logits.claim.softmax(1).numpy(), verdict, logits.needs.softmax(1).numpy(), role, links
    )
