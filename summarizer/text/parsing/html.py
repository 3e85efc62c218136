"""Find the blocks of an HTML body. A DOM forgets offsets, so the tags are scanned in place."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from summarizer.entities import unescape

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("del", "s", "strike", "script", "style")
_BREAKS = "blockquote|br|d[dlt]|details|div|hr|li|[ou]l|p|pre|summary|table|tbody|t[dhr]|thead"
_BOUNDARY = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<closes>/?)(?P<name>{'|'.join((_BREAKS, *_HEADINGS, *_UNSEEN))})(?:[\s/][^<>]*+)?>",
    re.I | re.S,
)
_TAG = re.compile(r"</?[a-z][^<>]*+>", re.I)
_CODE_TAG = re.compile(r"</?code\b[^<>]*+>", re.I)
_CODE_LINE = re.compile(r"^(?:<code\b[^<>\n]*+>)?(?P<line>.*)", re.I | re.M)
_OPAQUE = re.compile(rf"<code>[^<>]{{1,300}}</code>|{_TAG.pattern}|&#?\w{{1,10}};", re.I)
_END_INSIDE_TAGS = re.compile(r"([.?!])((?:</\w{1,10}>|&quot;){1,5})")


class Piece(NamedTuple):
    """A paragraph, or one line of the `fence`th `<pre>`. Its `text` is the body's, with entities resolved in code."""

    start: int
    end: int
    text: str
    role: Literal["blank", "heading", "quote", "prose", "verbatim"]
    fence: int = 0


def pieces(body: str) -> Iterator[Piece]:
    """What the page shows, in order, with a blank piece after each block. Struck-out text is left out."""
    inside: Counter[str] = Counter()
    start = fences = 0
    for tag in [*_BOUNDARY.finditer(body), None]:
        end = tag.start() if tag else len(body)
        if not any(inside[name] for name in _UNSEEN):
            in_code = inside["pre"] and not inside["blockquote"]
            yield from _code(body, start, end, fences) if in_code else _paragraph(body, start, end, inside)
            yield Piece(end, end, "", "blank")
        if tag:
            name, start = (tag["name"] or "").lower(), tag.end()
            inside[name] = max(0, inside[name] + (-1 if tag["closes"] else 1))
            fences += name == "pre"


def _paragraph(body: str, start: int, end: int, inside: Counter[str]) -> Iterator[Piece]:
    raw = body[start:end]
    if readable(raw).strip():
        heading = any(inside[name] for name in _HEADINGS)
        start, text = end - len(raw.lstrip()), raw.strip()
        yield Piece(
            start, start + len(text), text, "quote" if inside["blockquote"] else "heading" if heading else "prose"
        )


def _code(body: str, start: int, end: int, fence: int) -> Iterator[Piece]:
    for found in _CODE_LINE.finditer(body[start:end]):
        line = found["line"].rstrip().removesuffix("</code>").rstrip()
        # A quotation gets a line's indent from the body, but cannot tell it from the tags before the first line.
        indent = len(line) - len(line.lstrip()) if found.start() else 0
        if line.strip():
            at = start + found.start("line")
            yield Piece(at + indent, at + len(line), unescape(line).strip(), "verbatim", fence)


def readable(fragment: str) -> str:
    """The text that a fragment shows, with inline code in backticks."""
    return unescape(_TAG.sub("", _CODE_TAG.sub("`", fragment)))


def masked(body: str) -> str:
    """The body with letters for its markup, so that a sentence ends after its closing tags and never inside a tag."""
    body = _END_INSIDE_TAGS.sub(lambda end: end[0] if end[2].startswith("</code") else end[2] + end[1], body)
    return _OPAQUE.sub(lambda markup: "Xx"[markup[0][1] == "/"] + "x" * (len(markup[0]) - 1), body)
