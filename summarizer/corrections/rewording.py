"""Find what has become of quoted words that their author has since changed."""

import re
from collections.abc import Iterator, Sequence

from summarizer.corrections.matching import blanked
from summarizer.summary import Words
from summarizer.text.posts import Post, parse_thread
from summarizer.thread import Comment, Thread

_WORD = re.compile(r"[^\W_]+")


def most_like(quotation: str, comments: Sequence[Comment], thread: Thread) -> list[Words]:
    """The stretches of these comments that hold the most of the quotation's words, if that is half or more."""
    said = [word.casefold() for word in _WORD.findall(blanked(quotation))]
    wanted, numbers = set(said), {each.number for each in comments}
    posts = (post for post in parse_thread(thread) if post.comment.number in numbers)
    found = [each for post in posts for each in _stretches(post, wanted, 2 * len(said))]
    best = max((shared for shared, _ in found), default=0)
    return [words for shared, words in found if shared == best and 2 * shared >= len(wanted)]


def _stretches(post: Post, wanted: set[str], length: int) -> Iterator[tuple[int, Words]]:
    """From each wanted word on: how many different ones the next `length` words hold, and where those stand."""
    text = blanked(post.comment.body)
    words = [word for unit in post.units for word in _WORD.finditer(text, unit.start, unit.end)]
    for at, first in enumerate(words):
        if first[0].casefold() in wanted:
            ends = {word[0].casefold(): word.end() for word in reversed(words[at : at + length])}
            shared = wanted.intersection(ends)
            yield len(shared), Words(post.comment.number, first.start(), max(ends[each] for each in shared))
