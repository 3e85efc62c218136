"""Group a comment's lines into the units that a summary can quote."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from summarizer.summary import Kind
from summarizer.text.parsing.inline import Span
from summarizer.text.parsing.lines import BodyLine, OwnQuotes, read_lines
from summarizer.text.parsing.machine_text import kind_of
from summarizer.text.parsing.sentences import sentence_spans
from summarizer.text.parsing.structure import Block
from summarizer.thread import Markup

_BULLET = re.compile(
    r"(?:(?:[-+•]|\*{1,3})\s+(?:\[[xX]\] )?|-(?=[A-Za-z]{3,}(?: |$))|\(?(\d{1,2})(?:[.)]\)?(?!\d)| -) *)(?=\S)"
)
_SIGN = re.compile(r"(?<=\n)[ \t]*(?:>|&gt;)")
_FIELD = re.compile(r"[A-Z][\w-]*(?: [\w-]+)?: +\S|\\?\[[A-Z][^\s\[\]]{1,30}\] [A-Z]")  # Or a log's "[Tag] Message".
_WORD = re.compile(r"\w")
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
    within: Block | None = None
    """The fenced or indented block, or the table, that holds it."""
    quoted: bool = False
    """Whether it stands in its author's own blockquote."""
    cuts: tuple[Span, ...] = ()
    """What is struck out or hidden in the middle of it."""


@dataclass(frozen=True, slots=True)
class Parsed:
    """A comment's own words, and what it quotes from others. Templates and signatures are set aside."""

    units: tuple[Unit, ...]
    quotes: tuple[str, ...]
    asides: tuple[BodyLine, ...]
    """The lines that are in no unit: headings, quotes, templates and the like."""
    links: dict[str, str]
    """The address of each reference-style link, by its label in upper case."""
    imported: bool
    """Whether an importer posted it in someone else's name."""


def parse(body: str, markup: Markup, own_quotes: OwnQuotes = "alerts") -> Parsed:
    """Split a comment into units, in time linear in its length."""
    units: list[Unit] = []
    quotes: list[str] = []
    heading, item = "", None
    layout = read_lines(body, markup, own_quotes)
    for number, block in enumerate(_blocks(layout.lines)):
        first = block[0]
        quote = len(quotes) - 1 if quotes else None
        if first.role == "heading":
            heading, item = first.text, None
        elif first.role == "quote":
            quotes.append(" ".join(line.text.lstrip("> ") for line in block if not _is_nested(line)))
        elif first.role == "verbatim":
            kind = kind_of([line.text for line in block])
            for a, b in _snippets(block):
                above, below = a > first.start, b < block[-1].end
                units.append(
                    Unit(
                        a,
                        b,
                        body[a:b],
                        kind,
                        number,
                        heading,
                        quote,
                        None,
                        None,
                        above,
                        below,
                        first.block,
                        first.quoted,
                    )
                )
        else:
            marker = _BULLET.match(first.text)
            start = first.start + (marker.end() if marker else 0)
            # What is indented below a list item belongs to it.
            item = int(marker[1] or 0) if marker else item if first.indent > 1 else None
            bullet, step = first.start if marker else None, item
            prose = layout.seen[start : block[-1].end]
            for a, b in sentence_spans(_SIGN.sub(lambda sign: " " * len(sign[0]), prose) if first.quoted else prose):
                a, b = start + a, start + b
                cuts = tuple(layout.cuts[bisect_left(layout.cuts, (a, 0)) : bisect_left(layout.cuts, (b, 0))])
                # With its first or last words struck out, what is left is half a sentence.
                if not cuts or (cuts[0][0] > a and _WORD.search(body, cuts[-1][1], b)):
                    units.append(
                        Unit(
                            a,
                            b,
                            body[a:b],
                            "text",
                            number,
                            heading,
                            quote,
                            bullet,
                            step,
                            quoted=first.quoted,
                            cuts=cuts,
                        )
                    )
                bullet = None
    asides = tuple(line for line in layout.lines if line.role in ("heading", "quote", "aside"))
    return Parsed(tuple(units), tuple(quotes), asides, layout.links, layout.imported)


def _is_nested(line: BodyLine) -> bool:
    return line.text[1:8].lstrip().startswith(">")


def _blocks(lines: list[BodyLine]) -> Iterator[list[BodyLine]]:
    block: list[BodyLine] = []
    gap, step = False, 0
    for line in lines:
        if line.role in ("blank", "aside"):
            gap = True
            continue
        if block and not _continues(block[-1], line, gap, step):
            yield block
            block = []
        if not block and line.role == "prose" and (marker := _BULLET.match(line.text)) and marker[1]:
            step = int(marker[1])
        block.append(line)
        gap = False
    if block:
        yield block


def _continues(last: BodyLine, line: BodyLine, gap: bool, step: int) -> bool:
    if last.role == line.role == "quote":
        return True
    if last.role != line.role or last.block != line.block or last.quoted != line.quoted or line.role == "heading":
        return False
    if line.block:
        return True
    if line.role == "verbatim":
        return not gap or line.indent > 0 or line.text.startswith(("@@", "+", "-", "diff "))
    if gap or last.text.endswith(":"):
        return False
    if marker := _BULLET.match(line.text):
        # A sentence that ends in a number may wrap just before it.
        return int(marker[1] or 0) > step + 2 and len(last.text) >= _WRAPPED and last.text[-1].isalpha()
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
