"""`bugsum` from end to end."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from summarizer.bugsum.measures import beliefs, evaluations, measure
from summarizer.bugsum.parameters import Parameters
from summarizer.bugsum.search import Budget, gains
from summarizer.bugsum.selection import select, weigh
from summarizer.bugsum.weights import SHIPPED, restore
from summarizer.devices import resolve
from summarizer.explain.ratings import judgments_of, rate
from summarizer.explain.reasons import explained_extract
from summarizer.extracts import Extract, ranked, units_of
from summarizer.summary import Device, Request, Summary
from summarizer.text.posts import Post, read_posts

MAX_UNITS = 100_000
"""Each takes 10 kB of vectors. Ten thousand real comments have about half as many."""

_WHY = "With the other lines, it best stands for the whole thread, weighted by believability."


class BugSum:
    """It shows no ✓ or ✗: too few of its evaluation behaviours are right (docs/papers.md)."""

    def __init__(self, device: Device, weights: Path = SHIPPED) -> None:
        self._parts = restore(weights, resolve(device))

    def summarize(self, requests: Iterable[Request]) -> list[Summary]:
        return [self._summarize(request) for request in requests]

    def _summarize(self, request: Request) -> Summary:
        posts, parameters = _shortened(read_posts(request.thread)), Parameters()
        extract = Extract(request, posts)
        if not any(post.units for post in posts):
            return Summary(id=request.thread.id, items=(), classified=False, units=() if request.explain else None)
        measures = measure(posts, self._parts, numbered=request.thread.markup == "plain")
        scores = beliefs(measures, parameters)
        vectors = weigh(measures.vectors, scores)
        importance = gains(vectors, vectors.sum(0)).tolist()
        ranking = ranked(importance)
        words = extract.costs(ranking)
        budget = Budget(extract.max_lines, extract.max_words)
        chosen = select(measures, scores, words, budget, parameters, required=extract.choose(ranking, ()))
        summary = extract.summary(ranking, chosen, scores)
        if not request.explain:
            return summary
        units = rate(posts, importance, scores, judgments_of(evaluations(measures, parameters), posts, request))
        return explained_extract(summary, request, extract, units, _WHY)


def _shortened(posts: list[Post]) -> list[Post]:
    """Past `MAX_UNITS` in all, each comment is read only up to an equal share of them."""
    if len(units_of(posts)) <= MAX_UNITS:
        return posts
    return [replace(post, units=post.units[: MAX_UNITS // len(posts)]) for post in posts]
