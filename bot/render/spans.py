"""Takes a run of quoted prose apart into words, code and URLs, so that none of its markup survives."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from summarizer.entities import unescape
from summarizer.thread import Markup


@dataclass(frozen=True)
class Span:
    """A piece of a line. `text`, `code` and `url` come from the thread; the other kinds are ours."""

    kind: Literal["text", "code", "url", "own", "label", "link", "confirmed", "disputed"]
    text: str
    target: str = ""


_PARSERS: dict[Markup, MarkdownIt] = {
    "markdown": MarkdownIt("commonmark"),
    "html": MarkdownIt("zero", {"html": True}).enable(["html_inline", "entity"]),
    # People put code in backticks even where the tracker shows them as they are.
    "plain": MarkdownIt("zero").enable("backticks"),
}

URL = re.compile(r"(?:(?:https?|ftp)://|(?<![\w./-])(?:www\.|github\.com/))[^\s<>\"`“”]+", re.IGNORECASE)
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_UNUSUAL = re.compile(r"[^\t\n -~]")
_MARKS = dict.fromkeys("✓✔✅☑🗸🗹", "(ok)") | dict.fromkeys("✗✘❌❎✖☒🗴🗶🗷", "(x)")
_QUOTE_SIGN = re.compile(r"\n[ \t]*>(?!=)")
_HREF = re.compile(r"""<a\s[^<>]*?href=["']([^"']*)""")
_JOINERS = "\u200c\u200d"
_TAG = re.compile(r"<(/?)([a-z]+\d?)(?=[\s/>])")
_CODE_TAGS = {"code", "kbd", "samp", "tt"}
_INLINE_TAGS = {"a", "b", "em", "i", "ins", "strong", "sub", "sup", "u"}
_BLOCK_TAGS = {
    "blockquote",
    "br",
    "center",
    "details",
    "div",
    "h1",
    "h2",
    "h3",
    "h4",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "summary",
    "ul",
}
_STRUCK_TAGS = {"del", "s", "strike"}
_SAYS_NO_MORE = re.compile(r"(?:[\w./-]*[#@])?[0-9a-f]*|https?://\S+")


def visible(text: str) -> str:
    """The text without control or direction characters, and without marks that could pass for our own."""
    return _UNUSUAL.sub(_stand_in, _ESCAPE_SEQUENCE.sub("", re.sub(r"\r\n?", "\n", text)))


def _stand_in(found: re.Match[str]) -> str:
    character = found[0]
    if character.isspace():
        return " "
    # Persian and emoji need their joiners.
    if character in _JOINERS and not found.string[found.start() - 1 : found.start()].isascii():
        return character
    return "" if unicodedata.category(character) in {"Cc", "Cf", "Cs"} else _MARKS.get(character, character)


def one_line(text: str) -> str:
    """Visible text with each run of white space as one space."""
    return " ".join(visible(text).split())


def spans_of(prose: str, markup: Markup, links: Mapping[str, str] | None = None) -> list[Span]:
    """Read prose as its tracker would. A link becomes its label and its URL, and an image a mere mention."""
    env = {"references": {label: {"href": address, "title": ""} for label, address in (links or {}).items()}}
    tokens = _PARSERS[markup].parseInline(one_line(_QUOTE_SIGN.sub(" ", prose)), env)[0].children or []
    # Entities can spell anything, so the text is cleaned again once they are resolved.
    spans = merged(Span(span.kind, re.sub(r"\s+", " ", visible(span.text))) for span in _flatten(tokens))
    for edge, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if spans:
            spans[edge] = Span(spans[edge].kind, strip(spans[edge].text))
    return merged(piece for span in spans for piece in (_with_urls(span.text) if span.kind == "text" else [span]))


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans without empty ones, and with neighbouring text, or neighbouring code, as one."""
    result: list[Span] = []
    for kind, run in groupby((span for span in spans if span.text), lambda span: span.kind):
        pieces = list(run)
        result += [Span(kind, "".join(piece.text for piece in pieces))] if kind in {"text", "code"} else pieces
    return result


def _flatten(tokens: list[Token]) -> list[Span]:
    spans: list[Span] = []
    closers: list[str] = []
    link, in_code = (0, ""), False
    for token in tokens:
        text = token.content
        anchor = _HREF.match(text) if token.type == "html_inline" else None
        if token.type == "link_open" or anchor:
            link, text = (len(spans), unescape(anchor[1]) if anchor else str(token.attrs["href"])), ""
        elif token.type == "link_close" or (token.type, text) == ("html_inline", "</a>"):
            numbered = link[0] > 0 and spans[link[0] - 1].text.endswith("#")
            spans[link[0] :] = _shown_link(spans[link[0] :], link[1], keep_label=numbered)
            link, text = (0, ""), ""
        elif token.nesting > 0:
            # Stars in a path or a formula, and the underscores of __init__, were never meant as emphasis.
            meant = token.markup != "__" and (not spans or spans[-1].text[-1:] in ' (["')
            closers.append(text := "" if meant else token.markup)
        elif token.nesting < 0:
            text = closers.pop()
        elif token.type == "image":
            text = "(image)"
        elif token.type == "html_inline":
            tag = _TAG.match(text)
            in_code = not tag[1] if tag and tag[2] in _CODE_TAGS else in_code
            text = _tag_text(text, tag[2] if tag else "")
        if text:
            spans.append(Span("code" if in_code or token.type == "code_inline" else "text", text))
    return spans


def _shown_link(label: list[Span], href: str, *, keep_label: bool) -> list[Span]:
    if not href.lower().startswith(("http://", "https://")):
        return [*label, Span("text", " (link in the comment)" if href else "")]
    if not keep_label and _SAYS_NO_MORE.fullmatch("".join(span.text for span in label)):
        return [Span("url", href)]
    return [*label, Span("text", " ("), Span("url", href), Span("text", ")")]


def _tag_text(source: str, name: str) -> str:
    if source.startswith("<!--") or name in _CODE_TAGS or name in _INLINE_TAGS:
        return ""
    if name in _STRUCK_TAGS:
        return "~~"
    # An unknown tag is nearly always code that its author forgot to mark, as in Vec<Foo>.
    return " " if name in _BLOCK_TAGS else "(image)" if name == "img" else source


def _with_urls(text: str) -> Iterator[Span]:
    position = 0
    for found in URL.finditer(text):
        url = found[0].rstrip(".,;:!?'*~)]")
        tail = found[0][len(url) :]
        url += ")" * min(url.count("(") - url.count(")"), len(tail) - len(tail.lstrip(")")))
        yield Span("text", text[position : found.start()])
        yield Span("url", url)
        position = found.start() + len(url)
    yield Span("text", text[position:])
