"""An annotated bug report: the corpus's own sentences, and a thread that holds them for our methods to read."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from summarizer.text.posts import Post, read_posts
from summarizer.thread import Comment, Thread

_BREAK = "\n\n"  # Each sentence is a paragraph, so that no unit of our parser spans two.


class Turn(NamedTuple):
    """One comment: the text of each sentence by its id."""

    sentences: dict[str, str]
    author: str
    created: datetime = datetime(2000, 1, 1, tzinfo=UTC)


class Sentence(NamedTuple):
    id: str
    text: str
    comment: int
    start: int

    @property
    def words(self) -> int:
        return len(self.text.split())


class Annotation(NamedTuple):
    """What one annotator made of a report: their own summary, and the ids of the sentences that they listed."""

    abstract: str
    listed: frozenset[str]


@dataclass(frozen=True, eq=False)
class Report:
    """The thread's id is the bug's number. `controversial` is None where the corpus has no such labels."""

    thread: Thread
    sentences: tuple[Sentence, ...]
    gold: frozenset[str]
    annotations: tuple[Annotation, ...] = ()
    controversial: frozenset[str] | None = None

    def owners(self, posts: Sequence[Post]) -> list[int]:
        """For each unit of `posts`, the position of the sentence that it lies in."""
        starts = [(sentence.comment, sentence.start) for sentence in self.sentences]
        return [bisect(starts, (post.comment.number, unit.start)) - 1 for post in posts for unit in post.units]

    def pool(self, posts: Sequence[Post], values: ArrayLike, absent: float) -> NDArray[np.float64]:
        """For each sentence the highest of its units' values, or `absent` if it has no unit in `posts`."""
        given = np.asarray(values, float)
        pooled = np.full((len(self.sentences), *given.shape[1:]), -np.inf)
        np.maximum.at(pooled, np.array(self.owners(posts), int), given)
        return np.where(np.isneginf(pooled), absent, pooled)

    @cached_property
    def posts(self) -> list[Post]:
        """The thread with one unit for each sentence, less what our parser sets aside: quotes, headers and votes."""
        posts = []
        for post in read_posts(self.thread):
            firsts = dict(reversed(list(zip(self.owners([post]), post.units, strict=True))))
            kept = [(self.sentences[at], firsts[at]) for at in sorted(firsts)]
            units = [replace(unit, start=s.start, end=s.start + len(s.text), text=s.text) for s, unit in kept]
            posts.append(replace(post, units=tuple(units)))
        return posts


def build_report(bug: str, title: str, turns: Sequence[Turn], gold: frozenset[str]) -> Report:
    """A closed Bugzilla bug whose first turn is its description."""
    comments = tuple(
        Comment(number=at, author=turn.author, created=turn.created, url="", body=_BREAK.join(turn.sentences.values()))
        for at, turn in enumerate(turns)
    )
    thread = Thread(id=bug, tracker="bugzilla", url="", title=title, state="closed", comments=comments)
    sentences = tuple(_sentences(turns))
    return Report(thread, sentences, gold & {sentence.id for sentence in sentences})


def _sentences(turns: Sequence[Turn]) -> Iterator[Sentence]:
    for number, turn in enumerate(turns):
        start = 0
        for name, text in turn.sentences.items():
            yield Sentence(name, text, number, start)
            start += len(text + _BREAK)
