"""All that is known of one report after a read, gathered for the policy to decide on."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from bot.commands.orders import Orders
from bot.commands.permissions import id_of
from bot.decide import quoted_sources, traces
from bot.decide.own_comments import OwnComments, written_at
from bot.decide.request import standing_in
from bot.render.comment import quotations
from bot.render.lines import NO_FIX
from bot.render.marker import with_numbers
from bot.render.quoted import as_typed
from bot.render.readback import Entry, cites_within, entries_of, holds_only, named, says_no_fix, with_entries
from bot.store.record import CommandRecord, Record, digest
from connectors.base import Dialect, Report
from summarizer.corrections.matching import touches
from summarizer.summary import CUT, Request, Standing, Words
from summarizer.thread import Comment

_TELLING = 7
"""A run of fewer letters and digits may well be a person's own word, or a heading."""


@dataclass(frozen=True, kw_only=True)
class ReportState:
    report: Report
    """Its id is where to write, which after a move is not `record.report`."""
    record: Record
    own: OwnComments
    orders: Orders
    pending: dict[str, CommandRecord]
    """The commands that await an answer, by the id of their comment."""
    request: Request
    model: str | None
    """The language model that reads it, if one does."""
    count: int
    can_edit: bool
    dialect: Dialect
    edition: str
    """Stands for the release, the reader and the settings by which lines are chosen."""
    barred: str | None
    """Why no summary may be written here, whoever asks."""
    undone: str | None
    """What a person did to the summary."""
    changed: dict[str, str]
    """What became of each comment that was once quoted and is no longer as it was."""
    read_at: datetime
    skew: timedelta
    """How far our clock is ahead of the tracker's."""

    @property
    def exposed(self) -> bool:
        """Whether the summary holds text that its source no longer does, and has not been put right or replaced."""
        lost, main = [self.record.sources[key] for key in self.changed], self.own.main
        if self.own.standing:
            return any(source.standing for source in lost)
        return main is not None and main.withdrawn and any(main.id in source.summaries for source in lost)

    @cached_property
    def remnant(self) -> str | None:
        """If the summary shows text that must go, what is left of it without those lines."""
        summary, corrections = self.own.standing, self.request.corrections
        if summary is None or not (self.request.dropped or self.exposed or any(corrections)):
            return None
        entries = list(entries_of(summary.body))
        kept = list(filter(None, map(self.may_stay, entries)))
        if kept == entries and not (corrections.fix_known and says_no_fix(summary.body)):
            return None
        return with_entries(summary.body, kept, self.record.numbers, [NO_FIX] * corrections.fix_known)

    @cached_property
    def trimmed(self) -> str | None:
        """If a summary that a person has edited shows lines that must go, their text without those."""
        if self.undone != "rewrote" or not self.can_edit or (summary := self.own.main) is None:
            return None
        body = whole = summary.body.replace("\r\n", "\n")
        for entry in entries_of(whole):
            # They may have added a line with a link of their own.
            if cites_within(entry, self.report.thread.url) and (kept := self.may_stay(entry)) != entry:
                body = body.replace(f"\n{entry.written.rstrip()}", f"\n{kept.written.rstrip()}" if kept else "")
        body = self._less_strays(body)
        return None if body == whole else with_numbers(body, self.record.numbers)

    def _less_strays(self, body: str) -> str:
        """A person may have parted a quotation from its citation, so what must go is also found by its words."""
        comments, dropped = {id_of(each): each for each in self._quotable}, self.request.corrections.dropped
        going: set[int] = set()
        staying: set[int] = set()
        for key, source in self.record.sources.items():
            for trace in source.shown:
                for start, end in traces.spans(body, trace):
                    text = body[start:end]
                    barred = key not in comments or touches(as_typed(text), comments[key], dropped)
                    if not barred or any(text in each for each in self._pinned):
                        staying.update(range(start, end))
                    elif trace[0] >= _TELLING:
                        going.update(range(start, end))
        # The marks that cling to the words go too, or half of a code span would be left.
        masked = "".join("\0" if at in going and at not in staying else each for at, each in enumerate(body))
        return re.sub(r"[^\w\s\0]*\0[^\w\s]*", CUT, masked)

    def may_stay(self, entry: Entry) -> Entry | None:
        """A posted line, less any mark that must go. None if it must go itself."""
        corrections = self.request.corrections
        if entry.quotation in self._pinned:
            return entry
        if not holds_only(entry, self._quotable) or self._holds(entry.quotation, entry.source, corrections.dropped):
            return None
        whole = self._holds(entry.quotation, entry.source, corrections.unmarked)
        barred = corrections.unmarked + corrections.dropped
        marks = [mark for mark in entry.marks if not (whole or self._holds(mark.said, mark.source, barred))]
        return entry if marks == entry.marks else None if entry.section == "disputed" else entry.with_marks(marks)

    @cached_property
    def _pinned(self) -> set[str]:
        return quotations([pin.item for pin in self.request.corrections.pins], self.request.thread, self.dialect)

    @cached_property
    def _quotable(self) -> list[Comment]:
        # Where comments cannot be edited, a stranger's opt-out waits for the next summary, if one may come.
        at_once = self.can_edit or self.orders.by_maintainer or self.exposed or self.barred
        dropped = self.request.dropped if at_once else frozenset()
        return [each for each in self.request.thread.comments if not (each.number in dropped or self._is_edited(each))]

    def _is_edited(self, comment: Comment) -> bool:
        if id_of(comment) not in self.changed:
            return False
        source = self.record.sources[id_of(comment)]
        return source.standing if self.own.standing else quoted_sources.words_gone(source, comment, self.own.main)

    def _holds(self, shown: str, citation: str, words: tuple[Words, ...]) -> bool:
        numbers = named(citation, self._quotable) if words else ()
        return any(touches(as_typed(shown), each, words) for each in self._quotable if each.number in numbers)

    @property
    def standing(self) -> Standing | None:
        """What the summary on show says, if its lines were chosen as they would be now."""
        summary, last = self.own.standing, self.record.last_comment
        news = (one.number for one in self.request.thread.comments if one.number > last or id_of(one) in self.changed)
        return standing_in(summary, self.request, self.model, self.orders, self.dialect, news)

    @property
    def left_alone(self) -> bool:
        """Only a maintainer brings a summary back, and only their `reset` writes over an edit by hand."""
        if self.undone == "rewrote" and self.own.main:
            return self.orders.reset_at is None or self.orders.reset_at < written_at(self.own.main)
        return self.undone is not None and not self.orders.by_maintainer

    @property
    def usage(self) -> bool:
        return self.orders.usage_by is not None and self.can_edit

    @property
    def approved(self) -> bool:
        return self.record.review == "approved"

    @property
    def skipped(self) -> tuple[str, ...]:
        """The parts that the last review skipped. They are remembered until the next, whatever else comes to wait."""
        return () if self.approved else self.record.reviewed

    @property
    def asked(self) -> bool:
        """Whether someone awaits an edit, if only for the line on a maintainer's mistake."""
        mistaken = self.can_edit and any(each.maintainer and each.mistake for each in self.pending.values())
        return self.orders.asked or self.approved or mistaken

    @property
    def summoned(self) -> bool:
        """Whether a request calls for a new comment. `help` mails nobody a comment that cannot hold the answer."""
        return self.orders.summoned or self.approved or (self.can_edit and self.orders.wants_help)

    @cached_property
    def basis(self) -> str:
        """A digest of all that the summary's text depends on."""
        asked = self.request
        settings = (asked.method, self.model, asked.max_words, sorted(asked.pinned), sorted(asked.dropped), self.usage)
        return digest(f"{settings} {asked.corrections} {self.orders.failure} {asked.thread.model_dump()}")
