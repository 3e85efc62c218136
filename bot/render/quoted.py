"""Takes our own additions off what someone quoted from a summary, so that the author's words are left. Pure."""

import re
from itertools import pairwise
from typing import NamedTuple

from bot.render.lines import CONFIRMED, DISPUTED, LABELS, LEFT_IN_COMMENT, NO_FIX, PLACES
from summarizer.summary import CUT

_MARK = f"[{CONFIRMED}{DISPUTED}]"
_POINTER = r"(?:\[[^\[\]\n]*+\]\([^()\s]*+\)|comment\s+\d++|https?://[^\s(),]++|\d++|description)"
_NAME = r"[^()\[\],]{1,40}"
# A link's label in brackets is also how an author's link is shown, so a bare address counts only after a name.
_CITATION = re.compile(
    rf"\s\((?!https?:\S*+\s*(?!{_MARK}))(?!\d++\))(?:{_NAME},\s++){{0,2}}{_POINTER}\)(?=[ \t]*$|\s*{_MARK})"
    rf"|\s\((?:https?://[^\s()]+/comments/\d++|\d++)\)(?=\s*{_MARK})",
    re.MULTILINE,
)
_MARKS = re.compile(
    rf"\s*{_MARK}\s*[“\"](?P<words>.*?)(?:[”\"]\s*\((?:{_POINTER}(?:,\s*)?)++\)|[”\"]?\s*\Z)", re.DOTALL
)
_OWN_ROW = re.compile(rf"(?m)^[*_ ]*(?:{'|'.join(map(re.escape, [*PLACES, NO_FIX.rstrip('.')]))})[*_:. ]*$")
_LABEL = re.compile(
    rf"[*_]?(?:{'|'.join(LEFT_IN_COMMENT.values())})[*_]?|\A[-*\s]*[*_]?(?:{'|'.join(LABELS.values())}|Steps|List)[*_]?\s*(?:·|\Z)"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class Quoted(NamedTuple):
    text: str
    citation: str = ""


def lines_in(quote: str) -> list[Quoted]:
    """Each line of a summary that the quote holds. A quote from any other comment is one line."""
    bullets = [each for each in re.split(r"\n(?=[-*] )", _OWN_ROW.sub("", quote).strip()) if each.strip()]
    starts = [at for at, each in enumerate(bullets) if _CITATION.search(each)]
    if starts:
        # A bullet with no citation is a step of the line above it, or the end of a line that is quoted in part.
        return [_line("\n".join(bullets[start:end])) for start, end in pairwise([*sorted({0, *starts}), None])]
    if mark := _MARKS.match(quote):
        return [Quoted(as_typed(mark["words"]))]
    return [Quoted(as_typed("\n".join(bullets)))] if bullets else []


def as_typed(quotation: str) -> str:
    """A posted line's quotation without our labels and escapes."""
    head, _, below = quotation.partition("\n")
    return _ESCAPE.sub(r"\1", "\n".join(_LABEL.sub(CUT, each) for each in (head, below))).strip()


def _line(bullet: str) -> Quoted:
    if not (citation := _CITATION.search(bullet)):
        return Quoted(as_typed(bullet))
    return Quoted(as_typed(bullet[: citation.start()] + _MARKS.sub("", bullet[citation.end() :])), citation[0])
