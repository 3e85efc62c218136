"""What the network is told besides the words: who speaks, where, and in what form."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from math import log1p
from typing import NamedTuple

from summarizer.outcome import last_turn
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post
from summarizer.thread import Thread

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
_TOGETHER = timedelta(minutes=10)
_REFERENCE = re.compile(r"#\d|https?://|\b[0-9a-f]{7,40}\b|\d{5}")


class PostFeatures(NamedTuple):
    is_first: float
    is_last: float
    lateness: float
    posts_before: float
    posts_after: float
    by_reporter: float
    by_maintainer: float
    by_member: float
    by_bot: float
    authors_share: float
    authors_first: float
    authors_last: float
    follows_own: float
    hours_since_previous: float
    hours_to_next: float
    hours_to_end: float
    length: float
    quotes: float
    praised: float
    much_praised: float
    most_praised: float
    blamed: float
    closed: float
    fixed: float
    declined: float
    plain_text: float
    has_roles: float
    by_closer: float
    with_closing: float
    after_closing: float
    hours_to_closing: float
    before_reopening: float


class UnitFeatures(NamedTuple):
    is_code: float
    is_xml: float
    is_log: float
    length: float
    is_first: float
    is_last: float
    units_before: float
    units_after: float
    opens_block: float
    ends_block: float
    in_list: float
    is_first_step: float
    below_quote: float
    first_below_quote: float
    ends_in_colon: float
    is_question: float
    ends_in_stop: float
    capitalized: float
    has_code: float
    has_reference: float
    first_below_heading: float
    below_heading: float
    below_steps: float
    below_expected: float
    below_problem: float
    below_environment: float
    below_solution: float
    near_title: float
    centrality: float
    repeated: float


class PairFeatures(NamedTuple):
    """Of a reply and an earlier post, its target."""

    same_author: float
    by_reporter: float
    to_description: float
    adjacent: float
    one_between: float
    distance: float
    quotes: float
    names: float
    cites: float
    answers_another: float
    answers_author: float
    answered_by_author: float
    targets_last: float
    repliers_first_since: float
    replier_spoke_just_before: float
    repliers_last_is_target: float
    repliers_first: float
    replier_spoke_last: float
    hours: float
    shared: float
    shared_share: float


class SideFeatures(NamedTuple):
    """Of one unit in a pair: what it shares with the other post, and whether a quote or a name marks it."""

    shared: float
    shared_share: float
    marked: float
    marked_share: float


POST_FEATURES, UNIT_FEATURES = PostFeatures._fields, UnitFeatures._fields
PAIR_FEATURES, SIDE_FEATURES = PairFeatures._fields, SideFeatures._fields


def is_fixed(thread: Thread) -> bool:
    """Whether the tracker says that the report was closed with a fix."""
    return thread.state == "closed" and bool(_FIXED.fullmatch(thread.resolution or ""))


def hours_apart(earlier: datetime, later: datetime) -> float:
    """A time span on a scale from 0 to about 2."""
    return log1p(max(0.0, (later - earlier).total_seconds()) / 3600) / 5


def post_features(thread: Thread, posts: Sequence[Post]) -> list[PostFeatures]:
    counts = Counter(post.comment.author for post in posts)
    last_of = {post.comment.author: at for at, post in enumerate(posts)}
    first_of = {post.comment.author: at for at, post in reversed(list(enumerate(posts)))}
    closed, fixed, end = thread.state == "closed", is_fixed(thread), len(posts) - 1
    closing, reopening = last_turn(thread, "closed", "duplicate") if closed else None, last_turn(thread, "reopened")
    has_roles = any(post.comment.role for post in posts)
    rows: list[PostFeatures] = []
    for at, post in enumerate(posts):
        comment, before, after = post.comment, posts[max(0, at - 1)].comment, posts[min(end, at + 1)].comment
        # Reactions count in coarse steps, so that one more seldom changes the summary.
        praise = sum(comment.reactions.get(name, 0) for name in ("+1", "heart", "hooray", "rocket"))
        blame = sum(comment.reactions.get(name, 0) for name in ("-1", "confused"))
        rows.append(
            PostFeatures(
                is_first=at == 0,
                is_last=at == end,
                lateness=at / max(1, end),
                posts_before=log1p(min(at, 100)) / 3,
                posts_after=log1p(min(end - at, 100)) / 3,
                by_reporter=comment.author == posts[0].comment.author,
                by_maintainer=comment.role == "maintainer",
                by_member=comment.role is not None,
                by_bot=comment.bot,
                authors_share=counts[comment.author] / len(posts),
                authors_first=first_of[comment.author] == at,
                authors_last=last_of[comment.author] == at,
                follows_own=at > 0 and before.author == comment.author,
                hours_since_previous=hours_apart(before.created, comment.created),
                hours_to_next=hours_apart(comment.created, after.created),
                hours_to_end=hours_apart(comment.created, posts[-1].comment.created),
                length=log1p(len(post.units)) / 2,
                quotes=bool(post.quotes),
                praised=praise >= 1,
                much_praised=praise >= 4,
                most_praised=praise >= 12,
                blamed=blame > praise,
                closed=closed,
                fixed=fixed,
                declined=closed and (not fixed) and bool(thread.resolution),
                plain_text=thread.markup == "plain",
                has_roles=has_roles,
                by_closer=closing is not None and closing.actor == comment.author,
                with_closing=closing is not None and abs(closing.created - comment.created) < _TOGETHER,
                after_closing=closing is not None and comment.created > closing.created + _TOGETHER,
                hours_to_closing=hours_apart(comment.created, closing.created) if closing else 0,
                before_reopening=reopening is not None and comment.created < reopening.created - _TOGETHER,
            )
        )
    return rows


def unit_features(post: Post, at: int, *, title: float, centrality: float, repeated: bool) -> UnitFeatures:
    """Describe one unit of a post, given how its words relate to the rest of the thread."""
    unit, last = post.units[at], len(post.units) - 1
    before: Unit | None = post.units[at - 1] if at else None
    after: Unit | None = post.units[at + 1] if at < last else None
    text = unit.text[:1000]
    steps, expected, problem, environment, solution = _heading_features(unit.heading)
    return UnitFeatures(
        is_code=unit.kind == "code",
        is_xml=unit.kind == "xml",
        is_log=unit.kind == "log",
        length=log1p(len(text.split())) / 3,
        is_first=at == 0,
        is_last=at == last,
        units_before=log1p(at) / 2,
        units_after=log1p(last - at) / 2,
        opens_block=before is None or before.block != unit.block,
        ends_block=after is None or after.block != unit.block,
        in_list=unit.step is not None,
        is_first_step=unit.step == 1,
        below_quote=unit.quote is not None,
        first_below_quote=unit.quote != (before.quote if before else None),
        ends_in_colon=text.endswith(":"),
        is_question=text.endswith("?"),
        ends_in_stop=text.endswith("."),
        capitalized=text[0].isupper(),
        has_code="`" in text,
        has_reference=bool(_REFERENCE.search(text)),
        first_below_heading=before is not None and before.heading != unit.heading,
        below_heading=bool(unit.heading),
        below_steps=steps,
        below_expected=expected,
        below_problem=problem,
        below_environment=environment,
        below_solution=solution,
        near_title=title,
        centrality=centrality,
        repeated=repeated,
    )


@lru_cache(maxsize=256)
def _heading_features(heading: str) -> tuple[bool, ...]:
    return tuple(bool(pattern.search(heading)) for pattern in _HEADINGS)
