"""Which comments a command names, by link or by number. Pure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bot.commands.permissions import Ask, id_of, origin_of
from bot.render.marker import Number, numbers_in
from bot.render.quoted import as_typed
from bot.render.readback import entries_of, printed_numbers
from bot.store.record import digest
from connectors.base import OwnComment
from summarizer.corrections.matching import places
from summarizer.thread import Comment

_URL = re.compile(r"[a-z]+://[^\s<>()\[\]]*[\w]", re.IGNORECASE)
_LAST_NUMBER = re.compile(r"[0-9]{1,20}$")
_NUMBER = re.compile(r"#?c?([0-9]{1,20})[.,;]?", re.IGNORECASE)


@dataclass
class Names:
    """Where the tracker shows no numbers, one means what the summary printed when the command was written.

    Positions shift when a comment is deleted, and the ids in links when an issue is transferred. So each such meaning
    is kept, in the database and in the summary.
    """

    comments: Sequence[Comment]
    shows_numbers: bool
    summary: OwnComment | None
    remembered: Sequence[Number] = ()
    used: list[Number] = field(default_factory=list)
    """The meanings that the thread's commands need."""

    def __post_init__(self) -> None:
        self._by_id = {id_of(each): each for each in self.comments}
        self._known = (*self.remembered, *(numbers_in(self.summary.body) if self.summary else ()))

    def of(self, words: Iterable[str], ask: Ask) -> list[Comment | None]:
        """The comment that each of the leading words names, or None for one that names nothing."""
        found: list[Comment | None] = []
        for word in words:
            if link := _URL.search(word):
                comment = next((each for each in self.comments if _same_link(link[0], each.url)), None)
                last = _LAST_NUMBER.search(link[0])
                found.append(self._kept(int(last[0]), ask, comment) if last and not self.shows_numbers else comment)
            elif number := _NUMBER.fullmatch("0" if word.lower() == "description" else word):
                found.append(self._kept(int(number[1]), ask, self._numbered(int(number[1]), ask)))
            elif word.lower() not in ("comment", "comments", "and", "the"):
                break
        return found

    def _numbered(self, number: int, ask: Ask) -> Comment | None:
        if self.shows_numbers or number == 0:
            return next((each for each in self.comments if each.number == number), None)
        # A summary that was written after the command may print that number for another comment.
        if self.summary and (self.summary.edited or self.summary.created) <= ask.at:
            printed = printed_numbers(self.summary.body, self.comments).get(number)
            if printed := printed or self._transferred(number, self.summary.body):
                return printed
        # A number that was dropped is no longer printed, and must still serve to take that back.
        return next((self._by_id.get(_id(meant)) for _, old, meant in reversed(self.used) if old == number), None)

    def _transferred(self, number: int, summary: str) -> Comment | None:
        """Until the summary is written again, its links hold the old ids, and only a line's words tell its comment."""
        for entry in entries_of(summary):
            if entry.source.startswith(f"{number}](") and f"({self.comments[0].url}#" not in entry.source:
                return next((each for each in self.comments if any(places(as_typed(entry.quotation), each))), None)
        return None

    def _kept(self, number: int, ask: Ask, fresh: Comment | None) -> Comment | None:
        """What the number has meant in this command before. If it is new there, that is `fresh` from now on."""
        if (command := self._by_id.get(ask.comment)) is None:
            return fresh
        meant = _tag(fresh) if fresh and not self.shows_numbers else None
        for by, old, then in self._known:
            moved = old == number and _id(by) not in self._by_id and self._namesake(by) is command
            if moved or (old == number and _id(by) == ask.comment):
                fresh = self._namesake(then) if moved else self._by_id.get(_id(then))
                meant = _tag(fresh) if fresh else then
                break
        if meant and (_tag(command), number, meant) not in self.used:
            self.used.append((_tag(command), number, meant))
        return fresh

    def _namesake(self, tag: str) -> Comment | None:
        """The comment that had this tag before a transfer. Its text tells apart two that were written at once."""
        _, origin, text = tag.rsplit(".", 2)
        found = [each for each in self.comments if origin_of(each) == origin]
        return next((each for each in found if len(found) == 1 or digest(each.body).startswith(text)), None)


def _tag(comment: Comment) -> str:
    """A comment's id, and digests of what it keeps when it gets a new one."""
    return f"{id_of(comment)}.{origin_of(comment)}.{digest(comment.body)[:4]}"


def _id(tag: str) -> str:
    return tag.rsplit(".", 2)[0]


def _same_link(typed: str, url: str) -> bool:
    """A comment has many addresses, but each ends in the report's number and then its own."""
    numbers = re.findall(r"[0-9]+", url.partition("://")[2].partition("/")[2])[-2:]
    return typed == url or (len(numbers) == 2 and re.findall(r"[0-9]+", typed)[-2:] == numbers)
