"""`holirank` from end to end. It has no weights, and runs on the CPU whatever the device."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from summarizer.explain.ratings import rate
from summarizer.explain.reasons import explained_extract
from summarizer.extracts import Extract, ranked, units_of
from summarizer.holirank.meta import Meta, meta_of
from summarizer.holirank.similarity import similarity
from summarizer.lexrank import THRESHOLD, lexrank
from summarizer.summary import Request, Summary
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import read_posts
from summarizer.thread import Markup

GRAPH_UNITS = 3000
"""The most units in one graph, whose time and memory grow with the square."""
_WHY = "It is among the units most central to the discussion: many others resemble it."


def centrality(units: Sequence[Meta]) -> NDArray[np.float64]:
    """LexRank over the paper's similarity."""
    edges = similarity(units) > THRESHOLD
    np.fill_diagonal(edges, False)
    return lexrank(edges)


def scores(units: Sequence[Unit], markup: Markup) -> NDArray[np.float64]:
    """Each unit's centrality, scaled so that the mean is 1.

    A huge thread is dealt out like cards into several graphs, so that each is a sample of the whole discussion.
    """
    graphs = -(-len(units) // GRAPH_UNITS)
    found = np.zeros(len(units))
    for first in range(graphs):
        dealt = [meta_of(unit, markup) for unit in units[first::graphs]]
        found[first::graphs] = centrality(dealt) * len(dealt)
    return found


class Holirank:
    def summarize(self, requests: Iterable[Request]) -> list[Summary]:
        return [_summary(request) for request in requests]


def _summary(request: Request) -> Summary:
    posts = read_posts(request.thread)
    central = scores(units_of(posts), request.thread.markup)
    extract = Extract(request, posts)
    summary = extract.summary(ranked(central))
    if request.explain:
        return explained_extract(summary, request, extract, rate(posts, central.tolist()), _WHY)
    return summary
