"""Takes an item's text apart into prose, steps and snippets.

An item is a fragment: it may start in the middle of a list or end inside a fence, which a Markdown parser
would misread. So blocks are found line by line here, and only their prose goes through the parser.
"""

import html
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from bot.render.spans import Span, spans_of, visible
from summarizer.summary import CUT, Item
from summarizer.thread import Markup


@dataclass(frozen=True)
class Prose:
    """A paragraph, or a step of a list if it has a `marker`: "-", or a number and a dot."""

    spans: list[Span]
    marker: str = ""


@dataclass(frozen=True)
class Snippet:
    """Code or a log, line by line."""

    lines: list[str]
    language: str = ""


Block = Prose | Snippet

_FENCE = re.compile(r"\s*(?P<fence>`{3,}+|~{3,}+)\s*+(?P<language>[^\s`]*+)[^`]*")
_STEP = re.compile(r"\s*(?:(?P<number>\d{1,3})(?:\.\)|[.)])\s+|[-*+•]\s+(?:\[ \]\s+)?|-(?=[a-zA-Z]{3,} ))")
_DECORATION = re.compile(r"^\s*(?:#{1,6}\s+|[-=*_]{3,}\s*$)")
_CUT_BEFORE_BLOCK = re.compile(rf"(?<={re.escape(CUT)}) (?=\d{{1,3}}[.)] |[-*] |```\w*$)", re.MULTILINE)
_PRE = re.compile(r"<pre\b[^<>]*>(?:<code\b[^<>]*>)?(.*?)(?:(?:</code>)?</pre>|\Z)", re.DOTALL)


def blocks_of(item: Item, markup: Markup) -> list[Block]:
    """The item's blocks in order. Hard wraps are joined, and so are paragraphs that end in punctuation."""
    start = 0 if item.kind != "text" else len(item.text) if item.snippet is None else item.snippet
    prose, code = visible(item.text[:start]), item.text[start:]
    if markup == "html":
        prose = _PRE.sub(lambda found: f"\n~~~~~~\n{html.unescape(found[1])}\n~~~~~~\n", prose)
        code = html.unescape(code)
    blocks = [*_blocks(_CUT_BEFORE_BLOCK.sub("\n", prose), markup), _snippet(code.split("\n"))]
    return [block for block in blocks if (block.spans if isinstance(block, Prose) else block.lines)]


def _blocks(text: str, markup: Markup) -> Iterator[Block]:
    lines = iter(text.split("\n"))
    marker, pending = "", list[str]()
    for line in lines:
        fence, step = _FENCE.fullmatch(line), _STEP.match(line)
        if fence or step or (line[:1].strip() and _stands_apart(pending, marker)):
            yield Prose(spans_of(" ".join(pending), markup), marker)
            marker, pending = "", []
        if fence:
            yield _fenced(lines, fence["fence"], fence["language"])
        elif step:
            marker, pending = f"{int(step['number'])}." if step["number"] else "-", [line[step.end() :]]
        elif line.strip() or pending[-1:] != [""]:
            pending.append((_DECORATION.sub("", line) if markup == "markdown" else line).strip())
    yield Prose(spans_of(" ".join(pending), markup), marker)


def _stands_apart(lines: list[str], marker: str) -> bool:
    """Whether these lines end in a blank, and would run into the next paragraph for want of a full stop."""
    return len(lines) > 1 and not lines[-1] and (bool(marker) or not lines[-2].endswith((*".!?:…", CUT)))


def _fenced(lines: Iterator[str], fence: str, language: str) -> Snippet:
    closing = re.compile(rf"\s*{fence}{fence[0]}*\s*")
    return _snippet(list(takewhile(lambda line: not closing.fullmatch(line), lines)), language.lower())


def _snippet(lines: list[str], language: str = "") -> Snippet:
    text = "\n".join(visible(line.rstrip()).rstrip() for line in lines)
    text = textwrap.dedent(text).strip("\n")
    return Snippet([line.rstrip() for line in text.split("\n")] if text else [], language)
