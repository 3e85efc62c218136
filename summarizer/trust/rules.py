"""What may be quoted at all. These hold after the reader and for every method, so no wording can get round them."""

import re

from summarizer.summary import Section
from summarizer.thread import Comment, Thread
from summarizer.trust.abuse import is_abusive
from summarizer.trust.advice.check import is_risky

_RELAYS_A_COMMIT = re.compile(r"^\s*(?:commit [0-9a-f]{40}|Change-Id: I|Author: |Pushed by |Reviewed: +http)", re.M)
_NOTICE = re.compile(
    r"\b(?:merged|landed|committed|pushed|released|duplicate|closed|was fixed|fix proposed|mentions this)\b",
    re.I,
)
_GUESS = re.compile(
    r"\b(?:may|might|could|likely|probably|possibl\w+|seems?|appears?|try|suggest\w*|you can|should)\b", re.I
)


def may_quote(text: str, comment: Comment, thread: Thread, *, vouched: bool = False) -> bool:
    """Never abuse, and risky advice only from a maintainer, or if one has `vouched` for it."""
    return not is_abusive(text) and (vouched or comment.role == "maintainer" or not is_risky(text, thread))


def bot_may_say(text: str, comment: Comment, section: Section) -> bool:
    """A bot may report a problem, pass on a commit message, and tell what happened. Its guesses are no fixes."""
    if comment.number == 0 and section in ("problem", "reproduction"):
        return True
    if _RELAYS_A_COMMIT.search(comment.body[:5000]):
        return True
    return section == "status" and bool(_NOTICE.search(text)) and not _GUESS.search(text)
