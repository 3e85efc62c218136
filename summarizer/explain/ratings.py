"""What a method made of each unit, and what the replies hold of it.

A unit is named by its position in `units_of(posts)`.
"""

from collections.abc import Iterable, Mapping, Sequence

from summarizer.believability import Opinion
from summarizer.extracts import ranked
from summarizer.summary import Judgment, Rating, Request
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post
from summarizer.text.quoting import clip, sentence
from summarizer.thread import Comment
from summarizer.trust.rules import may_quote

_REPLY_WORDS = 24


def judgment(reply: Comment, unit: Unit, opinion: float, request: Request, *, marked: bool = False) -> Judgment:
    """The opinion that `reply` gives in `unit`."""
    said = sentence(reply.body, unit) if reply.number not in request.dropped else None
    text = clip(said, _REPLY_WORDS) if said and may_quote(said, reply, request.thread) else None
    return Judgment(comment=reply.number, opinion=round(opinion, 2), marked=marked, text=text)


def judgments_of(opinions: Iterable[Opinion], posts: Sequence[Post], request: Request) -> dict[int, list[Judgment]]:
    """For each unit that other units judge, their opinions. None of them is marked."""
    units = _with_comments(posts)
    judged: dict[int, list[Judgment]] = {}
    for given in opinions:
        judged.setdefault(given.judged, []).append(judgment(*units[given.judge], given.opinion, request))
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
