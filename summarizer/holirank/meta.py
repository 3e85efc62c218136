"""The meta-information that each unit carries (section II-B)."""

import re
from typing import NamedTuple

from Stemmer import Stemmer

from summarizer.entities import unescape
from summarizer.holirank.islands import names_in
from summarizer.holirank.names import Names
from summarizer.text.parsing.html import readable
from summarizer.text.parsing.units import Unit
from summarizer.text.quoting import MAX_ITEM_CHARS
from summarizer.thread import Markup

_WORD = re.compile(r"[^\W\d]\w+")


class Meta(NamedTuple):
    terms: list[str]
    """The natural language: the stem of each word, in code as in prose."""
    names: Names


def meta_of(unit: Unit, markup: Markup) -> Meta:
    """Describe as much of a unit as could be quoted, which also bounds the parser's time."""
    text = unit.text[:MAX_ITEM_CHARS]
    if markup == "html":
        text = readable(text) if unit.kind == "text" else unescape(text)
    return Meta(Stemmer("porter", 0).stemWords(_WORD.findall(text.lower())), names_in(text, unit.kind))
