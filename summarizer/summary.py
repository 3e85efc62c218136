"""What is asked of a summarizer, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field

from summarizer.thread import Task, Thread

Method = Literal["brief", "bugsum", "holirank"]
ReaderName = Literal["builtin", "llm"]
Device = Literal["auto", "cpu", "cuda"]
Section = Literal["problem", "reproduction", "cause", "solution", "disputed", "status"]
Kind = Literal["text", "code", "xml", "log"]
Omitted = Literal["snippet", "log", "table", "list", "image", "quotation"]
Topic = Literal["bug", "request"]
Certainty = Literal["suggested", "decided"]
Ending = Literal[
    "fixed",
    "completed",
    "not_planned",
    "invalid",
    "not_reproducible",
    "duplicate",
    "closed",
    "fix_linked",
    "fix_merged",
    "open",
]

CUT = "[…]"
DEFAULT_WORDS = 250
MAX_ITEM_WORDS = 70
SECTIONS: tuple[Section, ...] = get_args(Section)


def max_items(max_words: int) -> int:
    """The most lines that a summary may have: 12, and more only in step with a larger budget."""
    return 12 * max(max_words, DEFAULT_WORDS) // DEFAULT_WORDS


class Words(NamedTuple):
    """`body[start:end]` of the comment numbered `comment`."""

    comment: int
    start: int
    end: int

    def meets(self, other: tuple[int, int, int]) -> bool:
        comment, start, end = other
        return comment == self.comment and start < self.end and self.start < end


class Pin(NamedTuple):
    """A line that a maintainer chose, and the sentences and snippets that it is from."""

    item: "Item"
    words: tuple[Words, ...]


class Corrections(NamedTuple):
    """What maintainers have put right, line by line."""

    pins: tuple[Pin, ...] = ()
    dropped: tuple[Words, ...] = ()
    """No line or mark may hold these."""
    unmarked: tuple[Words, ...] = ()
    """A line that holds these has no mark, and no mark may hold them."""
    fix_known: bool = False
    """The summary may not say that no fix is known."""

    @property
    def displaced(self) -> list[Words]:
        """What no line of the method's own may hold."""
        return [*self.dropped, *(each for pin in self.pins for each in pin.words)]


@dataclass(frozen=True)
class Request:
    """One thread to summarize. `pinned` comments are always quoted and `dropped` ones never, by number."""

    thread: Thread
    method: Method = "brief"
    max_words: int = DEFAULT_WORDS
    pinned: frozenset[int] = frozenset()
    dropped: frozenset[int] = frozenset()
    percent: float | None = None
    """Quote this share of the units, above 0 and up to 100, with no limit on words or lines."""
    explain: bool = False
    """Also give `Summary.units` and each `Item.reason`. The lines stay the same."""
    urgent: bool = False
    """Text that must go is on show until this is done, so a slow endpoint is not waited for."""
    standing: "Standing | None" = None
    """The summary that is on show. `brief` changes it only for news."""
    corrections: Corrections = Corrections()  # noqa: RUF009 (it is a tuple)
    triage: bool = False
    """Also give `Summary.known`, which a digest needs."""
    since: datetime | None = None
    """Also give `Summary.overturned`. For that, `brief` reads the thread a second time, as it was then."""

    def __post_init__(self) -> None:
        opted_out = {comment.number for comment in self.thread.comments if comment.opted_out}
        object.__setattr__(self, "dropped", frozenset({*self.dropped, *opted_out}))


class Judgment(BaseModel):
    """What the reply numbered `comment` holds of a unit or a line, from −1 (surely wrong) to 1 (surely right)."""

    model_config = ConfigDict(frozen=True)

    comment: int
    opinion: float
    marked: bool = False
    """Whether it passes every gate for a ✓ or ✗. Any other judgment only moves the scores."""
    text: str | None = None
    """A few of the reply's own words, unless they must not be quoted."""


class Rating(BaseModel):
    """One sentence or snippet of the thread: `body[start:end]` of the comment numbered `comment`."""

    model_config = ConfigDict(frozen=True)

    comment: int
    start: int
    end: int
    rank: int
    """Its place by importance, from 1."""
    importance: float
    """The method's own score, which is comparable only within one thread."""
    believability: float
    judgments: tuple[Judgment, ...]


class Reason(BaseModel):
    """Why a line is in the summary."""

    model_config = ConfigDict(frozen=True)

    why: str
    units: tuple[int, ...]
    """What the line quotes, as positions in `Summary.units`."""
    rank: int
    """That of its most important unit."""
    scores: dict[str, float]
    judgments: tuple[Judgment, ...]


class Reply(BaseModel):
    """A few words of the comment that confirms or disputes an item."""

    model_config = ConfigDict(frozen=True)

    comment: int
    text: str


class Item(BaseModel):
    """One line of a summary.

    `text` is the comment's own characters, markup included, with `CUT` where something is left out. Prose
    may run over several lines, and may hold list markers, fenced code or a lead-in with its snippet. An
    item that is all code, XML or log has that `kind` and no fence. A text item may end in unfenced code,
    which then starts at offset `snippet`.
    """

    model_config = ConfigDict(frozen=True)

    section: Section
    kind: Kind
    text: str
    comment: int
    believability: float = 1.0
    confidence: float | None = None
    """The chance that a judge would call the line good. Only `brief` gives one."""
    certainty: Certainty | None = None
    """Whether a cause or fix is only suggested, or a request was decided so."""
    confirmed_by: tuple[int, ...] = ()
    disputed_by: tuple[int, ...] = ()
    confirmation: Reply | None = None
    reply: Reply | None = None
    """The words that dispute it."""
    snippet: int | None = None
    snippets: tuple[tuple[int, int], ...] | None = None
    """The start and end in `text` of each piece of unfenced code that prose follows."""
    omitted: Omitted | None = None
    """What belongs to the line, and must be looked up in its comment."""
    pinned: Literal["words", "note"] | None = None
    """Whether a maintainer chose these very words, or wrote them for the summary."""
    reason: Reason | None = None


class Outcome(BaseModel):
    """How the report stands, by the tracker's own fields. `reason` is the tracker's word, and `ending` ours."""

    model_config = ConfigDict(frozen=True)

    state: Literal["open", "closed"]
    ending: Ending
    reason: str | None = None
    ref: str | None = None
    url: str | None = None
    """Of the fix, or of the report that this one duplicates."""
    milestone: str | None = None
    tasks: tuple[Task, ...] | None = None


class Known(NamedTuple):
    """How far an open report has got, and the comment that shows it. That may be unfit to quote."""

    stage: Literal["confirmed_fix", "proposed_fix", "cause", "nothing"]
    comment: int | None = None


class Summary(BaseModel):
    """The lines for one thread, in reading order: by section, then as they stand in the thread."""

    model_config = ConfigDict(frozen=True)

    id: str
    sure: bool = False
    """It states the problem and something beyond it, surely enough to be posted unasked."""
    outcome: Outcome | None = None
    topic: Topic = "bug"
    unsolved: bool = False
    """The report is open, and neither its thread nor its tracker offers a fix or a workaround."""
    known: Known | None = Field(None, exclude=True)
    """By all that the reader found, if it is sure and `Request.triage` asks for it."""
    overturned: tuple[Item, ...] = Field((), exclude=True)
    """The lines that stood at `Request.since`, have been disputed since, and are not among the `items`."""
    items: tuple[Item, ...]
    classified: bool = True
    """False if the sections only tell where a line is from: "problem" for the description, "status" for a reply."""
    units: tuple[Rating, ...] | None = None
    """If an explanation was asked for, each unit that the method weighed, in thread order."""


@dataclass(frozen=True)
class StandingLine:
    """A posted line, whose units run from offset `start` to `end` of its comment."""

    item: Item
    start: int
    end: int


@dataclass(frozen=True)
class Standing:
    """What a posted summary says."""

    lines: tuple[StandingLine, ...]
    vacant: frozenset[Section]
    """The sections that have lost a line."""
    news: frozenset[int]
    """The comments that were written or edited since."""
    topic: Topic | None
    unsolved: bool


def says_enough(items: Iterable[Item]) -> bool:
    """Whether the lines state the problem, and something beyond it that is more than a suggestion."""
    sections = {item.section for item in items if item.certainty != "suggested"}
    return "problem" in sections and bool(sections - {"problem", "reproduction"})
