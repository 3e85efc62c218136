"""What the page shows of one report: the summary's lines, each comment, and the order in which to reveal them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import merge
from math import inf
from typing import NamedTuple

from bot.render.blocks import Prose
from bot.render.lines import Line, lines_of
from bot.render.outcome import state_of
from bot.render.page.blocks import Block, blocks_of
from bot.render.page.inert import MASK, gives_away, shown, title_of
from bot.render.page.pieces import Piece, pieces_of
from bot.render.spans import Span, spans_of
from bot.render.wording import counted
from summarizer.errors import InputError
from summarizer.summary import Item, Judgment, Summary
from summarizer.text.posts import parse_thread
from summarizer.thread import Comment, Event, Thread

Place = tuple[int, int]
"""A comment's number, and an offset in its body."""


class Mark(NamedTuple):
    """A ✓ or ✗ that the reply numbered `comment` earns a claim."""

    confirms: bool
    comment: int
    words: list[Span]


@dataclass(frozen=True)
class Entry:
    """A line of the summary, numbered from 1, with the places in the thread of the units that it quotes."""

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
        self.title, self.outcome = title_of(thread), state_of(summary, thread)
        self.comments = {comment.number: comment for comment in thread.comments}
        self.names = {one.number: _name(one.name, one.author) for one in thread.comments}
        self.bodies: dict[int, Block] = {}
        self.pieces: dict[Block, list[Piece]] = {}
        self.parts: dict[Place, list[Piece]] = {}
        """The pieces of each unit that is shown. A table's has one for each cell."""
        self._snippets: set[Place] = set()
        self._lay_out()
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
        self.total = len(self.parts)
        self.turns = self._turns()
        """When the slider reveals each block and piece: once it shows that many units."""

    @property
    def count(self) -> str:
        """How many comments the page shows below the description."""
        replies = sum(number > 0 for number in self.comments)
        bots = replies - self.thread.replies
        return counted(replies, "comment") + (f" ({bots:,} by {'a bot' if bots == 1 else 'bots'})" if bots else "")

    @property
    def history(self) -> Iterator[Comment | Event]:
        """The comments, with the events among them. A comment comes before the closing that it explains."""
        return merge(self.thread.comments, self.thread.events, key=lambda one: one.created)

    def actor(self, event: Event) -> str:
        """Who did it, by the name that their comments bear."""
        own = (self.names[one.number] for one in self.thread.comments if one.author == event.actor)
        return next(own, None) or _name(event.actor)

    def words(self, text: str | None) -> list[Span]:
        """A reply's words, if they can be shown."""
        spans = spans_of(text or "", self.thread.markup)
        return [] if gives_away(spans) else spans

    def _lay_out(self) -> None:
        for post in parse_thread(self.thread):
            number = post.comment.number
            if post.comment.opted_out:
                self.bodies[number] = Block("div")
                continue
            self.bodies[number] = blocks_of(post, self.thread.markup)
            self.pieces |= (pieces := pieces_of(self.bodies[number], post))
            self._snippets |= {(number, unit.start) for unit in post.units if unit.kind != "text"}
            for piece in (piece for found in pieces.values() for piece in found):
                if piece.unit is not None:
                    self.parts.setdefault((number, piece.unit), []).append(piece)

    def _entries(self) -> Iterator[Entry]:
        places = list(self._units)
        for number, line in enumerate(filter(_is_safe, lines_of(self.summary, self.thread, "link")), 1):
            quoted = [places[at] for at in line.item.reason.units] if line.item.reason else []
            yield Entry(number, line, [place for place in quoted if place in self.parts], self._marks_of(line.item))

    def _marks_of(self, item: Item) -> list[Mark]:
        """Those of the comment that the bot would post, and no others. The explanation may have more of their words."""
        said = {one.comment: one.text or "" for one in item.reason.judgments if one.marked} if item.reason else {}
        for reply in (item.confirmation, item.reply):
            if reply and reply.text not in said.get(reply.comment, ""):
                said[reply.comment] = reply.text
        return [
            Mark(confirms, number, self.words(said.get(number)))
            for confirms, numbers in ((True, item.confirmed_by), (False, item.disputed_by))
            for number in numbers
        ]

    def _marks(self) -> dict[Place, list[Mark]]:
        marks: dict[Place, list[Mark]] = {}
        for entry in self.entries:
            for mark in entry.marks if entry.places else ():
                marks.setdefault(self._claim(entry.places, mark), []).append(mark)
        seen = {(place[0], mark.comment) for place, given in marks.items() for mark in given}
        others: Iterable[tuple[Place, Judgment]] = (
            (place, one)
            for place, unit in self._units.items()
            if place in self.parts and place not in self.quoted
            for one in unit.judgments
        )
        # A reply is shown once for each comment that it judges, at the claim that it most surely means.
        for place, one in sorted(others, key=lambda pair: -abs(pair[1].opinion)):
            if one.marked and (place[0], one.comment) not in seen:
                seen.add((place[0], one.comment))
                marks.setdefault(place, []).append(Mark(one.opinion > 0, one.comment, self.words(one.text)))
        return marks

    def _claim(self, places: list[Place], mark: Mark) -> Place:
        """The sentence of a line that a reply judges, or the end of the snippet to which that sentence leads."""

        def firmness(at: int) -> tuple[bool, float, int]:
            given = (one for one in self._units[places[at]].judgments if one.comment == mark.comment)
            return *max(((one.marked, abs(one.opinion)) for one in given), default=(False, 0.0)), at

        at = max(range(len(places)), key=firmness)
        while at + 1 < len(places) and places[at + 1] in self._snippets:
            at += 1
        return places[at]

    def _turns(self) -> dict[Block | Piece, int]:
        """A heading comes with the unit below it, and any other text with the last unit of its comment."""
        order = sorted(
            self.parts, key=lambda at: (at not in self.quoted, self._units[at].rank if at in self._units else inf)
        )
        turns: dict[Block | Piece, int] = {
            piece: turn for turn, place in enumerate(order, 1) for piece in self.parts[place]
        }

        def settle(block: Block, last: int) -> None:
            for inner in block.blocks:
                settle(inner, last)
            held = [*block.blocks, *self.pieces.get(block, ())]
            turns[block] = min((turns.setdefault(one, last) for one in held), default=last)

        for body in self.bodies.values():
            leaves = list(body.leaves())
            own = [[turns[piece] for piece in self.pieces[leaf] if piece in turns] for leaf in leaves]
            for leaf, below in zip(leaves, own[1:], strict=False):
                if leaf.style == "heading" and below:
                    turns |= {piece: min(below) for piece in self.pieces[leaf] if piece.unit is None}
            settle(body, max((turn for each in own for turn in each), default=self.total))
        return turns


def _name(*names: str | None) -> str:
    return next((name for name in (shown(name or "") for name in names) if name and MASK not in name), "someone")


def _is_safe(line: Line) -> bool:
    below = (one.spans if isinstance(one, Prose) else [Span("code", "\n".join(one.lines))] for one in line.blocks)
    return not any(map(gives_away, [line.quotation, *below]))
