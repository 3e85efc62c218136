"""The tracker's events as evidence on what the comments say."""

import re
from collections.abc import Iterable
from datetime import timedelta

from summarizer.outcome import last_turn, latest_of_each_fix, outcome_of
from summarizer.summary import Section
from summarizer.text import stages
from summarizer.text.passages import Passage
from summarizer.thread import Comment, Event, Thread
from summarizer.trust.failure import reports_failure

_WITH_THE_EVENT = timedelta(seconds=30)
_BY_ITS_ACTOR = timedelta(minutes=10)
_MOST_FIXES = 50
_READ = 5000


class Timeline:
    def __init__(self, thread: Thread) -> None:
        self._thread, self._turn, self._reopening = thread, last_turn(thread), last_turn(thread, "reopened")
        outcome, fixes = outcome_of(thread), latest_of_each_fix(thread)[-_MOST_FIXES:]
        self.ending = outcome.ending if outcome else "open"
        self._dropped = _naming(event for event in fixes if event.kind == "fix_dropped")
        self._live = _naming(event for event in fixes if event.kind != "fix_dropped")
        under_way = (task.status.lower().startswith(("fix", "in progress")) for task in thread.tasks)
        self.has_fix = any(event.kind != "fix_dropped" for event in fixes) or any(under_way)

    def overtakes(self, passage: Passage, section: Section, confirmed_by: Iterable[Comment]) -> bool:
        """Whether the tracker has since shown that this is no fix, or is not how things stand."""
        comment, text = passage.source.comment, passage.quotation.text
        if section not in ("solution", "status"):
            return False
        if self._is_given_up(comment, text):
            return True
        is_the_fix = stages.claims_fixed(text) or (section == "solution" and stages.names_the_fix(text))
        if (reopening := self._reopening) and comment.created < reopening.created and is_the_fix:
            says_not = reports_failure(text) and not _is_before(comment, reopening)
            if not says_not and all(reply.created < reopening.created for reply in confirmed_by):
                return True
        return section == "status" and self._is_stale(comment, text)

    def closed_it(self, comment: Comment) -> bool:
        """Whether its author closed somebody else's report."""
        closing = last_turn(self._thread, "closed")
        return closing is not None and closing.actor == comment.author != self._thread.comments[0].author

    def led_to_the_closing(self, comment: Comment) -> bool:
        """Whether the project closed the report after it, for no reason that rules out a fix."""
        turn, reporter = self._turn, self._thread.comments[0].author
        if turn and (comment.created - turn.created > _BY_ITS_ACTOR or turn.actor == reporter != comment.author):
            return False
        return self.ending in ("fixed", "completed", "closed")

    def _is_given_up(self, comment: Comment, text: str) -> bool:
        if self._live.search(text) or stages.is_a_stopgap(text):
            return False
        body = comment.body[:_READ]
        about_it = self._dropped.search(body) and not self._live.search(body) and stages.offers_a_patch(text)
        return bool(self._dropped.search(text) or about_it or self._dropped.match(body.removeprefix("Created ")))

    def _is_stale(self, comment: Comment, text: str) -> bool:
        """A remark from before the last closing or reopening holds only if it gives the reason for that."""
        turn = self._turn
        if self._thread.state == "closed" and (turn is None or turn.kind == "reopened"):  # The date is not known.
            return stages.awaits(text) and not self._explains_closing(text) and comment != self._thread.comments[-1]
        if turn is None or not _is_before(comment, turn):
            return False
        if turn.kind == "reopened":
            closing = last_turn(self._thread, "closed", "duplicate")
            return closing is None or comment.created <= closing.created or not reports_failure(text)
        overturned = self._reopening is not None and comment.created < self._reopening.created
        return overturned or stages.awaits(text) or not self._explains_closing(text)

    def _explains_closing(self, text: str) -> bool:
        if stages.tells_of_a_fix(text):
            return self.ending in ("fixed", "completed", "closed")
        return (stages.closes(text) or stages.declines(text)) and self.ending != "fixed"


def _is_before(comment: Comment, event: Event) -> bool:
    """People close or reopen a report together with the comment that says why."""
    return event.created - comment.created > (_BY_ITS_ACTOR if comment.author == event.actor else _WITH_THE_EVENT)


def _naming(fixes: Iterable[Event]) -> re.Pattern[str]:
    names = [re.escape(name) for fix in fixes for name in (fix.ref, fix.url) if name]
    return re.compile(rf"(?<![\w/])(?:{'|'.join(names)})(?!\w)" if names else "(?!)", re.I)
