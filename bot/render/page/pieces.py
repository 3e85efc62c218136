"""Cuts a comment's blocks into the pieces that the slider shows one by one, and masks the secrets in them.

Units are offsets in the source, of which a Markdown parser keeps none. So each is found again by its letters.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from bot.render.page.blocks import Block, Run
from bot.render.page.inert import MASK
from bot.render.spans import visible
from summarizer.entities import unescape
from summarizer.text.posts import Post
from summarizer.trust.secrets.check import secret_spans
from summarizer.trust.secrets.values import Span, disjoint

_LETTER = re.compile(r"[^\W_]")
_NO_LETTERS = re.compile(r"[\W_]+")
_UNSHOWN = re.compile(
    r"!\[[^\[\]]{0,400}\]\([^()]{0,2000}\)|(?<=\])\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)|<!--[^<>]*+>"
    r"|</?[a-z]\w{0,10}(?:\s[^<>]*+)?/?>"
)
_OPENING = re.compile(r"[^\w\s\0]*_*")
_NO_WORDS = re.compile(r"(?:[^\w\0]|_)*")
_OBJECT, _BREAK = "\ufffc", "\0"
_LEAD, _HEAD, _SLACK = 6, 16, 200


@dataclass(eq=False)
class Piece:
    """The unit that starts at offset `unit` of the body, or its part in one block. With None, text around the units."""

    unit: int | None
    runs: list[Run] = field(default_factory=list)
    gap: str = ""
    """The white space after it, which follows any link back to the summary."""


class _Letters(NamedTuple):
    """The letters and digits of a text, and the offset of each."""

    text: str
    places: list[int]

    def span(self, first: int, stop: int) -> Span:
        return self.places[first], self.places[stop - 1] + 1


def pieces_of(root: Block, post: Post) -> dict[Block, list[Piece]]:
    """Those of each block that holds text, in reading order."""
    leaves = list(root.leaves())
    text = _BREAK.join("".join(map(_as_read, leaf.runs)) for leaf in leaves)
    letters = _Letters(_letters(text), [letter.start() for letter in _LETTER.finditer(text)])
    units = list(_units_in(text, letters, post))
    secrets = secret_spans(text.replace(_BREAK, "\n"))
    if text.replace(_BREAK, "\n\n") != post.comment.body:
        typed = _typed_secrets(post.comment.body, letters)
        secrets = disjoint([*secrets, *(span for span in typed if not _holding(secrets, span[1] - 1))])
    cuts = sorted({at for span in (*secrets, *units) for at in span[:2]})
    pieces: dict[Block, list[Piece]] = {leaf: [] for leaf in leaves}
    at = 0
    for leaf, found in pieces.items():
        masked = None
        for run in leaf.runs:
            start, at = at + _is_code(run), at + len(_as_read(run))
            end = at - _is_code(run)
            edges = [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
            # The address behind a link may hold what is masked in its label.
            link = "" if run.link and any(_holding(secrets, edge) for edge in edges[:-1]) else run.link
            for a, b in pairwise(edges):
                unit, secret = _holding(units, a), _holding(secrets, a)
                if not found or found[-1].unit != (unit[2] if unit else None):
                    found.append(Piece(unit[2] if unit else None))
                if not secret:
                    found[-1].runs.append(run._replace(text=run.text[a - start : b - start], link=link))
                elif secret != masked:
                    found[-1].runs.append(Run(MASK, frozenset({"masked"})))
                masked = secret
        at += len(_BREAK)
        for piece in found:
            _set_gap_apart(piece)
    return pieces


def _set_gap_apart(piece: Piece) -> None:
    while piece.runs and (last := piece.runs[-1]).text[-1:].isspace() and not last.styles:
        text = last.text.rstrip()
        piece.runs[-1:], piece.gap = [last._replace(text=text)] * bool(text), last.text[len(text) :] + piece.gap


def _is_code(run: Run) -> bool:
    return "code" in run.styles


def _as_read(run: Run) -> str:
    """Backticks tell a value from the prose around it."""
    return _OBJECT if run.kind != "text" else f"`{run.text}`" if _is_code(run) else run.text


def _holding(spans: Sequence[tuple[int, ...]], at: int) -> tuple[int, ...] | None:
    before = bisect_right(spans, at, key=lambda span: span[0])
    return spans[before - 1] if before and at < spans[before - 1][1] else None


def _typed_secrets(body: str, letters: _Letters) -> Iterator[Span]:
    """Markup may swallow the very signs by which a secret is known. So one in the source is found by its letters."""
    at = 0
    for start, end in secret_spans(body):
        lead, secret = _letters(body[max(0, start - 40) : start])[-_LEAD:], _letters(body[start:end])
        if secret and (first := letters.text.find(lead + secret, at)) >= 0:
            at = first + len(lead)
            yield letters.span(at, at + len(secret))


def _units_in(text: str, letters: _Letters, post: Post) -> Iterator[tuple[int, int, int]]:
    """The start and end in `text` of each unit that is shown, with the signs around it, and its start in the body."""
    found = [(*letters.span(a, b), unit) for a, b, unit in _by_letters(letters.text, post)]
    starts, done = [], 0
    for start, end, _ in found:
        before = text[max(done, start - 200) : start]
        line = before.rpartition("\n")[2].rpartition(_BREAK)[2]
        is_first = (line != before or not done) and not _LETTER.search(re.sub(r"^\W*\d{1,2}[.)] ", "", line))
        opening = _OPENING.match(before[::-1])
        starts.append(start - (len(line) if is_first else opening.end() if opening and " " in before else 0))
        done = end
    for (_, end, unit), (start, limit) in zip(found, pairwise([*starts, len(text)]), strict=True):
        if unit is not None and (closing := _NO_WORDS.match(text, end, limit)):
            yield start, closing.end(), unit


def _by_letters(letters: str, post: Post) -> Iterator[tuple[int, int, int | None]]:
    """Quotes and headings are looked for too, or a unit that repeats one would be found there."""
    body = post.comment.body
    parts: list[tuple[int, int, int | None]] = [(unit.start, unit.end, unit.start) for unit in post.units]
    parts += [(line.start, line.end, None) for line in post.parsed.asides]
    at = room = read = 0
    for start, end, unit in sorted(parts, key=lambda part: part[0]):
        # What is shown has no more letters than its source, so the search cannot run far ahead.
        room, read = room + len(_letters(body[read:end])), max(read, end)
        if found := _find(visible(body[start:end]), letters[at : at + room]):
            yield at + found[0], at + found[1], unit
            at, room = at + found[1], min(room - found[1], _SLACK)


def _find(source: str, letters: str) -> tuple[int, int] | None:
    """As code, as prose, or else by its two ends."""
    key = _letters(source)
    if key not in letters:
        key = _letters(unescape(_UNSHOWN.sub("", source)))
    head, tail = (key, key) if key in letters else (key[:_HEAD], key[-_HEAD:])
    if not key or (first := letters.find(head)) < 0:
        return None
    last = letters.find(tail, first)
    return first, last + len(tail) if last >= 0 else first + len(head)


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text)
