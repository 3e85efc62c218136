"""The network's output as probabilities: what each unit states, and which replies judge it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from summarizer.brief.graph import Graph
from summarizer.brief.network import Logits

Floats = NDArray[np.float32]

_FAINT = 0.1


@dataclass(frozen=True)
class Link:
    """Post `reply` confirms (`sign` 1) or disputes (−1) post `target`, with probability `chance`."""

    reply: int
    target: int
    sign: int
    chance: float
    about: dict[int, float]
    """For each unit of the target, the chance that it is what the reply judges."""
    source: int
    """The unit of the reply that says so."""


@dataclass(frozen=True)
class Reading:
    """One row for each unit of the graph, with columns as in `FACTS`, `CLAIMS`, `VERDICTS`, `NEEDS` and `FACTS`."""

    graph: Graph
    fact: Floats
    claim: Floats
    verdict: Floats
    needs: Floats
    role: Floats
    links: list[Link]


def read(graph: Graph, logits: Logits) -> Reading:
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
    return Reading(graph, fact, logits.claim.softmax(1).numpy(), verdict, logits.needs.softmax(1).numpy(), role, links)
