"""Takes an item's text apart into prose, steps and snippets.

An item is a fragment: it may start in the middle of a list or a blockquote, which a Markdown parser would misread.
So blocks are found line by line here, and only their prose goes through the parser.
"""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.render.spans import Span, spans_of, visible
from summarizer.entities import unescape
from summarizer.summary import CUT, Item
from summarizer.text.parsing.lines import HEADING_SIGN
from summarizer.thread import Markup

LONGEST_INLINE_CODE = 80


@dataclass(frozen=True)
class Prose:
    """A paragraph, or a step of a list if it has a `marker`: "-", or a number and a dot."""

    spans: list[Span]
    marker: str = ""
    nested: bool = False


@dataclass(frozen=True)
class Snippet:
    """Code or a log, line by line."""

    lines: list[str]
    language: str = ""


Block = Prose | Snippet

_QUOTE_SIGN = re.compile(r"^[ \t]*(?:>(?!=)|&gt;) ?")
_FENCE = re.compile(r"\s*(?:(?:[-*+]|\d{1,2}[.)]) +)?(?P<fence>`{3,}+|~{3,}+)\s*+(?P<language>[^\s`]*+)[^`]*")
_STEP = re.compile(
    r"\s*(?:\(?(?P<number>\d{1,3})(?:\.\)|[.)]| -)\s+|(?P<glued>\d{1,2})[.)](?=[A-Za-z])"
    r"|(?:[-+•]|\*{1,3}(?![^\n]{0,300} \*{2,3}$))\s+(?P<ticked>\[[xX]\]\s+)?"
    r"|-(?=[a-zA-Z]{3,}(?: |$)))"
)
_HEADING = re.compile(rf"(?:{HEADING_SIGN}|={{2,}}|\[ ?(?=[A-Z][\w ]+\]$)|\*\*(?=[^*]+\*\*$))(?P<words>.*?)[\s#=*\]]*")
_RULE = re.compile(r"[-=*_]{3,}|#{1,6}")
_PRE = re.compile(r"<pre\b[^<>]*>(?:<code\b[^<>]*>)?(.*?)(?:(?:</code>)?</pre>|\Z)", re.DOTALL)
_FOOTNOTE = re.compile(r"(\[\^[^\]\s]{1,30}\]):")


def blocks_of(item: Item, markup: Markup, links: Mapping[str, str]) -> list[Block]:
    """The item's blocks in order. Hard wraps are joined, and so are paragraphs that end in punctuation.

    `links` has the addresses of its comment's reference-style links.
    """
    text, last = item.text, 0 if item.kind != "text" else len(item.text) if item.snippet is None else item.snippet
    blocks, done = list[Block](), 0
    for start, end in [*(item.snippets or ()), (last, len(text))]:
        prose, code = _with_footnotes(visible(text[done:start]), text), text[start:end].split("\n")
        if markup == "html":
            prose = _PRE.sub(lambda found: f"\n~~~~~~\n{unescape(found[1])}\n~~~~~~\n", prose)
            code = list(map(unescape, code))
        elif item.kind == "text" and all(_QUOTE_SIGN.match(line) or line == CUT for line in code):
            code = [_QUOTE_SIGN.sub("", line) for line in code]
        blocks += [*_blocks(prose, markup, links), _snippet(code)]
        done = end
    return _with_inline_code([block for block in blocks if (block.spans if isinstance(block, Prose) else block.lines)])


def _with_footnotes(prose: str, whole: str) -> str:
    for mark in _FOOTNOTE.findall(whole):
        prose = prose.replace(f"{mark}:", "Note:").replace(mark, "")
    return prose


def _blocks(text: str, markup: Markup, links: Mapping[str, str]) -> Iterator[Block]:
    lines = iter(text.split("\n"))
    opened, pending, margin = Prose([]), list[str](), None
    for line in lines:
        line, quoted = _QUOTE_SIGN.subn("", line) if markup != "html" else (line, 0)
        fence, step = _FENCE.fullmatch(line), _STEP.match(line)
        if fence or step or (line[:1].strip() and _stands_apart(pending, opened.marker)):
            yield replace(opened, spans=spans_of(" ".join(pending), markup, links))
            opened, pending = Prose([]), []
        if fence:
            inside = (_QUOTE_SIGN.sub("", each) for each in lines) if quoted else lines
            yield _fenced(inside, fence["fence"], fence["language"])
        elif step:
            number, indent = step["number"] or step["glued"], len(line) - len(line.lstrip())
            margin = indent if margin is None else min(margin, indent)
            opened = Prose([], f"{int(number)}." if number else "-", indent > margin + 1)
            pending = ["(ticked) " * bool(step["ticked"]) + line[step.end() :]]
        elif line.strip() or pending[-1:] != [""]:
            pending.append(_undecorated(line.strip()) if markup != "html" else line.strip())
    yield replace(opened, spans=spans_of(" ".join(pending), markup, links))


def _undecorated(line: str) -> str:
    """A heading becomes a lead-in."""
    if heading := _HEADING.fullmatch(line):
        return heading["words"] + ":" * (heading["words"][-1:].isalpha() and len(heading["words"].split()) <= 6)
    return "" if _RULE.fullmatch(line) else line


def _stands_apart(lines: list[str], marker: str) -> bool:
    """Whether these lines end in a blank, and would run into the next paragraph for want of a full stop."""
    if len(lines) < 2 or lines[-1]:
        return False
    stray_tick = sum(line.count("`") for line in lines) % 2 == 1  # It would pair with one in the next paragraph.
    return bool(marker) or stray_tick or not lines[-2].rstrip("*_)").endswith((*".!?:…", CUT))


def _fenced(lines: Iterator[str], fence: str, language: str) -> Snippet:
    closing = re.compile(rf"\s*{fence}{fence[0]}*\s*")
    return _snippet(list(takewhile(lambda line: not closing.fullmatch(line), lines)), language.lower())


def _snippet(lines: list[str], language: str = "") -> Snippet:
    text = "\n".join(visible(line.rstrip()).rstrip() for line in lines)
    text = textwrap.dedent(text).strip("\n")
    return Snippet([line.rstrip() for line in text.split("\n")] if text else [], language)


def _with_inline_code(blocks: list[Block]) -> list[Block]:
    """A short line of code in the middle of a sentence becomes part of it."""
    merged: list[Block] = []
    for block in blocks:
        match merged[-2:], block:
            case [Prose(before) as prose, Snippet([code])], Prose([first, *_] as after, "") if len(
                code
            ) <= LONGEST_INLINE_CODE and (first.text[0].islower() or first.text[0] in ",;.)"):
                gap = Span("text", " " * first.text[0].islower())
                merged[-2:] = [replace(prose, spans=[*before, Span("text", " "), Span("code", code), gap, *after])]
            case _:
                merged.append(block)
    return merged
