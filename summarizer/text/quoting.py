"""Turn a run of units into a quotation: the comment's own characters, with every cut marked."""

import re
import textwrap
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from summarizer.summary import CUT, MAX_ITEM_WORDS, Kind
from summarizer.text.parsing.units import Unit
from summarizer.trust.secrets import is_sensitive

MAX_ITEM_CHARS = 900

_BETWEEN = re.compile(r"\s*(?:(?:`{3,}|~{3,})[\w+-]*\s*|</p>\s*<pre\b[^<>]*><code>)?")
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,}|</p>\s*<pre)")
_BREAK = re.compile(r"\s(?:\s|[`~]{3,}\w*)*")
_ANNOUNCED = re.compile(r"pass|secret|key|token", re.I)
_WORD = re.compile(r"\S+")


class Quotation(NamedTuple):
    """The fields of an `Item` that come from the comment."""

    kind: Kind
    text: str
    snippet: int | None = None


def adjoin(body: str, first: Unit, second: Unit) -> bool:
    """Whether one line can hold both units: only white space, a list marker or a fence lies between them."""
    start = second.start if second.bullet is None else second.bullet
    return first.kind == "text" and start - first.end < 200 and bool(_BETWEEN.fullmatch(body, first.end, start))


def quote(body: str, units: Sequence[Unit]) -> Quotation | None:
    """Quote neighbouring units, each of which adjoins the next.

    A single unit that is too long loses its tail. None means that the run is too long, or is not safe to show.
    """
    first, last = units[0], units[-1]
    start = first.bullet if first.bullet is not None and last.block != first.block else first.start
    text = body[start : min(last.end, start + 2 * MAX_ITEM_CHARS)]
    if gives_away(body, start, start + len(text)):
        return None
    if len(units) == 1:
        return _alone(body, first, text)
    snippet = None
    if last.kind != "text":
        fenced = _FENCE.match(body, units[-2].end)
        snippet = None if fenced else body.rindex("\n", start, last.start) + 1 - start
        if last.cut_below:
            text += f"\n{CUT}"
        elif fenced and (closing := _FENCE.match(body, last.end)):
            text += closing[0]
    return Quotation("text", text, snippet) if text == clip(text, MAX_ITEM_WORDS) else None


def gives_away(body: str, start: int, end: int) -> bool:
    """A secret may be known only by the words that lead up to it, on an earlier line or outside the quotation."""
    text, lead = body[start:end], body[max(0, start - 40) : start]
    if is_sensitive(text):
        return True
    return (
        bool(_ANNOUNCED.search(lead + text)) and is_sensitive(_BREAK.sub(" ", lead + text)) and not is_sensitive(lead)
    )


def _alone(body: str, unit: Unit, text: str) -> Quotation | None:
    kept = clip(text, MAX_ITEM_WORDS - 2 * (unit.kind != "text"))
    if kept == CUT:
        return None
    if unit.kind == "text":
        return Quotation("text", kept)
    indent = body[max(0, unit.start - 80) : unit.start].rpartition("\n")[2]
    lines = [CUT] * unit.cut_above + [textwrap.dedent(indent * indent.isspace() + kept)]
    return Quotation(unit.kind, "\n".join(lines + [CUT] * (unit.cut_below and kept == text)))


def clip(text: str, words: int) -> str:
    """`text`, or its start and a cut mark, within `words` words and `MAX_ITEM_CHARS` characters."""
    ends = [word.end() for word in islice(_WORD.finditer(text), words + 1)]
    if len(ends) <= words and len(text) <= MAX_ITEM_CHARS:
        return text
    end = max((end for end in ends[: words - 1] if end < MAX_ITEM_CHARS - 4), default=0)
    return f"{text[:end]} {CUT}".lstrip()
