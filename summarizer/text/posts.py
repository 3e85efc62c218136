"""A thread as every method reads it: parsed posts, less those that say nothing."""

import re
from dataclasses import dataclass
from functools import lru_cache

from summarizer.text.parsing.units import Unit, parse
from summarizer.thread import Comment, Thread

WORD = re.compile(r"\w+")
# A vote or a nudge is made of these words alone. Leaving it out keeps a new "+1" from moving any score.
_CHATTER = frozenset(
    "1 100 1000 me too same here also bump ping subscribe subscribing following any update updates news on this "  # noqa: SIM905
    "please thanks thank you thx thumbsup plus one".split()
)

# A thread is read again at each new comment. Only short comments are remembered, which bounds the memory.
_SHORT = 4000
_parse_short = lru_cache(maxsize=4096)(parse)


@dataclass(frozen=True, slots=True)
class Post:
    """A comment with its units, and the text that it quotes from others."""

    comment: Comment
    units: tuple[Unit, ...]
    quotes: tuple[str, ...]


def read_posts(thread: Thread) -> list[Post]:
    """Parse the comments that say something. The description is kept even if it is empty."""
    posts = []
    for comment in thread.comments:
        parsed = (_parse_short if len(comment.body) < _SHORT else parse)(comment.body, thread.markup)
        if comment.number == 0 or not all(map(_is_chatter, parsed.units)):
            posts.append(Post(comment, parsed.units, parsed.quotes))
    return posts


def words_of(text: str) -> list[str]:
    """The words of `text` in lower case."""
    return WORD.findall(text.lower())


def _is_chatter(unit: Unit) -> bool:
    return len(unit.text) < 60 and not unit.text.startswith("-1") and _CHATTER.issuperset(words_of(unit.text))
