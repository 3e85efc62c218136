"""Reads a comment as its tracker shows it, into blocks of styled runs. No tag or attribute of its own gets through."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from itertools import groupby
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from bot.render.spans import visible
from summarizer.text.posts import Post
from summarizer.thread import Markup


class Run(NamedTuple):
    """Text in one style. The other kinds have no text."""

    text: str
    styles: frozenset[str] = frozenset()
    link: str = ""
    kind: Literal["text", "image", "ticked", "unticked"] = "text"


@dataclass(eq=False)
class Block:
    """It holds either other blocks or runs. `style` is a class, and `number` that of a list item."""

    tag: str
    style: str = ""
    number: int | None = None
    blocks: list["Block"] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)

    def leaves(self) -> Iterator["Block"]:
        yield from [self] if self.runs else (leaf for block in self.blocks for leaf in block.leaves())


def _by_tag(table: dict[str, str]) -> dict[str, str]:
    return {tag: ours for ours, tags in table.items() for tag in tags.split()}


_STYLES = _by_tag(
    {
        "b": "b strong",
        "i": "i em cite var",
        "code": "code kbd samp tt",
        "del": "del s strike",
        "sub": "sub",
        "sup": "sup",
    }
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt")
_CONTAINERS = ("blockquote", "details", "ul", "ol", "li", "table", "tr", "td", "th")
_BREAKS = (*_HEADINGS, *_CONTAINERS, "p", "pre", "div", "center", "dl", "dd", "hr")
_PASSED_OVER = ("span", "u", "ins", "small", "font", "q", "thead", "tbody", "tfoot", "picture", "g-emoji")
_KNOWN = "|".join([*_STYLES, *_BREAKS, *_PASSED_OVER, "a", "br", "img", "video"])
_MARKUP = re.compile(rf"(?P<comment><!--.*?(?:-->|\Z))|(?P<tag></?(?:{_KNOWN})(?:[\s/][^<>]*+)?>)|<", re.I | re.S)
# A browser would rearrange any other nesting, and could so close the comment early.
_CHILD = {"table": "tr", "tr": "td", "ul": "li", "ol": "li"}
_PARENTS = {"li": ("ul", "ol"), "tr": ("table",), "td": ("tr",), "th": ("tr",)}
_DEEPEST = 24
_TASK = re.compile(r"\s*\[([ xX])\](?= )")
_URL = re.compile(r"""https?://(?:[^\s<>"`“”()]|\([^\s<>()]{0,200}\))+(?<![.,;:!?'*~\]])""", re.I)
_SIGNS = re.compile(r"([✓✔✅☑🗸🗹✗✘❌❎✖☒🗴🗶🗷])")


def _reference(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A footnote would be taken for the definition of a link, and not be shown."""
    is_footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return not is_footnote and rules_block.reference(state, line, end, silent)


def _raw_html(_: Any, tokens: Any, at: int, *__: Any) -> str:
    return _known_tags(tokens[at].content)


def _known_tags(source: str) -> str:
    """An unknown tag is nearly always code that its author forgot to mark, as in Vec<Foo>."""
    return _MARKUP.sub(lambda found: "" if found["comment"] else found["tag"] or escape(found[0]), source)


_MARKDOWN = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 100}).enable(["table", "strikethrough"])
_MARKDOWN.block.ruler.at("reference", _reference)
_MARKDOWN.add_render_rule("html_inline", _raw_html)
_MARKDOWN.add_render_rule("html_block", _raw_html)


def blocks_of(post: Post, markup: Markup) -> Block:
    """All that the tracker shows of the comment. Only HTML comments are left out."""
    if markup == "plain":
        return Block("div", blocks=list(_paragraphs(post)))
    reader, body = _Reader(), post.comment.body
    reader.feed(_MARKDOWN.render(body) if markup == "markdown" else _known_tags(body))
    reader.close()
    return reader.root


def _paragraphs(post: Post) -> Iterator[Block]:
    """Every line as it was typed, with quotes and whatever was pasted set apart."""
    body = post.comment.body
    pasted = bytearray(len(body) + 1)
    for unit in post.units:
        if unit.kind != "text":
            start, end = (unit.within.start, unit.within.end) if unit.within else (unit.start, unit.end)
            pasted[start:end] = b"\1" * (end - start)

    def look(line: re.Match[str]) -> tuple[str, str] | None:
        if 1 in pasted[line.start() : line.end()]:
            return "pre", ""
        return None if not line[0].strip() else ("p", "quote" * line[0].startswith(">"))

    for kind, lines in groupby(re.finditer(r".*\n|.+", body), look):
        if kind and (text := _legible("".join(line[0] for line in lines), in_code=kind[0] == "pre").rstrip()):
            yield Block(*kind, runs=list(_linked(Run(text))))


def _legible(text: str, *, in_code: bool) -> str:
    """Ticks and crosses stay, but for our own two where they could pass for a mark."""
    parts = _SIGNS.split(text)
    return "".join(one if at % 2 and (in_code or one not in "✓✗") else visible(one) for at, one in enumerate(parts))


def _linked(run: Run) -> Iterator[Run]:
    done = 0
    for url in () if run.link or "code" in run.styles else _URL.finditer(run.text):
        yield from (run._replace(text=run.text[done : url.start()]), run._replace(text=url[0], link=url[0]))
        done = url.end()
    yield run._replace(text=run.text[done:])


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.root = Block("div")
        self._open = [("", self.root)]
        self._leaf: Block | None = None
        self._look = ("p", "")
        self._styles: frozenset[str] = frozenset()
        self._link = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag in _STYLES:
            self._styles |= {_STYLES[tag]}
        elif tag == "a":
            self._link = given.get("href", "")
        elif tag in ("img", "video"):
            self._add(Run("", link=self._link or given.get("src", ""), kind="image"))
        elif tag == "br" and self._leaf:
            self._add(Run("\n"))
        elif tag in _BREAKS:
            self._end_leaf()
            self._look = ("pre" if tag == "pre" else "p", "heading" * (tag in _HEADINGS))
            if tag == "hr":
                self._holder().blocks.append(Block("div", "rule"))
            elif tag in _CONTAINERS and len(self._open) < _DEEPEST:
                self._enter(tag, given.get("start", ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in _STYLES:
            self._styles -= {_STYLES[tag]}
        elif tag == "a":
            self._link = ""
        elif tag in _BREAKS:
            self._end_leaf()
            self._look = ("p", "")
            if places := [at for at, (opened, _) in enumerate(self._open) if opened == tag]:
                del self._open[places[-1] :]

    def handle_data(self, data: str) -> None:
        is_pre = self._look[0] == "pre"
        text = _legible(data, in_code=is_pre or "code" in self._styles)
        if is_pre:
            self._add(Run(text, self._styles - {"code"}, self._link))
            return
        text = text if "code" in self._styles else re.sub(r"[ \t\n]+", " ", text)
        tag, item = self._open[-1]
        if not self._leaf and tag == "li" and not item.blocks and (task := _TASK.match(text)):
            self._add(Run("", kind="unticked" if task[1] == " " else "ticked"))
            text = text[task.end() :]
        if not self._leaf or self._leaf.runs[-1].text == "\n":
            text = text.lstrip()
        for run in _linked(Run(text, self._styles, self._link)):
            self._add(run)

    def close(self) -> None:
        super().close()
        self._end_leaf()

    def _enter(self, tag: str, start: str) -> None:
        parents = _PARENTS.get(tag, ())
        if places := [at for at, (opened, _) in enumerate(self._open) if opened in parents]:
            del self._open[places[-1] + 1 :]
        elif parents:
            self._enter(parents[0], "")
        parent = self._open[-1][1] if parents else self._holder()
        block = Block("div", "details") if tag == "details" else Block(tag)
        # A list counts its items here, since a browser would not count those that are folded.
        if tag == "ol":
            block.number = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
        elif parent.number is not None and parent.tag == "ol":
            block.number = parent.number + len(parent.blocks)
        parent.blocks.append(block)
        self._open.append((tag, block))

    def _holder(self) -> Block:
        while child := _CHILD.get(self._open[-1][0]):
            self._enter(child, "")
        return self._open[-1][1]

    def _add(self, run: Run) -> None:
        if run.text or run.kind != "text":
            if not self._leaf:
                self._leaf = Block(*self._look)
                self._holder().blocks.append(self._leaf)
            self._leaf.runs.append(run)

    def _end_leaf(self) -> None:
        leaf, self._leaf = self._leaf, None
        while leaf and leaf.runs and leaf.runs[-1].kind == "text":
            last = leaf.runs.pop()
            if text := last.text.rstrip():
                leaf.runs.append(last._replace(text=text))
                break
