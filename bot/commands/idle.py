"""Whether a `drop` or an `unmark` finds anything to take out of the summary on show. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.commands.effects import Effect
from bot.commands.permissions import Ask
from bot.render.marker import is_intact
from bot.render.mistakes import Mistake
from bot.render.quoted import as_typed
from bot.render.readback import cited, entries_of, lost_sources, named, says_no_fix
from connectors.base import OwnComment
from summarizer.corrections.matching import touches
from summarizer.summary import Words
from summarizer.thread import Thread


@dataclass(frozen=True)
class Shown:
    """A summary, which is all that the bot had to say of the thread as it was at `read_at`."""

    summary: OwnComment
    thread: Thread
    read_at: datetime

    def mistake_in(self, effect: Effect, ask: Ask) -> Mistake | None:
        """None also where that cannot be told. The command holds either way."""
        if effect.verb not in ("drop", "unmark") or not self._can_tell(effect, ask):
            return None
        if effect.verb == "unmark":
            return None if self._has_mark(effect.corrections.unmarked) else "no_mark"
        return None if self._shows(effect) else "not_shown"

    def _can_tell(self, effect: Effect, ask: Ask) -> bool:
        summary, corrections = self.summary, effect.corrections
        # One that was written after the command may lack the line for that very reason.
        if (summary.edited or summary.created) >= ask.created or summary.hidden or summary.withdrawn:
            return False
        if not is_intact(summary.body) or lost_sources(summary.body, self.thread):
            return False
        # Words that the bot has yet to weigh may have been about to get their line.
        numbers = {each.comment for each in corrections.dropped + corrections.unmarked}
        meant = (*effect.comments, *(each for each in self.thread.comments if each.number in numbers))
        return all((each.edited or each.created) <= self.read_at for each in meant)

    def _shows(self, drop: Effect) -> bool:
        body, words = self.summary.body, drop.corrections.dropped
        return (
            not cited(body, self.thread).isdisjoint(each.number for each in drop.comments)
            or (drop.corrections.fix_known and says_no_fix(body))
            or any(self._holds(entry.quotation, entry.source, words) for entry in entries_of(body))
            or self._has_mark(words)
        )

    def _has_mark(self, words: Sequence[Words]) -> bool:
        return any(
            self._holds(entry.quotation, entry.source, words) or self._holds(mark.said, mark.source, words)
            for entry in entries_of(self.summary.body)
            for mark in entry.marks
        )

    def _holds(self, text: str, citation: str, words: Sequence[Words]) -> bool:
        numbers = named(citation, self.thread.comments)
        return any(touches(as_typed(text), each, words) for each in self.thread.comments if each.number in numbers)
