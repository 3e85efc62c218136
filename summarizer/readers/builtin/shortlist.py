"""The cheap first pass: which units the encoder reads, and in what words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from tokenizers import CompiledTokenizer

from summarizer.readers.builtin.encoder import Tokens
from summarizer.text.parsing.html import readable
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post
from summarizer.thread import Thread

_DESCRIPTION_UNITS = 40
_REPLY_UNITS = 21
_TOKENS = {"text": 44, "code": 20, "xml": 8, "log": 16}
_START = 101  # BERT's [CLS]

_URL_KINDS = (
    ("comment", re.compile(r"#issuecomment|#c\d|/comments/")),
    ("patch", re.compile(r"/pull/|review|phabricator|gerrit|merge_requests")),
    ("commit", re.compile(r"commit|/rev/|changeset|revision")),
    ("bug", re.compile(r"/issues/|bug")),
    ("source", re.compile(r"/blob/|/tree/|/source/")),
)
_URL = re.compile(r"\[([^\[\]]{0,200})\]\([^()\s]{1,500}\)|https?://\S+")
# Names, hashes and paths cost many tokens and tell the encoder nothing. Word overlap is measured without it.
_SHORTER = (
    (re.compile(r"(?<!\w)@[\w-]+"), "@"),
    (re.compile(r"\b(?=[a-f]*\d)I?[0-9a-f]{7}[0-9a-f-]*\b"), "id"),
    (re.compile(r"(?<![\w.~/-])[\w.~-]*(?:/[\w.-]+){2,}"), "path"),
    (re.compile(r"\d{3,}"), "7"),
    (re.compile(r"(?<=\d\.\d)[\d.]*\d"), ""),
    (re.compile(r"(?<=[A-Za-z])[_.](?=[A-Za-z])|\*\*"), " "),
    (re.compile(r"([^\w\s])[^\w\s]{2,}"), r"\1"),
)


def shortlist(post: Post) -> Post:
    """Keep the ends of long snippets and of long comments, where people say what they mean."""
    units: list[Unit] = []
    for _, members in groupby(post.units, key=lambda unit: unit.block):
        block = list(members)
        units += block if block[0].kind == "text" else _ends(block, 2 if block[0].kind == "log" else 3)
    limit = _REPLY_UNITS if post.comment.number else _DESCRIPTION_UNITS
    return replace(post, units=tuple(_ends(units, limit)))


def _ends(units: list[Unit], limit: int) -> list[Unit]:
    tail = max(1, limit // 3)
    return units if len(units) <= limit else units[: limit - tail] + units[-tail:]


def tokenize(units: Sequence[Unit], thread: Thread, tokenizer: CompiledTokenizer) -> list[Tokens]:
    """The opening tokens of each unit, and then of the title."""
    limits = [*(_TOKENS[unit.kind] for unit in units), _TOKENS["text"]]
    texts = [
        text[: 12 * most] for text, most in zip([*(unit.text for unit in units), thread.title], limits, strict=True)
    ]
    texts = [_gist(readable(text) if thread.markup == "html" else text) for text in texts]
    encoded = tokenizer.encode_batch(texts, add_special_tokens=False, encode_special_tokens=True, padding=None)
    return [(_START, *map(int, one.ids[: most - 1])) for most, one in zip(limits, encoded, strict=True)]


@lru_cache(maxsize=8192)
def _gist(text: str) -> str:
    text = _URL.sub(_name_of_link, text.encode(errors="replace").decode())
    for pattern, short in _SHORTER:
        text = pattern.sub(short, text)
    return " ".join(text.split())


def _name_of_link(link: re.Match[str]) -> str:
    label = link[1] if link[1] and "://" not in link[1] else ""
    return f"{label} {next((name for name, sign in _URL_KINDS if sign.search(link[0])), '')} link "
