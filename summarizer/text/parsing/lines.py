"""Tell what each line of a comment is.

Code and tables are where a Markdown parser finds them. But people also paste traces without fences, and answer right
under a quote, so the other lines go by rules that Markdown and plain text share.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from summarizer.text.parsing import boilerplate, html, pastes
from summarizer.text.parsing.inline import Span, as_seen
from summarizer.text.parsing.machine_text import (
    is_bare,
    is_command,
    is_listed,
    is_prompt,
    is_tagged,
    looks_like_error,
    looks_machine_made,
    looks_spoken,
    small_words,
)
from summarizer.text.parsing.structure import Block, structure
from summarizer.thread import Markup

Role = Literal["blank", "aside", "heading", "quote", "prose", "verbatim"]
OwnQuotes = Literal["alerts", "errors", "unattributed", "all"]
"""Which blockquotes hold the author's own words. Each takes in those before it."""

HEADING_SIGN = r"(?:#{1,6} +|h[1-6]\. *)"  # Markdown's and Textile's.

_LINE = re.compile(r"(?:\s*(?=\n)|[^\n]*)(?:\n|\Z)")  # A run of blank lines counts as one.
_QUOTE = re.compile(r"\s{0,8}(?:>(?!>> \S*[(=]|=)|&gt;) ?")
_ALERT = re.compile(r"\[![A-Za-z]+\]|\W{0,3}\*\*(?:Note|Warning|Important|Caution|Tip)\W{0,2}\*\*", re.I)
_HEADING = re.compile(
    rf"{HEADING_SIGN}\S|\*\*[^*]{{2,80}}(?::\*\*|\*\*:?)$|={{2,}} ?\w[^=]{{1,60}}={{2,}}$|\[ ?[A-Z][A-Za-z ]{{3,40}}\]$"
)
_TEMPLATE_HEADING = re.compile(
    r"(?:(?:steps|how) to repro\w*|str|(?:expected|actual)(?: results?| behaviou?r)?|description(?: of problem)?"
    r"|environment|additional info\w*|logs (?:&|and) configs|regression potential):?$"
    r"|(?:\d\. )?what (?:did you (?:do|expect|see)|(?:version|operating system)\b.* are you using|steps will"
    r"|is the expected)[^?]{0,60}\?$"
    r"|[-*] +(?:brief |short )?(?:description|summary) of (?:the )?(?:issue|problem|bug)[^:]{0,80}:$",
    re.I,
)
_ASKS = re.compile(r"(?:\d\W+)?(?:describe|please|provide|steps|what|how|which|is your|version|output|paste)\b", re.I)
_STATES = re.compile(
    r"[.!]$|\w:\W{0,2} \S+ \S|\b(?:fixed|(?:re)?solved|caused|released|broken|merged) (?:in|by|with|since)\b"
    r"|\b(?:is|are|was|fixes|works|fails|crashes|hangs|causes|helps|use|set|upgrade|downgrade|do not|don't)(?: \S+){2}",
    re.I,
)
_HYPOTHETICAL = re.compile(r"where problems could occur|regression potential|what could go wrong|potential risks", re.I)
_UNDERLINE = re.compile(r"={3,}$|-{3,}$")
_HUNK = re.compile(r"diff --git |@@ -\d|(?:\+\+\+|---) [ab]/|Index: \S+$")
_COLUMNS = re.compile(r"\w+ {4,}\S+$")
_NUMBER = re.compile(r"(\d{1,2})[.)] ")
_PROBE = 400  # Rules read only this much of a line, which bounds their time.


@dataclass(slots=True)
class BodyLine:
    """One line, without the white space around it or the `>` of its author's own blockquote."""

    start: int
    end: int
    text: str
    indent: int
    role: Role
    block: Block | None = None
    """The code block or table that holds it."""
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class Layout:
    lines: list[BodyLine]
    seen: str
    """The body, with all that is not seen blanked."""
    cuts: list[Span]
    """What is struck out or hidden within sentences."""
    links: dict[str, str]
    imported: bool


def read_lines(body: str, markup: Markup, own_quotes: OwnQuotes, model: pastes.PasteModel | None = None) -> Layout:
    """Split `body` into lines, each with its role. The offsets are those of `body`."""
    if markup == "html":
        return Layout([_from_html(piece) for piece in html.pieces(body)], html.masked(body), [], {}, imported=False)
    blocks, links = structure(body, markup)
    imported = any(boilerplate.is_credit(edge.strip(" >")[:_PROBE]) for edge in _edges(body))
    if imported and len(blocks) == 1 and body[: blocks[0].start + 4].strip() == "```":
        # Some importers put each whole post in a fence.
        (first, last), (start, end) = blocks[0].inner, (blocks[0].start, blocks[0].end)
        body, blocks = body[:start] + "\n" * (first - start) + body[first:last] + "\n" * (end - last) + body[end:], []
    seen, cuts = as_seen(body, markup, blocks)
    lines = list(_split(seen, blocks))
    _unquote(lines, own_quotes)
    _set_mail_aside(lines, may_forward=own_quotes in ("unattributed", "all"))
    _classify(lines)
    _widen_pastes(lines)
    _find_pastes(lines, model or pastes.shipped())
    _keep_lists_whole(lines)
    return Layout(lines, seen, cuts, links, imported)


def _from_html(piece: html.Piece) -> BodyLine:
    block = Block("code", piece.fence, piece.fence, (0, 0), 0) if piece.fence else None
    return BodyLine(piece.start, piece.end, piece.text, 0, piece.role, block)


def _edges(body: str) -> tuple[str, str]:
    text = body.strip()
    return text.partition("\n")[0].strip(), text.rpartition("\n")[2]


def _split(seen: str, blocks: list[Block]) -> Iterator[BodyLine]:
    """The lines, each of which is as yet "blank", "quote", "verbatim" or "prose"."""
    done = 0
    for block in blocks:
        yield from _lines(seen, done, block.start, None)
        yield BodyLine(block.start, block.start, "", 0, "blank")
        yield from _lines(seen, *block.inner, block) if block.kind != "definition" else ()
        done = block.end
    yield from _lines(seen, done, len(seen), None)


def _lines(seen: str, start: int, end: int, block: Block | None) -> Iterator[BodyLine]:
    for found in _LINE.finditer(seen, start, end):
        raw = found[0].removesuffix("\n")
        if not block and raw in ("-- ", "-- \r"):
            yield BodyLine(found.start(), found.start() + 2, "-- ", 0, "prose")
        elif found[0]:
            text, indent = raw.strip(), len(raw) - len(raw.lstrip())
            quoted = block.quotes if block else _QUOTE.match(raw)
            role: Role = "blank" if not text else "quote" if quoted else "verbatim" if block else "prose"
            yield BodyLine(found.start() + indent, found.start() + indent + len(text), text, indent, role, block)


def _unquote(lines: list[BodyLine], own_quotes: OwnQuotes) -> None:
    """Make the author's own blockquotes lines like any other. A quote within one stays a quote."""
    before, at = "", 0
    # Whoever answers one quote of somebody else's goes on to answer the next.
    answering = False
    while at < len(lines):
        stop = at + 1
        if lines[at].role == "quote":
            while stop < len(lines) and (
                lines[stop].role == "quote" or (lines[stop].start == lines[stop].end and _joins(lines, stop))
            ):
                stop += 1
            answering = answering or (bool(before) and boilerplate.is_attribution(before))
            if _is_own([line.text[:_PROBE].lstrip("> ") for line in lines[at:stop]], own_quotes, answering=answering):
                for line in lines[at:stop]:
                    _without_sign(line)
        before, at = lines[stop - 1].text[:_PROBE] or before, stop


def _joins(lines: list[BodyLine], blank: int) -> bool:
    """Whether this gap is only the edge of a code block within the quote."""
    return any(line.block and line.block.quotes for line in lines[max(0, blank - 2) : blank + 3])


def _is_own(quote: list[str], own_quotes: OwnQuotes, *, answering: bool) -> bool:
    if _ALERT.match(quote[0]):
        return True
    if answering and own_quotes != "all":
        return False
    return own_quotes in ("unattributed", "all") or (own_quotes == "errors" and looks_like_error(quote[0]))


def _without_sign(line: BodyLine) -> None:
    if sign := _QUOTE.match(line.text):
        rest = line.text[sign.end() :]
        line.text, line.indent, line.quoted = rest.lstrip(), len(rest) - len(rest.lstrip()), True
        line.start = line.end - len(line.text)
        nested = line.block.quotes > 1 if line.block else _QUOTE.match(rest)
        line.role = "blank" if not line.text else "quote" if nested else "verbatim" if line.block else "prose"


def _set_mail_aside(lines: list[BodyLine], *, may_forward: bool) -> None:
    """Mark what says who wrote a quote, and all below the author's own message. A report may be a forwarded mail."""
    said = [at for at, line in enumerate(lines) if line.role != "blank"]
    texts = [lines[at].text[:_PROBE] for at in said]
    for place, at in enumerate(said):
        if lines[at].role != "prose":
            continue
        wrapped = " ".join(texts[place : place + 2]) if not texts[place].endswith(":") else ""
        dated = boilerplate.is_dated_attribution(texts[place]) + 2 * boilerplate.is_dated_attribution(wrapped)
        below = said[place + dated : place + dated + 1] if dated else []
        unmarked_mail = (place or not may_forward) and any(
            lines[each].role == "prose" and not lines[each].quoted for each in below
        )
        if texts[place] == "-- " or unmarked_mail or (place and boilerplate.ends_message(texts[place : place + 6])):
            for each in said[place:]:
                lines[each].role = "blank" if texts[place] == "-- " else "aside"
            said, texts = said[:place], texts[:place]
            break
        for each in said[place : place + dated]:
            lines[each].role = "aside"
    for at in said[len(said) - boilerplate.signature_length(texts) :]:
        lines[at].role = "aside" if lines[at].role == "prose" else lines[at].role


def _classify(lines: list[BodyLine]) -> None:
    in_patch = in_hint = hypothetical = False
    before = BodyLine(0, 0, "", 0, "blank")
    for line in lines:
        if line.role == "prose":
            text = line.text[:_PROBE]
            in_patch = bool(_HUNK.match(text)) or (
                in_patch and (line.indent > 0 or text[0] in "+-@\\" or text.startswith("index "))
            )
            in_hint = boilerplate.instructs_the_reporter(text) or (
                in_hint and before.role == "aside" and text[0] not in "-*#"
            )
            pasted = line.quoted and before.quoted and before.role == "verbatim" and not before.block
            line.role = "aside" if in_hint else "verbatim" if in_patch or pasted else _role(text, line.indent, before)
            if before.role == "prose" and _UNDERLINE.match(text) and len(before.text) < 50 and not _states(before.text):
                before.role = "heading"
            elif before.role == line.role == "prose" and _TEMPLATE_HEADING.match(f"{before.text[:_PROBE]} {text}"):
                before.role = line.role = "aside"
            elif line.role == "prose" and (sign := re.match(rf"{HEADING_SIGN}(?=\S)", text)):
                line.start, line.text = line.start + sign.end(), line.text[sign.end() :]
        hypothetical = bool(_HYPOTHETICAL.search(line.text)) if line.role == "heading" else hypothetical
        line.role = "aside" if hypothetical and line.role in ("prose", "verbatim") else line.role
        before = line


def _widen_pastes(lines: list[BodyLine]) -> None:
    """Unfenced code and output also hold lines that would pass for prose on their own."""
    in_session = False
    for before, line, after in zip(lines, lines[1:], [*lines[2:], None], strict=False):
        is_pasted = before.role == "verbatim" and not before.block
        in_session = is_pasted and (in_session or is_prompt(before.text[:_PROBE]))
        if is_listed(line.text[:_PROBE]):
            continue
        is_number = line.role == "aside" and line.text.isdigit()
        if in_session and (is_number or (line.role == "prose" and not looks_spoken(line.text[:_PROBE]))):
            line.role = "verbatim"
        elif line.role == "prose" and is_pasted:
            enclosed = line.indent > 1 or (after is not None and after.role == "verbatim")
            traced = before.text.startswith("++") and after is not None and after.role != "blank"
            if (
                traced
                or is_tagged(line.text)
                or (not looks_spoken(line.text[:_PROBE]) if enclosed else is_bare(line.text[:_PROBE]))
            ):
                line.role = "verbatim"
    for below, line, above in zip(lines[::-1], lines[-2::-1], [*lines[-3::-1], None], strict=False):
        ends_sentence = above is not None and above.role == "prose" and not above.text.endswith((":", "."))
        if line.role == "prose" and below.role == "verbatim" and not below.block and not ends_sentence:
            is_word = line.text.islower() and " " not in line.text
            is_output = line.quoted and below.quoted and not small_words(line.text[:_PROBE]) and line.text[-1] != ":"
            if (is_word and is_bare(line.text[:_PROBE])) or _COLUMNS.match(line.text) or is_output:
                line.role = "verbatim"


def unfenced(lines: list[BodyLine]) -> list[tuple[BodyLine, pastes.Row]]:
    """The author's own lines that no Markdown makes code."""
    found, gap = [], True
    for line in lines:
        if is_own := line.role in ("prose", "verbatim") and not line.block:
            found.append((line, pastes.Row(line.text, line.indent, line.role == "verbatim", gap)))
        gap = not is_own
    return found


def _find_pastes(lines: list[BodyLine], model: pastes.PasteModel) -> None:
    own = unfenced(lines)
    for (line, _), is_pasted in zip(own, model.pasted([row for _, row in own]), strict=True):
        line.role = "verbatim" if is_pasted else line.role


def _keep_lists_whole(lines: list[BodyLine]) -> None:
    """An item that is only a call or a path is still the next item of its list."""
    for before, line in pairwise(lines):
        if before.role == "prose" and line.role == "verbatim" and not line.block:
            numbers = [_NUMBER.match(each.text) for each in (before, line)]
            if numbers[0] and numbers[1] and int(numbers[1][1]) == int(numbers[0][1]) + 1:
                line.role = "prose"


def _role(text: str, indent: int, before: BodyLine) -> Role:
    if boilerplate.is_aside(text):
        return "aside"
    if _TEMPLATE_HEADING.match(text):
        return "heading"
    if _HEADING.match(text) and len(text) < 90:
        return "prose" if _states(text) else "heading"
    if ("\\_" in text or "\\*" in text) and not text.startswith("++"):  # Whoever escapes Markdown is writing prose.
        return "prose"
    wraps = before.role == "prose" and len(before.text) > 55 and before.text[-1] not in ".:!?"
    return "verbatim" if looks_machine_made(text, indent) or (is_command(text) and not wraps) else "prose"


def heading_words(heading: str) -> str:
    return re.sub(f"^{HEADING_SIGN}", "", heading).strip("#*=[] ")


def _states(heading: str) -> bool:
    """People also set a whole statement in bold or as a heading, to make it stand out."""
    words = heading_words(heading)
    return not words.endswith((":", "?")) and not _ASKS.match(words) and bool(_STATES.search(words))
