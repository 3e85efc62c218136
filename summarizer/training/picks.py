"""What a large language model picked in a thread, as offsets."""

from typing import Literal

from pydantic import BaseModel

from summarizer.summary import Topic
from summarizer.thread import Thread
from summarizer.training.keys import LABELS, Span

PICKS = LABELS / "picks.jsonl"

Heading = Literal["problem", "reproduction", "cause", "solution", "status"]


class Pick(BaseModel):
    section: Heading
    held: Literal["settled", "decided", "suggested", "refuted"]
    spans: list[Span]
    """Each would serve for this line. The best comes first."""


class Picks(BaseModel):
    id: str
    cut: int | None = None
    """How many of the thread's comments were read, if it was cut short."""
    topic: Topic
    unsolved: bool = False
    lines: list[Pick] = []
    also: list[Pick] = []
    """Good lines that the summary can do without."""
    wrong: list[tuple[Heading, Span]] = []
    """What reads like a line of that section, and would mislead there."""
    judgments: list[tuple[Span, Span, Literal["+", "-"]]] = []
    """A claim, and the sentence that confirms or disputes it."""


def cut_short(thread: Thread, comments: int | None) -> Thread:
    """The thread as it was when it had so many comments, before the tracker recorded any event."""
    if comments is None:
        return thread
    still_open = {"state": "open", "resolution": None, "milestone": None, "events": (), "tasks": ()}
    return thread.model_copy(update=still_open | {"comments": thread.comments[:comments]})
