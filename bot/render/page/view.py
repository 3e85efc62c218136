"""What the page shows of one report: the summary's lines, each comment, and the order in which to reveal them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from bot.render.blocks import Prose
from bot.render.lines import Line, href, lines_of
from bot.render.outcome import outcome_spans
from bot.render.page.body import Block, gives_away, layout
from bot.render.spans import Span, one_line, spans_of
from summarizer.errors import InputError
from summarizer.summary import Item, Judgment, Summary
from summarizer.text.posts import parse_thread
from summarizer.thread import Thread
from summarizer.trust.secrets.check import is_sensitive

Place = tuple[int, int]
"""A comment's number, and an offset in its body."""


class Mark(NamedTuple):
    """A ✓ or ✗ that the reply numbered `comment` earns a claim."""

    confirms: bool
    comment: int
    words: list[Span]


@dataclass(frozen=True)
class Entry:
    """A line of the summary, numbered from 1, with the places of the units that it quotes."""

    number: int
    line: Line
    places: list[Place]
    marks: list[Mark]


class View:
    """One report, ready for the template."""

    def __init__(self, thread: Thread, summary: Summary) -> None:
        if summary.units is None:
            raise InputError(f"A page needs the explanation of thread {thread.id}: summarize it with explain=True.")
        self.thread, self.summary = thread, summary
        self.title = shown(thread.title) or shown(thread.id) or "Untitled report"
        said = outcome_spans(summary.outcome, thread) if summary.outcome else []
        self.outcome = "".join(span.text for span in said) or thread.state.capitalize()
        self.names = {one.number: shown(one.name or "") or shown(one.author) or "someone" for one in thread.comments}
        self.blocks = {post.comment.number: layout(post, thread.markup) for post in parse_thread(thread)}
        self._units = {(unit.comment, unit.start): unit for unit in summary.units}
        self.entries = list(self._entries())
        self.quoted = {place: entry for entry in self.entries for place in entry.places}
        self.marks = self._marks()
        """The marks that stand after each unit."""
        self.judged: dict[int, list[tuple[bool, int]]] = {}
        """For each reply, whether it confirms, and which comment."""
        for (claim, _), marks in sorted(self.marks.items()):
            for mark in marks:
                if (mark.confirms, claim) not in self.judged.setdefault(mark.comment, []):
                    self.judged[mark.comment].append((mark.confirms, claim))
        self.turns = self._unit_turns()
        """When the slider reveals each piece: once it shows that many units."""
        self.total = len(self.turns)
        for number, blocks in self.blocks.items():
            self.turns |= self._context_turns(number, blocks)

    def words(self, text: str | None) -> list[Span]:
        """A reply's words, if they can be shown."""
        spans = spans_of(text or "", self.thread.markup)
        return [] if gives_away(spans) else spans

    def _entries(self) -> Iterator[Entry]:
        places = list(self._units)
        for number, line in enumerate(filter(_is_safe, lines_of(self.summary, self.thread, "link")), 1):
            quoted = [places[at] for at in line.item.reason.units] if line.item.reason else []
            yield Entry(number, line, quoted, self._marks_of(line.item))

    def _marks_of(self, item: Item) -> list[Mark]:
        """Those of the comment that the bot would post, and no others."""
        said = {one.comment: one.text for one in item.reason.judgments if one.marked} if item.reason else {}
        said |= {reply.comment: reply.text for reply in (item.confirmation, item.reply) if reply}
        return [
            Mark(confirms, number, self.words(said.get(number)))
            for confirms, numbers in ((True, item.confirmed_by), (False, item.disputed_by))
            for number in numbers
        ]

    def _marks(self) -> dict[Place, list[Mark]]:
        marks = {entry.places[-1]: entry.marks for entry in self.entries if entry.places}
        seen = {(place[0], mark.comment) for place, given in marks.items() for mark in given}
        others: Iterable[tuple[Place, Judgment]] = (
            (place, one) for place, unit in self._units.items() if place not in self.quoted for one in unit.judgments
        )
        # A reply is shown once for each comment that it judges, at the claim that it most surely means.
        for place, one in sorted(others, key=lambda pair: -abs(pair[1].opinion)):
            if one.marked and (place[0], one.comment) not in seen:
                seen.add((place[0], one.comment))
                marks.setdefault(place, []).append(Mark(one.opinion > 0, one.comment, self.words(one.text)))
        return marks

    def _unit_turns(self) -> dict[Place, int]:
        places = [
            (number, piece.start)
            for number, blocks in self.blocks.items()
            for block in blocks
            if block.has_units
            for piece in block.pieces
        ]
        places.sort(key=lambda at: (at not in self.quoted, self._units[at].rank if at in self._units else inf))
        return {place: turn for turn, place in enumerate(places, 1)}

    def _context_turns(self, number: int, blocks: list[Block]) -> dict[Place, int]:
        """A heading comes with the block below it, and a quote with the last unit of its comment."""
        own = [[self.turns[number, piece.start] for piece in one.pieces] if one.has_units else [] for one in blocks]
        last = max((turn for turns in own for turn in turns), default=self.total)
        return {
            (number, piece.start): min(below, default=last) if block.role == "heading" else last
            for block, below in zip(blocks, [*own[1:], []], strict=False)
            if not block.has_units
            for piece in block.pieces
        }


def shown(text: str) -> str:
    """A title or a name on one line, or nothing if it may be a secret or an address."""
    return "" if is_sensitive(text) or is_sensitive(line := one_line(text)) else line


def address(url: str) -> str | None:
    """Where a link may lead."""
    return None if is_sensitive(url) else href(url)


def _is_safe(line: Line) -> bool:
    below = (one.spans if isinstance(one, Prose) else [Span("code", "\n".join(one.lines))] for one in line.blocks)
    return not any(map(gives_away, [line.quotation, *below]))
