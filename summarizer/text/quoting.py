"""Turn a thought into a quotation: the comment's own characters, with every cut marked."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import NamedTuple

from summarizer.summary import CUT, MAX_ITEM_WORDS, Kind, Omitted
from summarizer.text import cues
from summarizer.text.error_lines import error_line, labelled_error
from summarizer.text.parsing.machine_text import is_bare
from summarizer.text.parsing.units import SNIPPET_LINES, Unit
from summarizer.text.thoughts import Thought
from summarizer.trust.secrets.check import is_sensitive
from summarizer.trust.secrets.private import private_spans

MAX_ITEM_CHARS = 900

_LOG_LINES = 5
_MOST_UNITS = 40
_MARKUP = re.compile(r"(?:[\s>#*+•-]|&gt;|</?(?!img|del)[a-z][^<>]*+>|<!-- ?-->)*+")
_WRAP = re.compile(r"[ \t]*\r?\n[ \t]*(?=[^\s>])")
_BREAK = re.compile(r"\s(?:\s|[`~]{3,}\w*)*")
_ANNOUNCED = re.compile(r"pass|pwd|secret|key|token|cookie|phone|account|card|iban", re.I)
_WORD = re.compile(r"\S+")
_TELLS_OF_FAILURE = re.compile(r"\b(?:error|fail|crash|exception|message|abort|panic)", re.I)
_ADVISES = re.compile(r"\b(?:fix|patch|diff|work.?around|avoid|solv|use |set |add |put |apply|config|script)", re.I)


class Quotation(NamedTuple):
    """The fields of an `Item` that come from the comment."""

    kind: Kind
    text: str
    snippet: int | None = None
    snippets: tuple[tuple[int, int], ...] | None = None
    omitted: Omitted | None = None


@dataclass(frozen=True)
class _Piece:
    """`text` stands for `body[start:end]`. `unit` is the first unit in it, and None for a heading."""

    start: int
    end: int
    text: str
    unit: Unit | None
    unfenced: bool = False
    omitted: Omitted | None = None


def quote(body: str, units: Sequence[Unit], thought: Thought) -> Quotation | None:
    """Quote a thought, given all the units of its comment. None means that it is too long, or holds a secret.

    Code and tables are shown whole or not at all. Of a long log, only the line with the error is shown.
    """
    if sum(units[at].kind == "text" for at in islice(thought.run, 5 * _MOST_UNITS)) > _MOST_UNITS:
        return None
    shown = [units[at] for at in sorted([*thought.run, *thought.notes])]
    groups = [
        list(group) for _, group in groupby(shown, lambda unit: unit.start if unit.kind == "text" else -1 - unit.block)
    ]
    heading = list(_heading(body, thought.heading, units[thought.run.start]))
    if thought.heading and not heading:
        return None
    listed = thought.part_of_list or sum(unit.bullet is not None for unit in shown) > (shown[0].bullet is not None)
    alone = len(groups) == 1 and not heading and not shown[0].quoted
    told = [thought.heading, *(unit.text[:300] for unit in shown if unit.kind == "text")]
    failed = any(map(_TELLS_OF_FAILURE.search, told)) and not any(map(_ADVISES.search, told))
    for whole in (True, False):
        pieces = [
            *heading,
            *(
                _piece(body, group, listed=listed or group is not groups[0], whole=whole, alone=alone, failed=failed)
                for group in groups
            ),
        ]
        pieces = _with_holes_joined(sorted(pieces, key=lambda piece: piece.start))
        if sum(piece.omitted == "snippet" for piece in pieces) > 1:
            return None  # Instructions with several holes in them cannot be followed.
        quotation = _joined(body, pieces, thought)
        if quotation.text == clip(quotation.text, MAX_ITEM_WORDS):
            unsafe = any(gives_away(body, piece.start, piece.end) for piece in pieces if not piece.omitted)
            return None if unsafe or (len(pieces) > 1 and _gives_away(quotation.text, "")) else quotation
    return None


def sentence(body: str, unit: Unit) -> str | None:
    """A reply's own words: one sentence, with a cut mark if it leads into something. None if it may not be shown."""
    if unit.kind != "text" or len(unit.text) > MAX_ITEM_CHARS or gives_away(body, unit.start, unit.end):
        return None
    text = prose(body, unit, unit.start)
    return f"{text} {CUT}" if cues.is_lead_in(text) or cues.breaks_off(text) else text


def gives_away(body: str, start: int, end: int) -> bool:
    """A secret may be known only by the words that lead up to it, on an earlier line or outside the quotation."""
    return _gives_away(body[start:end], body[max(0, start - 40) : start])


def _gives_away(text: str, lead: str) -> bool:
    if is_sensitive(text):
        return True
    return (
        bool(_ANNOUNCED.search(lead + text)) and is_sensitive(_BREAK.sub(" ", lead + text)) and not is_sensitive(lead)
    )


def masked(text: str) -> str:
    """The text with a cut mark for each user's name in a home path, and each public IP address."""
    return _without(text, private_spans(text), 0)


def _without(text: str, cuts: Sequence[tuple[int, int]], offset: int) -> str:
    for start, end in reversed(cuts):
        text = text[: start - offset] + CUT + text[end - offset :]
    return text


def _heading(body: str, heading: str, below: Unit) -> Iterator[_Piece]:
    # A <summary> gets its "#" from the parser.
    for text in filter(None, (heading, heading.removeprefix("# "))):
        if (start := body.rfind(text, 0, below.start)) >= 0:
            yield _Piece(start, start + len(text), masked(text), None)
            return


def _piece(body: str, group: list[Unit], *, listed: bool, whole: bool, alone: bool, failed: bool) -> _Piece:
    """`failed` says that the prose tells of a failure, so that a snippet may be a program's output."""
    first, last = group[0], group[-1]
    if first.kind == "text":
        start = first.bullet if first.bullet is not None and listed else first.start
        return _Piece(start, first.end, prose(body, first, start), first)
    fence = first.within if first.within and first.within.kind == "fence" and not alone else None
    start, end = (fence.start, fence.end) if fence else (_line_start(body, first), last.end)
    size = last.end - first.start
    lines = _LOG_LINES if first.kind == "log" else SNIPPET_LINES + 3
    if (
        whole
        and size <= MAX_ITEM_CHARS
        and not first.cut_above
        and not last.cut_below
        and body.count("\n", first.start, last.end) < lines
    ):
        return _Piece(start, end, masked(body[start:end]), first, unfenced=not fence)
    is_output = failed and first.kind == "code" and not (first.within and first.within.kind == "table")
    if (first.kind == "log" or is_output) and (
        error := (labelled_error if is_output else error_line)(body, first.start, last.end)
    ):
        rows = [CUT] * (error[0] > first.start) + [masked(body[error[0] : error[1]])] + [CUT] * (error[1] < last.end)
        if not gives_away(body, *error):
            return _Piece(*error, "\n".join(rows), first, unfenced=True)
    table = first.within is not None and first.within.kind == "table"
    return _Piece(start, end, CUT, first, omitted="table" if table else "log" if first.kind == "log" else "snippet")


def _with_holes_joined(pieces: list[_Piece]) -> list[_Piece]:
    joined: list[_Piece] = []
    for piece in pieces:
        if piece.omitted and joined and joined[-1].omitted:
            joined[-1] = replace(joined[-1], end=piece.end)
        else:
            joined.append(piece)
    return joined


def _line_start(body: str, unit: Unit) -> int:
    """Where the unit's indent starts."""
    before = body[max(0, unit.start - 80) : unit.start]
    return unit.start - (len(before) - len(before.rstrip(" \t>" if unit.quoted else " \t")))


def prose(body: str, unit: Unit, start: int) -> str:
    """A sentence from offset `start`, on one line, less what is struck out or private."""
    if unit.end - start > 2 * MAX_ITEM_CHARS:
        return body[start : start + 2 * MAX_ITEM_CHARS]
    return masked(_WRAP.sub(" ", _without(body[start : unit.end], unit.cuts, start)))


def _joined(body: str, pieces: list[_Piece], thought: Thought) -> Quotation:
    first, last = pieces[0], pieces[-1]
    omitted = next((piece.omitted for piece in pieces if piece.omitted), None)
    omitted = omitted or ("list" if thought.part_of_list else thought.announces)
    if len(pieces) == 1 and first.unit and first.unit.kind != "text" and not first.unit.quoted:
        return Quotation(first.unit.kind, textwrap.dedent(first.text), omitted=omitted)
    text, code = "", list[tuple[int, int]]()
    for before, piece in zip([None, *pieces], pieces, strict=False):
        text += _between(body, before, piece) if before else ""
        code += [(len(text), len(text + piece.text))] * piece.unfenced
        text += piece.text
    if (thought.part_of_list or thought.goes_on) and not text.endswith(CUT):
        return Quotation(
            "text",
            text + ("\n" if last.unit and last.unit.kind != "text" else " ") + CUT,
            None,
            tuple(code) or None,
            omitted,
        )
    text = _without_stray_emphasis(text) if not code else text
    return Quotation("text", text, code.pop()[0] if last.unfenced else None, tuple(code) or None, omitted)


def _between(body: str, before: _Piece, piece: _Piece) -> str:
    """White space is ours to set: one space within a sentence or paragraph, and a blank line between paragraphs."""
    gap = body[before.end : piece.start] if piece.start - before.end < 300 else CUT
    gap = gap.strip() if _MARKUP.fullmatch(gap) else CUT
    gap = "" if gap == CUT and (before.text.endswith(CUT) or piece.text.startswith(CUT)) else gap
    one, other = before.unit, piece.unit
    if piece.omitted or (before.omitted and other and other.bullet is None and other.kind == "text"):
        return " "
    if one and other and one.kind == other.kind == "text" and other.bullet is None and gap in ("", CUT):
        line_ends = body.count("\n", before.end, piece.start)
        if line_ends and not gap and _start_anew(one.text, other.text, line_ends):
            return "\n\n"
        resumes = cues.is_link(other.text) or cues.is_link(one.text) or cues.breaks_off(one.text)
        wrapped = (
            not cues.is_finished(one.text)
            and not cues.is_lead_in(one.text)
            and (one.text.startswith("@") or not (is_bare(one.text) and is_bare(other.text)))
        )
        resumes = resumes or (wrapped and (other.text[0].islower() or line_ends < 2) and not cues.is_field(other.text))
        if one.block == other.block or resumes or gap:
            return f" {gap} " if gap else " "
    line_break = "\n" if other and (other.bullet is not None or other.kind != "text") else "\n\n"
    if not gap:
        nested = other and other.bullet is not None and body[max(0, piece.start - 2) : piece.start] in ("  ", "\n\t")
        return line_break + "  " * bool(nested)
    return f"{' ' if one and one.kind == 'text' and gap == CUT else line_break}{gap}{line_break}"


def _start_anew(above: str, below: str, line_ends: int) -> bool:
    """Whether these are rows of code spans, or paragraphs that no link or open word joins."""
    if above[0] + above[-1] + below[0] == "```":
        return True
    joined = cues.is_link(above) or cues.is_link(below) or (cues.breaks_off(above) and above[-1].isalpha())
    return line_ends > 1 and (not joined or above.count("`") % 2 == 1)


def _without_stray_emphasis(text: str) -> str:
    """Emphasis may open or close in a sentence that is not quoted."""
    for edge in (r"^(\*{1,3}|_{1,2})(?=[A-Z])", r"(?<=[\w.!?]) ?(\*{1,3}|_{1,2})$"):
        if (found := re.search(edge, text)) and len(
            re.findall(rf"(?<!\w){re.escape(found[1])}|{re.escape(found[1])}(?!\w)", text)
        ) == 1:
            text = text[: found.start()] + text[found.end() :]
    return text


def clip(text: str, words: int) -> str:
    """`text`, or its start and a cut mark, within `words` words and `MAX_ITEM_CHARS` characters."""
    ends = [word.end() for word in islice(_WORD.finditer(text), words + 1)]
    if len(ends) <= words and len(text) <= MAX_ITEM_CHARS:
        return text
    end = max((end for end in ends[: words - 1] if end < MAX_ITEM_CHARS - 4), default=0)
    return f"{text[:end]} {CUT}".lstrip()
