"""Adds the explanation to a finished summary, so that asking for one can never change the lines.

A unit is named by its position in `units_of(posts)`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from summarizer.believability import Opinion
from summarizer.discussion import Post
from summarizer.explanation import Judgment, Rating, Reason
from summarizer.extracts import Extract, ranked
from summarizer.parsing.units import Unit
from summarizer.quoting import clip, quote
from summarizer.summary import CUT, Item, Request, Summary
from summarizer.thread import Comment

_REPLY_WORDS = 24


class Grounds(NamedTuple):
    """A method's own account of one line."""

    why: str
    scores: Mapping[str, float]
    judgments: tuple[Judgment, ...]


def judgment(reply: Comment, unit: Unit, opinion: float, request: Request, *, marked: bool = False) -> Judgment:
    """The opinion that `reply` gives in `unit`."""
    said = quote(reply.body, [unit]) if unit.kind == "text" and reply.number not in request.dropped else None
    text = clip(said.text, _REPLY_WORDS) if said else None
    return Judgment(comment=reply.number, opinion=round(opinion, 2), marked=marked, text=text)


def judgments_of(opinions: Iterable[Opinion], posts: Sequence[Post], request: Request) -> dict[int, list[Judgment]]:
    """For each unit that other units judge, their opinions. None of them is marked."""
    units = _sources(posts)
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
        for at, (comment, unit) in enumerate(_sources(posts))
    )


def firmest(judgments: Iterable[Judgment]) -> tuple[Judgment, ...]:
    """One judgment for each reply: marked ones first, then the others, each from the firmest down."""
    kept: dict[int, Judgment] = {}
    for one in sorted(judgments, key=lambda one: (not one.marked, -abs(one.opinion), one.comment)):
        kept.setdefault(one.comment, one)
    return tuple(kept.values())


def explained(
    summary: Summary,
    request: Request,
    units: tuple[Rating, ...],
    grounds: Callable[[Item, list[int]], Grounds],
    known: Mapping[tuple[int, str], list[int]] | None = None,
) -> Summary:
    """The summary with `units`, and with a reason for each line. `grounds` gets a line and the units that it quotes.

    Those are searched for in its comment, unless they are `known` by the comment's number and the line's text.
    """
    comments = {comment.number: comment for comment in request.thread.comments}

    def with_reason(item: Item) -> Item:
        quoted = (known or {}).get((item.comment, item.text)) or _quoted(item.text, comments[item.comment], units)
        best = min((units[at] for at in quoted), key=lambda unit: unit.rank)
        why, own, judgments = grounds(item, quoted)
        scores = {"importance": best.importance, "believability": item.believability}
        reason = Reason(
            why=f"Its comment is pinned. {why}" if item.comment in request.pinned else why,
            units=tuple(quoted),
            rank=best.rank,
            scores=scores | {name: round(score, 2) for name, score in own.items()},
            judgments=judgments,
        )
        return item.model_copy(update={"reason": reason})

    return summary.model_copy(update={"items": tuple(map(with_reason, summary.items)), "units": units})


def explained_extract(
    summary: Summary, request: Request, posts: Sequence[Post], units: tuple[Rating, ...], why: str
) -> Summary:
    """Explain a summary that `Extract` made. `why` says what the method looks for in a unit."""
    ranking = sorted(range(len(units)), key=lambda at: units[at].rank)
    required = Extract(request, posts).choose(ranking, ())
    # A percentage sets no limit on lines, so a search for each would take quadratic time.
    sources, cited = _sources(posts), {item.comment for item in summary.items}
    known = {
        (comment.number, said.text): [at]
        for at in reversed(ranking)
        for comment, unit in [sources[at]]
        if comment.number in cited and (said := quote(comment.body, [unit]))
    }

    def grounds(item: Item, quoted: list[int]) -> Grounds:
        side = "report" if item.section == "problem" else "replies"
        always = quoted[0] in required and item.comment not in request.pinned
        said = f"A summary always quotes the {side}, and this is the best unit there that fits." if always else why
        return Grounds(said, {}, units[quoted[0]].judgments)

    return explained(summary, request, units, grounds, known)


def _sources(posts: Sequence[Post]) -> list[tuple[Comment, Unit]]:
    return [(post.comment, unit) for post in posts for unit in post.units]


def _quoted(text: str, comment: Comment, units: Sequence[Rating]) -> list[int]:
    """The units behind a line, which is its comment's own characters but for white space and cuts."""
    first, stop = (side(units, comment.number, key=lambda unit: unit.comment) for side in (bisect_left, bisect_right))

    def fit(found: re.Match[str]) -> tuple[tuple[bool, int, int], range]:
        start = bisect_right(units, found.start(), first, stop, key=lambda unit: unit.end)
        span = range(start, bisect_left(units, found.end(), start, stop, key=lambda unit: unit.start))
        if not span:
            return (True, 0, 0), span
        # The same words may also stand inside a longer sentence, or twice.
        slack = max(0, found.start() - units[start].start) + max(0, units[span[-1]].end - found.end())
        return (False, slack, units[start].rank), span

    quoted: set[int] = set()
    for words in filter(None, (piece.split() for piece in text.split(CUT))):
        fits = map(fit, re.finditer(r"\s+".join(map(re.escape, words)), comment.body))
        quoted.update(min(fits, key=lambda pair: pair[0], default=(None, ()))[1])
    # A line may be nothing but cut marks that the comment itself holds.
    return sorted(quoted) or [at for at in range(first, stop) if CUT in comment.body[units[at].start : units[at].end]]
