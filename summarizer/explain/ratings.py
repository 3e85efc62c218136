"""What a method made of each unit, and what the replies hold of it.

A unit is named by its position in `units_of(posts)`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from summarizer.believability import Opinion
from summarizer.extracts import ranked
from summarizer.summary import Judgment, Rating, Request
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post
from summarizer.text.quoting import clip, sentence
from summarizer.thread import Comment
from summarizer.trust.failure import reports_failure
from summarizer.trust.rules import may_quote

_REPLY_WORDS, _MARK_WORDS = 24, 70
_TERSE = 4
_TURN = re.compile(r"\W*(?:but|however|(?:al)?though|unfortunately|sadly|except|yet)\b", re.IGNORECASE)


def judgment(
    reply: Comment, units: Sequence[Unit], opinion: float, request: Request, *, marked: bool = False
) -> Judgment:
    """The opinion that `reply` gives in the first of `units`. The others follow it in the reply."""
    said = _verdict(reply, units, opinion) if reply.number not in request.dropped else None
    words = _MARK_WORDS if marked else _REPLY_WORDS
    text = clip(said, words) if said and may_quote(said, reply, request.thread) else None
    return Judgment(comment=reply.number, opinion=round(opinion, 2), marked=marked, text=text)


def _verdict(reply: Comment, units: Sequence[Unit], opinion: float) -> str | None:
    """The first sentence, and those after it that finish it, turn it round, or tell of the failure."""
    said, last = sentence(reply.body, units[0]), 0
    following = list(takewhile(lambda unit: unit.kind == "text" and unit.quote == units[0].quote, units))
    for at, unit in enumerate(following[1:], 1):
        so_far = " ".join(one.text for one in following[: last + 1])
        fails = opinion < 0 and reports_failure(unit.text) and not reports_failure(so_far)
        if fails or (at == last + 1 and (len(so_far.split()) <= _TERSE or _TURN.match(unit.text))):
            last = at
    for unit in following[1 : last + 1]:
        more = sentence(reply.body, unit)
        said = f"{said} {more}" if said and more else said
    return said


def judgments_of(opinions: Iterable[Opinion], posts: Sequence[Post], request: Request) -> dict[int, list[Judgment]]:
    """For each unit that other units judge, their opinions. None of them is marked."""
    units = _with_comments(posts)
    judged: dict[int, list[Judgment]] = {}
    for given in opinions:
        reply, unit = units[given.judge]
        judged.setdefault(given.judged, []).append(judgment(reply, [unit], given.opinion, request))
    return judged


def rate(
    posts: Sequence[Post],
    importance: Sequence[float],
    believability: Sequence[float] | None = None,
    judgments: Mapping[int, Iterable[Judgment]] | None = None,
) -> tuple[Rating, ...]:
    """A record of each unit, in thread order."""
    ranks = {unit: rank for rank, unit in enumerate(ranked(importance), 1)}
    return tuple(
        Rating(
            comment=comment.number,
            start=unit.start,
            end=unit.end,
            rank=ranks[at],
            importance=round(importance[at], 4),
            believability=1.0 if believability is None else round(believability[at], 2),
            judgments=firmest((judgments or {}).get(at, ())),
        )
        for at, (comment, unit) in enumerate(_with_comments(posts))
    )


def firmest(judgments: Iterable[Judgment]) -> tuple[Judgment, ...]:
    """One judgment for each reply: marked ones first, then the others, each from the firmest down."""
    kept: dict[int, Judgment] = {}
    for one in sorted(judgments, key=lambda one: (not one.marked, -abs(one.opinion), one.comment)):
        kept.setdefault(one.comment, one)
    return tuple(kept.values())


def _with_comments(posts: Sequence[Post]) -> list[tuple[Comment, Unit]]:
    return [(post.comment, unit) for post in posts for unit in post.units]
