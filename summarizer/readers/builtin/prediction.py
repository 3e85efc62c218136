"""The network's output as probabilities: what each unit is worth, and which replies judge it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from summarizer.readers.builtin.graph import Graph
from summarizer.readers.builtin.network import Logits
from summarizer.readers.reading import Floats, Link

_FAINT = 0.05


@dataclass(frozen=True)
class Prediction:
    """The tables are those of `Logits`, less the class "none"."""

    graph: Graph
    good: Floats  # [units, FACTS]
    wrong: Floats  # [units, FACTS]
    approved: Floats  # [units, FACTS]
    faulted: Floats  # [units, FACTS]
    pick: Floats  # [units, FACTS]
    warning: Floats  # [units]
    held: Floats  # [units, HELD]
    ends: Floats  # [units, ENDS]
    verdict: Floats  # [units, VERDICTS]
    fact: Floats  # [units, FACTS]
    needs: Floats  # [units, NEEDS]
    role: Floats  # [units, FACTS]
    whole: Floats  # [WHOLE]
    links: list[Link]


def predictions(graphs: Sequence[Graph], logits: Logits) -> Iterator[Prediction]:
    """From the output for these graphs as one batch."""
    logits = Logits(*(table.cpu() for table in logits))
    of_units = {name: getattr(logits, name).sigmoid() for name in ("good", "wrong", "approved", "faulted", "ends")}
    of_units |= {name: getattr(logits, name).softmax(1) for name in ("held", "needs")}
    of_units |= {name: getattr(logits, name).softmax(1)[:, 1:] for name in ("pick", "verdict", "fact", "role")}
    of_units["warning"] = logits.warning.sigmoid()[:, 0]
    chances, judged, whole = logits.link.softmax(1)[:, 1:], logits.judged.sigmoid(), logits.whole.sigmoid().numpy()
    sizes = [
        (len(of.units), len(of.pairs), len(of.sources.unit), len(of.claims.unit)) for of in (g.inputs for g in graphs)
    ]
    starts = [list(accumulate(column, initial=0)) for column in zip(*sizes, strict=True)]
    for at, graph in enumerate(graphs):
        units, pairs, sources, claims = (slice(each[at], each[at + 1]) for each in starts)
        links = _links(graph, chances[pairs].numpy(), logits.source[sources].numpy(), judged[claims].numpy())
        tables = {name: table[units].numpy() for name, table in of_units.items()}
        yield Prediction(graph, **tables, whole=whole[at], links=list(links))


def _links(graph: Graph, chances: Floats, source: Floats, judged: Floats) -> Iterator[Link]:
    """Those that are more than faintly likely."""
    sources, claims = graph.inputs.sources, graph.inputs.claims
    pairs = np.arange(len(chances) + 1)
    source_rows, claim_rows = (np.searchsorted(side.pair.numpy(), pairs) for side in (sources, claims))
    for pair, column in np.argwhere(chances > _FAINT).tolist():
        rows = slice(claim_rows[pair], claim_rows[pair + 1])
        about = dict(zip(claims.unit[rows].tolist(), judged[rows, column].tolist(), strict=True))
        loudest = source_rows[pair] + source[source_rows[pair] : source_rows[pair + 1], column].argmax()
        reply, target = int(graph.inputs.reply[pair]), int(graph.inputs.target[pair])
        if about:  # A description may be empty.
            yield Link(reply, target, 1 - 2 * column, float(chances[pair, column]), about, int(sources.unit[loudest]))
