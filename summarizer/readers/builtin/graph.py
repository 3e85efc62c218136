"""A thread as the network's input: its units, and the pairs of posts in which one may judge the other."""

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from math import log1p, sqrt

import numpy as np
import torch
from tokenizers import CompiledTokenizer
from torch import Tensor

from summarizer.readers.builtin.encoder import Tokens
from summarizer.readers.builtin.features import (
    PAIR_FEATURES,
    POST_FEATURES,
    SIDE_FEATURES,
    UNIT_FEATURES,
    PairFeatures,
    UnitFeatures,
    hours_apart,
    post_features,
    unit_features,
)
from summarizer.readers.builtin.inputs import Inputs, Side
from summarizer.readers.builtin.shortlist import shortlist, tokenize
from summarizer.text.discussion import Discussion
from summarizer.text.overlap import Overlap, terms_of
from summarizer.text.posts import Post, read_posts
from summarizer.text.references import Reference, find_references
from summarizer.thread import Thread

_RECENT = 14  # A reply is paired with this many posts before it,
_RELATED = 6  # with this many older ones that share its rarest words, and with those that it names or quotes.
_RARE = 6

MAX_UNITS = 50_000
"""Each takes 20 kB while the network runs. Ten thousand real comments have about 45,000."""


@dataclass(frozen=True)
class Graph:
    discussion: Discussion
    tokens: list[Tokens]
    """For each unit, and then for the title."""
    inputs: Inputs


def build_graph(thread: Thread, tokenizer: CompiledTokenizer) -> Graph:
    """Parse and describe a thread. Each reply has a bounded number of pairs, so the size is linear in the thread's."""
    discussion = Discussion(thread, _within_bounds([shortlist(post) for post in read_posts(thread)]))
    posts, overlap = discussion.posts, discussion.overlap
    references = find_references(posts, numbered=thread.markup == "plain")
    inputs = Inputs(
        _table(chain.from_iterable(post_features(thread, posts)), POST_FEATURES),
        _table(chain.from_iterable(_unit_rows(thread, posts, overlap)), UNIT_FEATURES),
        torch.tensor(discussion.post_of, dtype=torch.long),
        *_pairs(posts, overlap, references),
        thread_of=torch.zeros(len(posts), dtype=torch.long),
        sizes=(len(posts),),
    )
    return Graph(discussion, tokenize(discussion.units, thread, tokenizer), inputs)


def _within_bounds(posts: list[Post]) -> list[Post]:
    """Past `MAX_UNITS` in all, the longest replies are read only up to a common length."""
    sizes = [len(post.units) for post in posts]
    if sum(sizes) <= MAX_UNITS:
        return posts
    room = MAX_UNITS - sizes[0]
    most = bisect_right(range(max(sizes)), room, key=lambda most: sum(min(size, most) for size in sizes[1:])) - 1
    return [posts[0], *(replace(post, units=post.units[:most]) for post in posts[1:])]


def _table(values: Iterable[float], names: Sequence[str]) -> Tensor:
    return torch.from_numpy(np.fromiter(values, np.float32).reshape(-1, len(names)))


def _unit_rows(thread: Thread, posts: Sequence[Post], overlap: Overlap) -> Iterator[UnitFeatures]:
    title, seen = terms_of(thread.title), set[frozenset[str]]()
    for post, unit_terms in zip(posts, overlap.unit_terms, strict=True):
        for at, terms in enumerate(unit_terms):
            near_title, central = overlap.cosine(terms, title), overlap.centrality(terms)
            yield unit_features(post, at, title=near_title, centrality=central, repeated=terms in seen)
            seen.add(terms)


def _candidates(posts: Sequence[Post], overlap: Overlap, named: list[list[Reference]]) -> Iterator[tuple[int, int]]:
    holders: dict[str, list[int]] = {}
    own_last: dict[str, int] = {}
    for at, post in enumerate(posts):
        sharers: list[int] = []
        for term in overlap.places[at]:
            if overlap.spread[term] <= _RARE:
                sharers += holders.setdefault(term, [])
                holders[term].append(at)
        related = Counter(old for old in sharers if old < at - _RECENT)
        targets = {0, own_last.get(post.comment.author, 0), *range(max(0, at - _RECENT), at)}
        targets.update(sorted(related, key=lambda old: (-related[old], -old))[:_RELATED])
        targets.update(reference.target for reference in named[at][:_RECENT])
        own_last[post.comment.author] = at
        if at and not post.comment.bot:
            yield from ((at, target) for target in sorted(targets))


def _pairs(
    posts: Sequence[Post], overlap: Overlap, references: list[Reference]
) -> tuple[Tensor, Tensor, Tensor, Side, Side]:
    named: list[list[Reference]] = [[] for _ in posts]
    between: dict[tuple[int, int], list[Reference]] = {}
    for reference in references:
        named[reference.reply].append(reference)
        between.setdefault((reference.reply, reference.target), []).append(reference)
    authors = [post.comment.author for post in posts]
    answers = [{authors[reference.target] for reference in found} for found in named]
    previous, following = _neighbours(authors)
    masses = [sqrt(overlap.mass(places) + 1) for places in overlap.places]
    pairs = list(_candidates(posts, overlap, named))
    rows = array("f")  # As Python objects, the pairs of a long thread would take hundreds of megabytes.
    sources, claims = _SideBuilder(posts, overlap), _SideBuilder(posts, overlap)
    for reply, target in pairs:
        found = between.get((reply, target), [])
        hows = {reference.how for reference in found}
        shared, in_reply, in_target = overlap.between(reply, target)
        distance = reply - target
        rows.extend(
            PairFeatures(
                same_author=authors[reply] == authors[target],
                by_reporter=authors[reply] == authors[0],
                to_description=target == 0,
                adjacent=distance == 1,
                one_between=distance == 2,
                distance=log1p(min(distance, 60)) / 2,
                quotes="quote" in hows,
                names="name" in hows,
                cites="number" in hows,
                answers_another=bool(named[reply]) and (not found),
                answers_author=authors[target] in answers[reply],
                answered_by_author=authors[reply] in answers[target],
                targets_last=following[target] > reply,
                repliers_first_since=previous[reply] < target,
                replier_spoke_just_before=previous[reply] == target - 1,
                repliers_last_is_target=previous[reply] == target,
                repliers_first=previous[reply] < 0,
                replier_spoke_last=previous[reply] == reply - 1,
                hours=hours_apart(posts[target].comment.created, posts[reply].comment.created),
                shared=log1p(shared) / 2,
                shared_share=4 * shared / (masses[reply] * masses[target]),
            )
        )
        sources.add(reply, in_reply, [reference.sources for reference in found])
        claims.add(target, in_target, [reference.quoted for reference in found])
    ends = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2)
    return _table(rows, PAIR_FEATURES), ends[:, 0], ends[:, 1], sources.build(), claims.build()


def _neighbours(authors: list[str]) -> tuple[list[int], list[int]]:
    """For each post, where its author last spoke and next speaks: -1 and the thread's length for never."""
    previous, following = [-1] * len(authors), [len(authors)] * len(authors)
    last: dict[str, int] = {}
    for at, author in enumerate(authors):
        if author in last:
            previous[at], following[last[author]] = last[author], at
        last[author] = at
    return previous, following


class _SideBuilder:
    """Collects, pair by pair, how much each unit shares with the other post and whether a reference marks it."""

    def __init__(self, posts: Sequence[Post], overlap: Overlap) -> None:
        self._first = [0, *accumulate(len(post.units) for post in posts)]
        self._mass = np.array([overlap.mass(terms) + 2 for post in overlap.unit_terms for terms in post])
        self._sizes: list[int] = []
        self._units = array("q")
        self._shared = array("d")
        self._marks: dict[int, float] = {}

    def add(self, post: int, shared: list[float], marked: list[tuple[int, ...]]) -> None:
        for units in marked:
            for at in units:
                row = len(self._units) + at
                self._marks[row] = max(self._marks.get(row, 0.0), 1 / len(units))
        self._sizes.append(len(shared))
        self._units.extend(range(self._first[post], self._first[post + 1]))
        self._shared.extend(shared)

    def build(self) -> Side:
        units, shared = np.asarray(self._units), np.asarray(self._shared)
        marks = np.zeros(len(units))
        marks[list(self._marks)] = list(self._marks.values())
        columns = {
            "shared": np.log1p(shared) / 2,
            "shared_share": 2 * shared / self._mass[units],
            "marked": marks > 0,
            "marked_share": marks,
        }
        features = np.stack([columns[name] for name in SIDE_FEATURES], axis=1, dtype=np.float32)
        pair = np.repeat(np.arange(len(self._sizes)), self._sizes)
        return Side(torch.from_numpy(pair), torch.from_numpy(units), torch.from_numpy(features))
