"""Finds the passages behind a posted summary's lines, by writing likely ones again and comparing. Pure."""

import re
from collections.abc import Collection, Iterator
from itertools import product

from bot.render.comment import written
from bot.render.lines import PLACES, lines_of
from bot.render.readback import Entry, entries_of, entry_of, named, says_no_fix
from connectors.base import Dialect
from summarizer.brief.replies import words_in
from summarizer.summary import Item, Reply, Standing, StandingLine, Summary
from summarizer.text.discussion import Discussion
from summarizer.text.parsing.units import Unit
from summarizer.text.passages import Passages
from summarizer.text.posts import Post, read_posts
from summarizer.thread import Thread

_WORD = re.compile(r"[^\W_]+")
_MOST_ENDS = 16


def standing_of(
    body: str, thread: Thread, dialect: Dialect, news: frozenset[int], pinned: Collection[str] = ()
) -> Standing:
    """`news` are the comments written or edited since. A line that can no longer be quoted so leaves a vacancy.

    `pinned` are the quotations that maintainers chose, which are not the method's to keep or replace.
    """
    finder, entries = _Finder(thread, dialect), [each for each in entries_of(body) if each.quotation not in pinned]
    found = [finder.line(entry) for entry in entries]
    return Standing(
        tuple(filter(None, found)),
        frozenset(entry.section for entry, line in zip(entries, found, strict=True) if line is None),
        news,
        next((topic for entry in entries if (topic := PLACES[entry.heading].topic)), None),
        says_no_fix(body),
    )


class _Finder:
    def __init__(self, thread: Thread, dialect: Dialect) -> None:
        self._thread, self._dialect = thread, dialect
        self._posts = {post.comment.number: post for post in read_posts(thread)}

    def line(self, entry: Entry) -> StandingLine | None:
        for post in self._cited(entry.source):
            for run, passage in self._passages(post, entry.quotation):
                place, number = PLACES[entry.heading], post.comment.number
                item = Item(section=entry.section, certainty=place.certainty, comment=number, **passage)
                if self._entry(item, entry).quotation == entry.quotation:
                    marked = self._marked(item, entry)
                    return StandingLine(marked, run[0].start, run[-1].end) if marked else None
        return None

    def _marked(self, item: Item, entry: Entry) -> Item | None:
        """None if a mark's words are gone, since the line's place may have hung on them."""
        for mark in entry.marks:
            key, numbers = ("confirmation", "confirmed_by") if mark.confirms else ("reply", "disputed_by")
            tried = (item.model_copy(update={key: reply}) for reply in self._replies(mark.source, mark.words))
            same = (one for one in tried if mark.words in (each.words for each in self._entry(one, entry).marks))
            if (found := next(same, None)) is None:
                return None
            item = found.model_copy(update={numbers: tuple(sorted(named(mark.citations, self._thread.comments)))})
        return item

    def _replies(self, citation: str, shown: str) -> Iterator[Reply]:
        for post in self._cited(citation):
            units = (post.units[at] for at in _likely(post, shown))
            yield from filter(None, (words_in(post.comment, unit, self._thread) for unit in units))

    def _cited(self, citation: str) -> list[Post]:
        return [self._posts[number] for number in named(citation, self._thread.comments) if number in self._posts]

    def _passages(self, post: Post, shown: str) -> Iterator[tuple[tuple[Unit, ...], dict[str, object]]]:
        passages, ends = Passages(Discussion(self._thread, [post])), _likely(post, shown)
        for first, last in product(ends, reversed(ends)):
            if first <= last and (passage := passages.of(range(first, last + 1), widen=False)):
                yield post.units[passage.units.start : passage.units.stop], passage.quotation._asdict()

    def _entry(self, item: Item, like: Entry) -> Entry:
        lines = lines_of(Summary(id="", items=(item,)), self._thread, self._dialect.cite)
        return entry_of(like.heading, "".join(written(line, self._thread, self._dialect) for line in lines))


def _likely(post: Post, shown: str) -> list[int]:
    """The units that share the most with the text shown. A snippet may be part of a line with no word of it shown."""
    words = set(_WORD.findall(shown))

    def share(at: int) -> float:
        own = _WORD.findall(post.units[at].text[:1000])
        return sum(word in words for word in own) / (len(own) + 1)

    shares = {at: found for at in range(len(post.units)) if (found := share(at)) > 0.3}
    best = sorted(shares, key=lambda at: -shares[at])[:_MOST_ENDS]
    beside = (at + step for at in best for step in (-1, 1)) if best else range(min(len(post.units), _MOST_ENDS))
    return sorted({*best, *(at for at in beside if 0 <= at < len(post.units) and post.units[at].kind != "text")})
