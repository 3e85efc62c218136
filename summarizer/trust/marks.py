"""Whose word may earn a line its ✓ or ✗. These are rules, not learned, so that no wording can get round them."""

import re
from collections.abc import Iterable

from summarizer.thread import Comment, Thread
from summarizer.trust.abuse import is_abusive
from summarizer.trust.failure import reports_failure

# A promise to try is no result, and "it works, but" is no plain yes.
_HEDGE = re.compile(
    r"\b(?:i|we)?(?:['’]ll| ?will| am going to|['’]m going to) (?:\w+ )?(?:try|test|check|give|look)\b"
    r"|\blet me (?:try|test|check)\b|\b(?:but|however|(?:al)?though|except)\b",
    re.I,
)
_APPROVES = re.compile(
    r"\b(?:work(?:s|ed|ing)|correct|right|yes|yep|confirm\w*|fix(?:es|ed)|solve[sd]|recommend\w*|safe)\b", re.I
)
_DISAPPROVES = re.compile(r"\b(?:not|never|no|spam|scam|malware)\b|n['’]t\b|\?", re.I)


def may_confirm(reply: Comment, words: str, around: Iterable[str], claim: Comment) -> bool:
    """Whether `reply`, saying `words`, can confirm `claim`. `around` are its other sentences that may be about it."""
    if reply.bot or reply.author == claim.author or _HEDGE.search(words[:1000]):
        return False
    if claim.edited and reply.created < claim.edited:
        return False
    return not is_abusive(words[:1000]) and not any(map(reports_failure, [words, *around]))


def may_dispute(reply: Comment) -> bool:
    """A bot's notice, even of a failed build, is nobody's judgment."""
    return not reply.bot


def vouches(reply: Comment, words: str) -> bool:
    """Whether a confirmation lets risky advice through. A swayed reader could cite any remark, so it must say yes."""
    return reply.role == "maintainer" and bool(_APPROVES.search(words[:1000])) and not _DISAPPROVES.search(words[:1000])


def is_reporter(comment: Comment, thread: Thread) -> bool:
    return thread.comments[0].number == 0 and comment.author == thread.comments[0].author


def is_stranger(comment: Comment, thread: Thread) -> bool:
    """Anyone can be one, under as many names as they like."""
    return comment.role is None and not is_reporter(comment, thread)
