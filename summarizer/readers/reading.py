"""What a reader makes of a thread, as plain data. All that follows is the same for every reader."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from summarizer.errors import BugbriefError
from summarizer.summary import Request, Section, Topic
from summarizer.text.discussion import Discussion

Floats = NDArray[np.float32]
Held = Literal["settled", "decided", "suggested"]

FACTS = ("problem", "reproduction", "cause", "solution", "outcome")
SECTION_OF_FACT: tuple[Section, ...] = ("problem", "reproduction", "cause", "solution", "status")
CLAIMS = ("cause", "solution", "outcome")
"""The facts that a reply can confirm."""
VERDICTS = ("confirmed", "refuted", "mixed")


@dataclass(frozen=True)
class Statement:
    """Neighbouring units that could be a line under `section`."""

    units: range
    section: Section
    confidence: float
    """The chance that a judge would call the line good."""
    held: Held = "settled"
    """What the thread ends up taking a cause or fix for."""
    risk: float = 0.0
    """The chance that the line would mislead."""
    as_warning: tuple[float, float] | None = None
    """Its confidence and risk as a disputed line, where that differs."""
    clarity: float = 1.0
    """The chance that it makes sense alone."""


@dataclass(frozen=True)
class Link:
    """Post `reply` confirms (`sign` 1) or disputes (−1) post `target`, with probability `chance`."""

    reply: int
    target: int
    sign: int
    chance: float
    about: dict[int, float]
    """The units of the target that it may bear on, each with the chance that it is what the reply judges."""
    source: int
    """The unit of the reply that says so."""

    @property
    def claim(self) -> int:
        """The unit that it is likeliest to be about."""
        return max(self.about, key=self.about.__getitem__)


@dataclass(frozen=True)
class Reading:
    """Posts and units are positions in `discussion`."""

    discussion: Discussion
    fact: Floats
    """[units, FACTS]: the chance that a unit states a fact of that kind."""
    verdict: Floats
    """[units, VERDICTS]: the chance that the thread ends with that verdict on it."""
    links: Sequence[Link]
    statements: Sequence[Statement]
    pinned: Mapping[int, Sequence[Statement]]
    """For the number of each pinned comment, the statements that could stand for it."""
    topic: Topic = "bug"
    unsolved: bool = False
    """The reader is sure that the thread offers no fix or workaround that stands."""
    unfit: Sequence[Statement] = ()
    """What the reader found to stand, in words that make no line: they are too long or hold a secret."""


def blank(discussion: Discussion) -> Reading:
    """A reading in which nothing is stated or judged."""
    fact, verdict = (np.zeros((len(discussion.units), len(of)), np.float32) for of in (FACTS, VERDICTS))
    return Reading(discussion, fact, verdict, [], [], {})


class Reader(Protocol):
    def read(self, requests: Iterable[Request]) -> Iterator[Reading | BugbriefError]:
        """For each request in order, its reading, or why it has none. Neither depends on the other requests."""
