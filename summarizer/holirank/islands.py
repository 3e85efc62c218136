"""Find the code in a unit, be it a snippet, a trace or a few names inside a sentence (sections II-A and II-B)."""

import re
from collections.abc import Iterator

from summarizer.holirank.names import Names
from summarizer.holirank.snippets import parse_snippet
from summarizer.holirank.traces import read_frames
from summarizer.summary import Kind

_URL = re.compile(r"https?://[^\s\"'`<>)]+")
_QUALIFIED = re.compile(r"(?<![\w.])(?:[a-z][a-z\d_]*\.){2,}([A-Z]\w*[a-z]\w*)")
_SPAN = re.compile(r"`([^`]+)`")
_NAME = re.compile(r"[A-Za-z_]\w*+")
_DOTTED = re.compile(rf"{_NAME.pattern}(?:[.#]{_NAME.pattern})*")
_LINK = rf"{_NAME.pattern}(?:<[\w ,.?<>]{{0,60}}>)?(?:\((?!e?s\))(?:[^()]|\([^()]*+\))*+\))?"
_CHAIN = re.compile(rf"(?<![\w@/\\-])(?:new (?=[A-Z]))?{_LINK}(?:(?:\.|::|->){_LINK})*(?: ?= ?[^=;]{{1,80}};)?")
# In a sentence a capital alone makes no class, or every first word would be one.
_SPELT_AS_CODE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]")
_PRIMITIVES = frozenset({"boolean", "byte", "char", "double", "float", "int", "long", "short"})


def names_in(text: str, kind: Kind) -> Names:
    """The types, variables and invocations in a unit. Code that matches no construct is read as text."""
    framed, text = read_frames(text)
    text = _URL.sub("", text)
    # A qualified type counts under its simple name too, which is how the next writer will call it.
    qualified = Names(frozenset(name for found in _QUALIFIED.finditer(text) for name in found.group(0, 1)))
    text = _QUALIFIED.sub(r"\1", text)
    parsed = parse_snippet(text) if kind == "code" else None
    names = Names.union([framed, qualified, *([parsed] if parsed else _in_prose(text))])
    return Names(names.types) if kind == "xml" else names


def _in_prose(text: str) -> Iterator[Names]:
    for span in _SPAN.findall(text):
        if span in _PRIMITIVES:
            yield Names(frozenset({span}))
        elif _DOTTED.fullmatch(span):
            yield Names.by_convention(_NAME.findall(span))
        else:
            yield parse_snippet(span) or Names.union(_unmarked(span))
    yield from _unmarked(_SPAN.sub(" ", text))


def _unmarked(text: str) -> Iterator[Names]:
    for chain in _CHAIN.findall(text):
        if parsed := parse_snippet(chain):
            yield parsed
        elif _SPELT_AS_CODE.search(chain):
            yield Names.by_convention(filter(_SPELT_AS_CODE.search, _NAME.findall(chain)))
