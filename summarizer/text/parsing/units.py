"""Group a comment's lines into the units that a summary can quote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from summarizer.summary import Kind
from summarizer.text.parsing import html
from summarizer.text.parsing.lines import BodyLine, read_lines
from summarizer.text.parsing.machine_text import kind_of
from summarizer.text.parsing.sentences import sentence_spans
from summarizer.thread import Markup

_BULLET = re.compile(r"(?:[-*+•]\s+(?:\[[ xX]\] )?|-(?=[A-Za-z]{3,}(?: |$))|\(?(\d{1,2})(?:[.)]\)?(?!\d)| -) *)(?=\S)")
_FIELD = re.compile(r"[A-Z][\w-]*(?: [\w-]+)?: +\S")
_WRAPPED = 55  # Mail and commit messages wrap at 72 to 80 columns, so a shorter line was ended on purpose.
SNIPPET_LINES = 12
SNIPPET_WORDS = 55


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence, or a few lines of code, XML or log. `text` is `body[start:end]`."""

    start: int
    end: int
    text: str
    kind: Kind
    block: int
    """Shared by the sentences of a paragraph or list item, and by the pieces of a long snippet."""
    heading: str = ""
    quote: int | None = None
    """Which of the comment's quotes this answers: the last one above it."""
    bullet: int | None = None
    """Where the list marker starts, if the unit opens a list item."""
    step: int | None = None
    """The number of its list item, or 0 in an unnumbered list."""
    cut_above: bool = False
    cut_below: bool = False
    """Whether this is a piece of a longer snippet, which goes on there."""


@dataclass(frozen=True, slots=True)
class Parsed:
    """A comment's own words, and what it quotes from others. Templates and signatures are set aside."""

    units: tuple[Unit, ...]
    quotes: tuple[str, ...]


def parse(body: str, markup: Markup) -> Parsed:
    """Split a comment into units, in time linear in its length."""
    units: list[Unit] = []
    quotes: list[str] = []
    heading = ""
    prose = html.masked(body) if markup == "html" else body
    for number, block in enumerate(_blocks(read_lines(body, markup))):
        first = block[0]
        quote = len(quotes) - 1 if quotes else None
        if first.role == "heading":
            heading = first.text
        elif first.role == "quote":
            quotes.append(" ".join(line.text.lstrip("> ") for line in block if not _is_nested(line)))
        elif first.role == "verbatim":
            kind = kind_of([line.text for line in block])
            for a, b in _snippets(block):
                above, below = a > first.start, b < block[-1].end
                units.append(Unit(a, b, body[a:b], kind, number, heading, quote, cut_above=above, cut_below=below))
        else:
            marker = _BULLET.match(first.text)
            start = first.start + (marker.end() if marker else 0)
            bullet, step = (first.start, int(marker[1] or 0)) if marker else (None, None)
            for a, b in sentence_spans(prose[start : block[-1].end]):
                a, b = start + a, start + b
                units.append(Unit(a, b, body[a:b], "text", number, heading, quote, bullet, step))
                bullet = None
    return Parsed(tuple(units), tuple(quotes))


def _is_nested(line: BodyLine) -> bool:
    return line.text[1:8].lstrip().startswith(">")


def _blocks(lines: list[BodyLine]) -> Iterator[list[BodyLine]]:
    block: list[BodyLine] = []
    gap = False
    for line in lines:
        if line.role in ("blank", "aside"):
            gap = True
            continue
        if block and not _continues(block[-1], line, gap):
            yield block
            block = []
        block.append(line)
        gap = False
    if block:
        yield block


def _continues(last: BodyLine, line: BodyLine, gap: bool) -> bool:
    if last.role != line.role or last.fence != line.fence or line.role == "heading":
        return False
    if line.role == "quote" or line.fence:
        return True
    if line.role == "verbatim":
        return not gap or line.indent > 0
    if gap or _BULLET.match(line.text) or last.text.endswith(":"):
        return False
    if len(last.text) >= _WRAPPED:
        return not _FIELD.match(line.text) and (len(last.text) < 100 or not line.text[0].isupper())
    return line.text[0].islower() and len(last.text.split()) > 2 and not _FIELD.match(last.text)


def _snippets(block: list[BodyLine]) -> Iterator[tuple[int, int]]:
    """Cut a block into runs of whole lines, each short enough to quote."""
    start, end, lines, words = block[0].start, block[0].end, 0, 0
    for line in block:
        size = len(line.text.split())
        if lines and (lines == SNIPPET_LINES or words + size > SNIPPET_WORDS):
            yield start, end
            start, lines, words = line.start, 0, 0
        end, lines, words = line.end, lines + 1, words + size
    yield start, end
