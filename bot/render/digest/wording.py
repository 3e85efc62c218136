"""What a digest says, whatever the format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from bot.render.lines import Cite, Line, lines_of
from bot.render.news import pointer_to
from bot.render.outcome import state_of
from bot.render.spans import Span
from bot.render.wording import counted, day
from summarizer.digest import GROUPS, Group, Row
from summarizer.news import News, last_change
from summarizer.summary import Item, Section

_Row = TypeVar("_Row")

HEADINGS: dict[Group, str] = {
    "confirmed_fix": "Open, with a confirmed fix or workaround",
    "disputed": "Closed, but disputed since",
    "proposed_fix": "Open, with a fix proposed or under way",
    "cause": "Open, with the cause known and no fix",
    "nothing": "Open, with nothing known",
    "unsure": "Not sure",
    "settled": "Closed and settled",
}
_GROUNDS: dict[Group, str] = {"confirmed_fix": "fix", "proposed_fix": "proposal", "cause": "cause"}
NOTICE = "Grouped and quoted automatically, and may be wrong."
_LABELS: dict[Section, str] = {"problem": "Problem", "cause": "Cause", "solution": "Fix", "status": "Status"}
_FOR_A_REQUEST: dict[Section, str] = {"problem": "Asked for", "cause": "Background"}


@dataclass
class Scope:
    """What a digest covers, and how many reports it has left out."""

    since: datetime | None = None
    short: int = 0
    unchanged: int = 0
    restricted: int = 0
    failed: bool = False
    interrupted: bool = False

    def gathered(self, rows: Iterable[_Row]) -> list[_Row]:
        """All of them, or after Ctrl-C those so far, since a large project takes hours."""
        found: list[_Row] = []
        try:
            found.extend(rows)
        except KeyboardInterrupt:
            self.interrupted = True
        return found

    def title(self, rows: int) -> str:
        reports = counted(rows, "long report") if rows else "No long reports"
        return f"{reports} changed since {day(self.since)}" if self.since else reports

    def remarks(self) -> str:
        counts = {
            "too short (see --min-comments)": self.short,
            "unchanged": self.unchanged,
            "restricted (see --include-restricted)": self.restricted,
        }
        left_out = ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)
        said = [f"Left out: {left_out}."] * bool(left_out) + ["Not every report could be read."] * (
            self.failed or self.interrupted
        )
        return " ".join(said)


def place(row: Row) -> tuple[int, bool, float]:
    """By group, and there those with news and the latest change first."""
    changed = last_change(row.thread)
    return GROUPS.index(row.group), not (row.news and row.news.found), -changed.timestamp() if changed else 0


def facts_of(row: Row) -> list[Span]:
    changed = last_change(row.thread)
    more = [counted(row.thread.replies, "comment"), *([f"changed {day(changed)}"] if changed else [])]
    more += ["restricted"] * row.thread.restricted + ([_news(row.news)] if row.news else [])
    return [*state_of(row.summary, row.thread), Span("own", "".join(f" · {each}" for each in more))]


def lines_in(row: Row, cite: Cite) -> list[tuple[str, Line]]:
    """Each line with its label."""
    return [
        (_label(item, row), line)
        for item in filter(None, (row.problem, row.fix, row.grounds))
        for line in lines_of(row.summary.model_copy(update={"items": (item,)}), row.thread, cite)
    ]


def gap_in(row: Row, cite: Cite) -> list[Span]:
    """Where to look, if the row lacks the line for which it is in its group."""
    shown_from = [item.comment for item in (row.fix, row.grounds) if item]
    if row.source is None or row.source in shown_from or (row.fix and not row.objection):
        return []
    said = f"The {_GROUNDS.get(row.group, 'objection')} is not quoted here. See "
    return [Span("own", said), pointer_to(row.source, row.thread, cite), Span("own", ".")]


def _label(item: Item, row: Row) -> str:
    if item is row.grounds and row.objection:
        return "Objection"
    if item.certainty == "suggested" and not (row.group == "confirmed_fix" and item.comment == row.source):
        return f"Suggested {_LABELS[item.section].lower()}"
    if item.certainty == "decided":
        return "Decided"
    return (_LABELS | _FOR_A_REQUEST if row.summary.topic == "request" else _LABELS)[item.section]


def _news(news: News) -> str:
    if kinds := list(dict.fromkeys(_kinds(news))):
        return f"new: {', '.join(kinds)}"
    return "no news" if news.read_on is None else f"{counted(len(news.comments), 'new comment')}, no sure news"


def _kinds(news: News) -> Iterator[str]:
    for item in news.items:
        is_old = item.comment not in news.written
        if item.section in ("problem", "reproduction"):
            yield "problem"
        elif item.section == "disputed" or (is_old and item.disputed_by):
            yield "dispute"
        elif is_old and item.confirmed_by:
            yield "confirmation"
        else:
            yield _LABELS[item.section].lower()
    yield from ["outcome"] * bool(news.outcome)
