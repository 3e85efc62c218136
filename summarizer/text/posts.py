"""A thread as every method reads it: parsed posts, less those that say nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from summarizer.text.parsing.lines import OwnQuotes
from summarizer.text.parsing.machine_text import looks_like_error
from summarizer.text.parsing.units import Parsed, Unit, parse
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


_LOOK_BACK, _LOOKED_AT = 50, 20_000
_STALE = re.compile(
    r"\b(?:(?:marked|labell?ed|considered|flagged|marking \w+ \w+) (?:as )?[`*]*(?:stale|inactive|dormant)"
    r"|(?:issue|PR) is (?:now )?stale"
    r"|(?:automatically|auto-?) ?(?:clos|lock)\w+|(?:will be|was|has been) (?:closed|locked"
    r"|archived) (?:\w+ ){0,4}(?:in \d+ days|inactiv|no (?:further |recent )?activity)"
    r"|(?:due to|because of|after|days of) (?:\w+ ){0,4}(?:inactivity|(?:lack of|no) activity)"
    r"|has not had (?:any )?(?:recent )?activity"
    r"|no activity (?:\w+ ){0,3}(?:for|in) (?:the \w+ )?\d+ days|(?:go|went) stale|issues? rot after)",
    re.I,
)
_AUTOMATIC = re.compile(r"automatic|thank you for your contribution|remove (?:the )?\W?stale", re.I)


@dataclass(frozen=True, slots=True)
class Post:
    """A comment with its `units`, which are all of those in `parsed` or those that a reader was given."""

    comment: Comment
    units: tuple[Unit, ...]
    parsed: Parsed

    @property
    def quotes(self) -> tuple[str, ...]:
        """The text that it quotes from others."""
        return self.parsed.quotes


def read_posts(thread: Thread) -> list[Post]:
    """The comments that say something. The description is kept even if it is empty."""
    return [
        post
        for post in parse_thread(thread)
        if post.comment.number == 0 or not (all(map(_is_chatter, post.units)) or _is_stale_notice(post.comment))
    ]


def parse_thread(thread: Thread) -> Iterator[Post]:
    """Every comment. Only the thread around it tells whether a blockquote holds its author's own words."""
    all_quoted = False
    for at, comment in enumerate(thread.comments):
        parsed = _parse(comment, thread, "alerts")
        if parsed.quotes:
            all_quoted = all_quoted or (comment.number == 0 and not parsed.units)
            if not parsed.units and (all_quoted or parsed.imported):
                parsed = _parse(comment, thread, "all")
            elif comment.number == 0:
                parsed = _parse(comment, thread, "unattributed")
            elif _pastes_errors(parsed, thread.comments[:1] + thread.comments[max(0, at - _LOOK_BACK) : at]):
                parsed = _parse(comment, thread, "errors")
        elif comment.number == 0 and not parsed.units:  # It may be a forwarded mail.
            parsed = _parse(comment, thread, "unattributed")
        yield Post(comment, parsed.units, parsed)


def _parse(comment: Comment, thread: Thread, own_quotes: OwnQuotes) -> Parsed:
    return (_parse_short if len(comment.body) < _SHORT else parse)(comment.body, thread.markup, own_quotes)


def _pastes_errors(parsed: Parsed, earlier: Sequence[Comment]) -> bool:
    """Whether it quotes error messages, and not from the comments before it."""
    errors = [quote[:30] for quote in parsed.quotes[:5] if looks_like_error(quote[:200])]
    return bool(errors) and all(each.body.find(error, 0, _LOOKED_AT) < 0 for error in errors for each in earlier)


def _is_stale_notice(comment: Comment) -> bool:
    """Stale bots also post under a person's token, and then say that they are automatic."""
    text = comment.body[:1000]
    return bool(
        (comment.bot or (len(text) < 600 and _AUTOMATIC.search(text) and text[:5] == "This ")) and _STALE.search(text)
    )


def words_of(text: str) -> list[str]:
    """The words of `text` in lower case."""
    return WORD.findall(text.lower())


def _is_chatter(unit: Unit) -> bool:
    return len(unit.text) < 60 and not unit.text.startswith("-1") and _CHATTER.issuperset(words_of(unit.text))
