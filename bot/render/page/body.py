"""Lays a comment out as blocks of pieces that can be shown one by one, and withholds whatever may be a secret."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from bot.render.spans import Span, spans_of, visible
from summarizer.entities import unescape
from summarizer.text import quoting
from summarizer.text.parsing.lines import BodyLine, Role
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post
from summarizer.thread import Markup
from summarizer.trust.secrets.check import is_sensitive, private_keys

_DECORATION: dict[Role, re.Pattern[str]] = {
    "heading": re.compile(r"^[#=*\s]+|(?<![#=*\s])[#=*\s]+$"),
    "quote": re.compile(r"^(?:>|&gt;|\s)+"),
    "aside": re.compile(r"^\W+$"),
}


@dataclass(frozen=True)
class Piece:
    """A unit, or one line around the units, from offset `start`. It has no spans if it is withheld."""

    start: int
    spans: list[Span] | None


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, snippet, heading or quote. `marker` is a list item's bullet or number."""

    role: Role
    pieces: list[Piece]
    marker: str = ""

    @property
    def has_units(self) -> bool:
        return self.role not in _DECORATION


def layout(post: Post, markup: Markup) -> list[Block]:
    """The blocks in order, without signatures and whatever the tracker hides or strikes out."""
    body = post.comment.body
    secret = bytearray(len(body))
    for start, end in private_keys(body):
        secret[start:end] = b"\1" * (end - start)

    def pieces(role: Role, units: list[Unit]) -> Iterator[Piece]:
        for unit in units:
            if spans := _spans(role, unit, body, markup):
                # Markup can disguise a secret or split it.
                unsafe = quoting.gives_away(body, unit.start, unit.end) or gives_away(spans)
                yield Piece(unit.start, None if unsafe or 1 in secret[unit.start : unit.end] else spans)

    blocks = [Block(role, list(pieces(role, units)), _marker(units[0])) for role, units in _runs(post)]
    return sorted((_guarded(block) for block in blocks if block.pieces), key=lambda block: block.pieces[0].start)


def gives_away(spans: Iterable[Span]) -> bool:
    """Whether these spans read as a secret, with or without the backticks that set code apart."""
    pieces = [span.text for span in spans]
    return any(map(is_sensitive, {"".join(pieces), " ".join(pieces)}))


def _runs(post: Post) -> Iterator[tuple[Role, list[Unit]]]:
    for _, run in groupby(post.units, attrgetter("block")):
        units = list(run)
        yield "prose" if units[0].kind == "text" else "verbatim", units
    for role, lines in _neighbours(post):
        yield role, [Unit(line.start, line.end, line.text, "text", 0) for line in lines]


def _neighbours(post: Post) -> Iterator[tuple[Role, list[BodyLine]]]:
    """The runs of lines around the units that have one role, and no blank line between them."""
    run: list[BodyLine] = []
    for line in post.parsed.asides:
        if run and (
            line.role != run[-1].role
            or line.start - run[-1].end > 2 + line.indent
            or "\n\n" in post.comment.body[run[-1].end : line.start]
        ):
            yield run[0].role, run
            run = []
        run.append(line)
    yield from [(run[0].role, run)] if run else []


def _marker(first: Unit) -> str:
    return "" if first.step is None else f"{first.step}." if first.step else "•"


def _spans(role: Role, unit: Unit, body: str, markup: Markup) -> list[Span]:
    if role != "verbatim":
        return spans_of(_DECORATION[role].sub("", unit.text) if role in _DECORATION else unit.text, markup)
    before = body[max(0, unit.start - 200) : unit.start]
    indent = before[len(before.rstrip(" \t")) :]
    return [Span("text", visible(indent + (unescape(unit.text) if markup == "html" else unit.text)))]


def _guarded(block: Block) -> Block:
    """The block, all withheld if its pieces give a secret away only when they are read together."""
    gap = "\n" if block.role == "verbatim" else " "
    shown = gap.join("".join(span.text for span in piece.spans) if piece.spans else "…" for piece in block.pieces)
    if len(block.pieces) > 1 and is_sensitive(shown):
        return replace(block, pieces=[Piece(piece.start, None) for piece in block.pieces])
    return block
