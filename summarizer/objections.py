"""Finds who says, after a report was closed, that it should not have been."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple

from summarizer.brief.replies import words_in
from summarizer.outcome import last_turn
from summarizer.summary import Item, Request, Summary, Words
from summarizer.text import stages
from summarizer.text.parsing.units import Unit
from summarizer.text.posts import Post, read_posts
from summarizer.thread import Comment, Thread

_PROBLEM = r"(?:bug|issue|problem|error|crash|behaviou?r)"
_OBJECTS = re.compile(
    r"\bstill (?:\w+ly )?(?:fail|hang|crash|freez|happen|occur|broken|persist|present|exist|reproduc|affect|not work"
    rf"|do(?:es)?(?:n['’]?t| not) work|an? {_PROBLEM}|the same|(?:see|get|hav|hit|fac|experienc)\w* (?:it|th)\w*\b)"
    r"|(?:n['’]t|\bnot) (?:been |yet |really |actually |fully |completely )*(?:fixed|resolved|solved)\b"
    r"|\b(?:did|does)(?:n['’]?t| not) (?:fix|solve|resolve)\b"
    r"|\b(?:please|pls|(?:can|could|should) (?:we|you|someone|this(?: \w+)? be)|should be) re-?open"
    r"|\bwhy (?:is|was) (?:this|it)(?: \w+)? closed|\bshould(?:n['’]t| not) (?:be|have been) closed"
    rf"|\b{_PROBLEM} (?:persists|remains|is back|came back|has returned|is still there)"
    rf"|\b(?:hav(?:e|ing)|see(?:ing)?|get(?:ting)?|hit(?:ting)?|fac(?:e|ing)|experienc\w+|meet|ran into)"
    rf" (?:exactly )?(?:this|the|the exact) (?:same {_PROBLEM}|(?<=this ){_PROBLEM})",
    re.I,
)
_SUPPOSES = re.compile(r"\b(?:if|unless|whether|in case|should you|anyone)\b|\b(?:do|are) you\b", re.I)
_SETTLES = re.compile(
    r"\b(?:new|separate|different|another|other|follow.?up) (?:issue|bug|ticket|problem|report)\b|\bmy (?:bad|mistake)"
    r"|\b(?:never ?mind|disregard|that (?:did it|worked|fixed it))\b"
    r"|\b(?:it|this|that) works\b|\b(?:running|works) fine",
    re.I,
)
_WITH_THE_CLOSING = timedelta(minutes=10)
_READ = 600


class Objection(NamedTuple):
    comment: int
    item: Item | None
    """Its words as a line, if they may be quoted."""
    sure: bool
    """False if the date of the closing is a guess, or if the talk went on and may have settled it."""


def objection_to_closing(request: Request, summary: Summary) -> Objection | None:
    """The last one, unless a later reply settles it."""
    thread = request.thread
    if thread.state == "open" or not thread.comments:
        return None
    turn = last_turn(thread)
    closing = turn if turn and turn.kind != "reopened" else None
    if closing and thread.comments[-1].created - closing.created <= _WITH_THE_CLOSING:
        return None
    posts = [_kept(post, request) for post in read_posts(thread) if post.comment.number and not post.comment.bot]
    if not (closed := closing.created if closing else _said_to_be_closed(posts)):
        return None
    later = [post for post in posts if post.comment.created - closed > _WITH_THE_CLOSING]
    for at in reversed(range(len(later))):
        comment = later[at].comment
        if unit := _objecting(later[at], summary):
            # People also write that they have the problem, and go on to say what helped.
            rest = [each for each in _prose(later[at]) if each.start > unit.start]
            if any(map(_settles, chain(rest, *map(_prose, later[at + 1 :])))):
                return None
            answered = any(item.comment > comment.number for item in summary.items if item.section != "problem")
            return Objection(comment.number, _item(comment, unit, thread), closing is not None and not answered)
    return None


def _kept(post: Post, request: Request) -> Post:
    """Less what a maintainer dropped, or its author withdrew."""
    number, dropped = post.comment.number, request.corrections.dropped
    units = () if number in request.dropped else post.units
    kept = (unit for unit in units if not any(map(Words(number, unit.start, unit.end).meets, dropped)))
    return replace(post, units=tuple(kept))


def _prose(post: Post) -> list[Unit]:
    return [unit for unit in post.units if unit.kind == "text" and not unit.quoted]


def _said_to_be_closed(posts: list[Post]) -> datetime | None:
    """Where the tracker's events are missing, the last remark that speaks of closing it stands in for them."""
    for post in reversed(posts):
        texts = [unit.text[:_READ] for unit in _prose(post)]
        if any(map(stages.closes, texts)) and not any(map(_OBJECTS.search, texts)):
            return post.comment.created
    return None


def _objecting(post: Post, summary: Summary) -> Unit | None:
    """The sentence that says so in plain words, or in which the reader found that a fix or the status is disputed."""
    disputes = [item.reply.text for item in summary.items if item.reply and item.reply.comment == post.comment.number]
    for unit in _prose(post):
        text = " ".join(unit.text[:_READ].split())
        if (found := _OBJECTS.search(text)) and not _SUPPOSES.search(text[: found.start()]):
            return unit
        if any(" ".join(each.split()) in text for each in disputes):
            return unit
    return None


def _settles(unit: Unit) -> bool:
    """Whether it tells of a fix, or that the trouble is gone or belongs in another report."""
    text = unit.text[:_READ]
    return not text.endswith("?") and (stages.tells_of_a_fix(text) or bool(_SETTLES.search(text)))


def _item(comment: Comment, unit: Unit, thread: Thread) -> Item | None:
    words = words_in(comment, unit, thread)
    return Item(section="status", kind="text", text=words.text, comment=comment.number) if words else None
