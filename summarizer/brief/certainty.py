"""How much a line's heading may claim."""

from summarizer.brief.timeline import Timeline
from summarizer.readers.reading import Reading, Statement
from summarizer.summary import Certainty
from summarizer.text.passages import Passage
from summarizer.trust.marks import is_reporter


class Certainties:
    def __init__(self, reading: Reading, timeline: Timeline) -> None:
        self._topic, self._timeline = reading.topic, timeline
        self._thread = reading.discussion.thread
        # Only a connector gives ids, and it also names every maintainer that it knows of.
        self._has_roles = any(comment.role or comment.id for comment in self._thread.comments)

    def of(self, statement: Statement, passage: Passage, *, confirmed: bool) -> Certainty | None:
        """`confirmed` says whether a reply confirmed it or a maintainer pinned it."""
        is_request = self._topic == "request"
        if statement.section != "solution" and (statement.section != "cause" or is_request):
            return None
        if not confirmed and (statement.held == "suggested" or not self._is_backed(statement, passage)):
            return "suggested"
        return "decided" if is_request and statement.held == "decided" and self._is_backed(statement, passage) else None

    def _is_backed(self, statement: Statement, passage: Passage) -> bool:
        """In a file with no roles, the way in which the report was closed must speak for a fix."""
        comment, timeline = passage.source.comment, self._timeline
        if comment.role == "maintainer" or timeline.closed_it(comment):
            return True
        if statement.held == "settled" and statement.section == "solution" and is_reporter(comment, self._thread):
            return True  # It worked for the one who had the problem.
        if self._has_roles and not comment.role:
            return False
        return statement.section == "cause" or timeline.led_to_the_closing(comment)
