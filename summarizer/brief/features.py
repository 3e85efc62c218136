"""What the network is told besides the words: who speaks, where, and in what form."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from math import log1p

from summarizer.discussion import Post
from summarizer.parsing.units import Unit
from summarizer.thread import Thread

POST_FEATURES = 26
UNIT_FEATURES = 30

_FIXED = re.compile(r"fixed|fix (?:released|committed)|completed", re.I)
_HEADINGS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"repro|steps|\bstr\b|test case",
        r"expect|should",
        r"actual|problem|descri|summary|impact|what happen|bug",
        r"version|system|environment|terminal|platform|install|config|log",
        r"solution|propos|fix|workaround|cause",
    )
]
_REFERENCE = re.compile(r"#\d|https?://|\b[0-9a-f]{7,40}\b|\d{5}")


def is_fixed(thread: Thread) -> bool:
    """Whether the tracker says that the report was closed with a fix."""
    return thread.state == "closed" and bool(_FIXED.fullmatch(thread.resolution or ""))


def hours_apart(earlier: datetime, later: datetime) -> float:
    """A time span on a scale from 0 to about 2."""
    return log1p(max(0.0, (later - earlier).total_seconds()) / 3600) / 5


def post_features(thread: Thread, posts: Sequence[Post]) -> list[list[float]]:
    """`POST_FEATURES` numbers for each post."""
    counts = Counter(post.comment.author for post in posts)
    last_of = {post.comment.author: at for at, post in enumerate(posts)}
    first_of = {post.comment.author: at for at, post in reversed(list(enumerate(posts)))}
    closed, fixed, end = thread.state == "closed", is_fixed(thread), len(posts) - 1
    rows: list[list[float]] = []
    for at, post in enumerate(posts):
        comment, before, after = post.comment, posts[max(0, at - 1)].comment, posts[min(end, at + 1)].comment
        # Reactions count in coarse steps, so that one more seldom changes the summary.
        praise = sum(comment.reactions.get(name, 0) for name in ("+1", "heart", "hooray", "rocket"))
        blame = sum(comment.reactions.get(name, 0) for name in ("-1", "confused"))
        rows.append(
            [
                *(at == 0, at == end, at / max(1, end), log1p(min(at, 100)) / 3, log1p(min(end - at, 100)) / 3),
                *(comment.author == posts[0].comment.author, comment.role == "maintainer", comment.role is not None),
                *(comment.bot, counts[comment.author] / len(posts), first_of[comment.author] == at),
                *(last_of[comment.author] == at, at > 0 and before.author == comment.author),
                *(hours_apart(before.created, comment.created), hours_apart(comment.created, after.created)),
                *(hours_apart(comment.created, posts[-1].comment.created), log1p(len(post.units)) / 2),
                *(bool(post.quotes), praise >= 1, praise >= 4, praise >= 12, blame > praise),
                *(closed, fixed, closed and not fixed and bool(thread.resolution), thread.markup == "plain"),
            ]
        )
    return rows


def unit_features(post: Post, at: int, *, title: float, centrality: float, repeated: bool) -> list[float]:
    """`UNIT_FEATURES` numbers for one unit of a post, given how its words relate to the rest of the thread."""
    unit, last = post.units[at], len(post.units) - 1
    before: Unit | None = post.units[at - 1] if at else None
    after: Unit | None = post.units[at + 1] if at < last else None
    text = unit.text[:1000]
    return [
        *(unit.kind == "code", unit.kind == "xml", unit.kind == "log", log1p(len(text.split())) / 3),
        *(at == 0, at == last, log1p(at) / 2, log1p(last - at) / 2),
        *(before is None or before.block != unit.block, after is None or after.block != unit.block),
        *(unit.step is not None, unit.step == 1, unit.quote is not None),
        unit.quote != (before.quote if before else None),
        *(text.endswith(":"), text.endswith("?"), text.endswith("."), text[0].isupper(), "`" in text),
        *(bool(_REFERENCE.search(text)), before is not None and before.heading != unit.heading),
        *_heading_features(unit.heading),
        *(title, centrality, repeated),
    ]


@lru_cache(maxsize=256)
def _heading_features(heading: str) -> tuple[bool, ...]:
    return bool(heading), *(bool(pattern.search(heading)) for pattern in _HEADINGS)
