"""Undoes the simple ways of writing a word so that a reader sees it and a rule does not."""

import re
import unicodedata
from functools import lru_cache

from summarizer.entities import unescape

_COMMENT = re.compile(r"<!--([^<>]*)-->")
_TAG = re.compile(r"</?([a-z][a-z0-9]{0,9})(\s[^<>]*)?/?>")
_TARGET = re.compile(r"""\b(?:href|src) ?= ?["']?([^\s"']+)""")
_TAG_READS_AS = {
    **dict.fromkeys(("a", "b", "del", "em", "i", "img", "ins", "s", "span", "strong", "sub", "sup", "u", "wbr"), ""),
    **dict.fromkeys(("blockquote", "br", "div", "h1", "h2", "h3", "li", "ol", "p", "td", "tr", "ul"), "\n\n"),
    **dict.fromkeys(("code", "kbd", "pre", "tt"), "`"),
}
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,12};?|#[xX][0-9a-fA-F]{1,12};?|[a-zA-Z]{2,30};)")
_UNUSUAL = re.compile(r"[^\n -~]")
# Cyrillic and Greek letters, and signs, that pass for ASCII ones.
_LOOKALIKES = dict(
    zip(
        "авсԁеһніјкморԛѕтуԝхαεικνορτυχıɡ‘’“”‐‑–−⁄∕。",
        "abcdehhijkmopqstywxaeikvoptuxig''\"\"----//.",
        strict=True,
    )
)
_BLANK_LETTERS = "\u115f\u1160\u2800"
# After a name, a backslash before a star or a dot is more likely part of a Windows path.
_MARKDOWN_ESCAPE = re.compile(r"\\(?:(?=[_#()\[\]]|\*[\\\w])|(?<![\w%:]\\)(?=[*<>|~!.-]))")
_SPELLED_OUT = re.compile(r"(?<![\w'./-])[a-z]([ ._-])[a-z](?:\1[a-z](?![\w']))++")
_SPACES = re.compile(r"  +")


def undisguised(text: str) -> str:
    """The text as it reads, in lower case. Tags give way to their link targets, and HTML's code to backticks."""
    text = text.lower()
    if "<" in text:
        # Inside a code span a comment does show, so its words are kept, but out of the way.
        text = _TAG.sub(_untagged, "\n\n".join([_COMMENT.sub("", text), *_COMMENT.findall(text)]))
    text = _ENTITY.sub(lambda entity: unescape(f"&{entity[1]}").lower(), text)
    text = _UNUSUAL.sub(lambda sign: _usual(sign[0]), text)
    if "\\" in text:
        text = _MARKDOWN_ESCAPE.sub("", text)
    return _SPELLED_OUT.sub(lambda letters: letters[0][::2], _SPACES.sub(" ", text))


def _untagged(tag: re.Match[str]) -> str:
    if tag[1] not in _TAG_READS_AS:
        return tag[0]
    target = _TARGET.search(tag[2] or "")
    return f" ({target[1]}) " if target else _TAG_READS_AS[tag[1]]


@lru_cache(maxsize=4096)
def _usual(sign: str) -> str:
    """One character at a time, since normalising a long run of accents takes quadratic time."""
    if sign.isspace():
        return "" if sign == "\r" else " "
    parts = unicodedata.normalize("NFKD", sign).lower()
    seen = (part for part in parts if unicodedata.category(part) not in ("Cc", "Cf", "Mn"))
    return "".join(_LOOKALIKES.get(part, part) for part in seen if part not in _BLANK_LETTERS)
