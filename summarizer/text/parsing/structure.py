"""The blocks on which a Markdown parser has the last word: code, tables and the definitions of links.

Plain text goes through it too, since people fence code everywhere. Only there, an indent makes no code.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock

from summarizer.thread import Markup

_LINE_END = re.compile(r"\r\n?|\n")
_CUE = re.compile(r"```|~~~|\||\]:|<pre|^[ >]{0,8}(?:    |\t)", re.M)  # Most comments have none, and need no parser.
_PRE = re.compile(r"\s*<pre\b[^<>]*>(?:<code\b[^<>]*>)?(?P<code>.*?)(?:(?:</code>)?</pre>|\Z)", re.S)


@dataclass(frozen=True, slots=True)
class Block:
    """`body[start:end]` is whole lines, and `inner` is the part of them within the fences or tags."""

    kind: Literal["fence", "code", "table", "definition"]
    start: int
    end: int
    inner: tuple[int, int]
    quotes: int
    """How many blockquotes it stands in."""


def _only_if(rule: RuleFuncBlockType, opening: str) -> RuleFuncBlockType:
    pattern = re.compile(opening, re.I)

    def limited(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        return bool(pattern.match(state.src, state.bMarks[line] + state.tShift[line])) and rule(
            state, line, end, silent
        )

    return limited


def _parser(*without: str) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").disable(["inline", *without])
    # People put a fence right under <details>, and mean it. A footnote is no link.
    interrupts: Any = {"alt": ["paragraph", "reference", "blockquote"]}
    parser.block.ruler.at("html_block", _only_if(rules_block.html_block, r"<!--|<pre\b"), interrupts)
    parser.block.ruler.at("reference", _only_if(rules_block.reference, r"\[[^^\]\n][^\]\n]{0,200}\]:"))
    return parser


_PARSERS = {"markdown": _parser(), "plain": _parser("code", "reference")}


def structure(body: str, markup: Markup) -> tuple[list[Block], dict[str, str]]:
    """The blocks in order, and the address of each reference-style link by its label in upper case."""
    if not _CUE.search(body):
        return [], {}
    breaks = [found.span() for found in _LINE_END.finditer(body)]
    starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(body)]
    env: dict[str, Any] = {}
    blocks, quotes = [], 0
    for token in _PARSERS[markup].parse(body, env):
        quotes += token.nesting * token.type.startswith("blockquote")
        if not token.map:
            continue
        first, last = token.map[0], min(token.map[1], len(ends)) - 1
        whole = start, end = starts[first], ends[last]
        if token.type == "fence":
            closed = last > first and body[starts[last] : end].strip(" \t>").startswith(token.markup)
            inner = (starts[first + 1], ends[last - closed]) if last - closed > first else (end, end)
            blocks.append(Block("fence", start, end, inner, quotes))
        elif token.type == "html_block" and (pre := _PRE.match(body, start, end)):
            blocks.append(Block("code", start, pre.end(), pre.span("code"), quotes))
        elif kind := _KINDS.get(token.type):
            blocks.append(Block(kind, start, end, whole, quotes))
    return blocks, {label: found["href"] for label, found in env.get("references", {}).items()}


_KINDS: dict[str, Literal["code", "table", "definition"]] = {
    "code_block": "code",
    "table_open": "table",
    "definition": "definition",
}
