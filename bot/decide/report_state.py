"""All that is known of one report after a read, gathered for the policy to decide on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from bot.commands.effects import Effects
from bot.commands.intake import Intake
from bot.commands.naming import Names
from bot.commands.orders import Orders
from bot.commands.parse import count_replies
from bot.commands.permissions import id_of
from bot.config.load import Tracker
from bot.config.settings import Policy
from bot.decide import moves, quoted_sources
from bot.decide.own_comments import OwnComments, find_own, undoing, written_at
from bot.decide.request import editions, request_for, standing_in, thread_of
from bot.render.comment import quotations
from bot.render.marker import edition_of, with_numbers
from bot.render.quoted import as_typed
from bot.render.readback import Entry, cites_within, entries_of, holds_only, named, says_no_fix, with_entries
from bot.store.record import CommandRecord, Record, digest
from bot.store.store import Store
from connectors.base import Connector, Dialect, Report
from summarizer import limits
from summarizer.corrections.matching import touches
from summarizer.errors import InputError
from summarizer.outcome import last_turn
from summarizer.summary import Request, Standing, Words
from summarizer.thread import Comment, Thread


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
        return with_entries(summary.body, kept, self.record.numbers, no_fix=not corrections.fix_known)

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
        return None if body == whole else with_numbers(body, self.record.numbers)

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
        dropped = self.request.dropped if self.can_edit or self.orders.by_maintainer or self.barred else frozenset()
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
        return self.orders.usage and self.can_edit

    @property
    def approved(self) -> bool:
        return self.record.review == "approved"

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


def read_state(record: Record, connector: Connector, store: Store, tracker: Tracker, now: datetime) -> ReportState:
    """Read the report afresh, and take in its new commands."""
    report = moves.follow(record, connector, store, tracker.settings)
    heir, skew = moves.inherited(record, report, connector, store), now - (report.now or now)
    record = replace(heir or record, gone_since=None)
    can_edit, dialect = connector.capabilities.can_edit, connector.capabilities.dialect
    own = find_own(report, record, can_edit=can_edit)
    # A rewritten summary may have lost its marker.
    summaries = {each.id for each in own.listed}
    others = tuple(each for each in report.thread.comments if id_of(each) not in summaries)
    report = replace(report, thread=report.thread.model_copy(update={"comments": others}))
    report = _heeding_labels(report, tracker.policy, has_summary=bool(own.listed))
    thread = thread_of(report, connector.handle, tracker.policy)
    record = moves.with_new_ids(record, thread)

    # A command may arrive between a read and its write, so times decide only where their records were lost.
    answered_at = written_at(own.main) if own.main and record.replies is None else None
    if heir and heir.read_at:  # A move may give the commands new ids.
        answered_at = heir.read_at - skew
    if moves.is_ours(report):
        record = replace(record, lasting_id=report.lasting_id, read_at=now)
    barred = _barred(report, tracker) or (None if report.id == record.report else "it has left the configured projects")
    names = Names(report.thread.comments, dialect.shows_numbers, own.main, record.numbers)
    orders, pending = Intake(
        report, record.report, Effects(thread, names), connector, store, tracker.policy, now, answered_at, bool(barred)
    ).take()

    undone = undoing(own, record, orders.off_at)
    count = count_replies(report.thread, connector.handle)
    record = replace(record, numbers=tuple(names.used), declined=() if orders.reset_at else record.declined)
    request, model = request_for(thread, orders, tracker.summary), tracker.llm.model if tracker.llm else None
    dropped = (*request.corrections.dropped, *_declined(record, thread))
    request = replace(request, corrections=request.corrections._replace(dropped=dropped))
    edition = editions(request, model, orders)[-1]
    if not can_edit and own.standing and edition_of(own.standing.body) != edition:
        record = _past_old_news(record, thread, skew)
    record = _caught_up(replace(record, url=thread.url, replies=count), own, thread)
    return ReportState(
        report=report,
        record=record,
        own=own,
        orders=orders,
        pending=pending,
        request=request,
        model=model,
        count=count,
        can_edit=can_edit,
        dialect=dialect,
        edition=edition,
        barred=barred,
        undone=undone,
        changed=quoted_sources.changed(record.sources, thread),
        read_at=now,
        skew=skew,
    )


def _declined(record: Record, thread: Thread) -> Iterator[Words]:
    """What was dropped in a review, for as long as the words stand where they stood."""
    comments = {id_of(each): each for each in thread.comments}
    for key, start, end, fingerprint in record.declined:
        if key in comments and digest(comments[key].body[start:end]) == fingerprint:
            yield Words(comments[key].number, start, end)


def _heeding_labels(report: Report, policy: Policy, *, has_summary: bool) -> Report:
    labels = {label.lower() for label in report.labels}
    # Marking a report as stale is itself a change, and a post in answer would take the mark off again.
    if stale := policy.stale_labels & labels:
        return replace(report, on_request_only=f"a comment would reset the timer behind the label {min(stale)}")
    if policy.include_labels and not (has_summary or policy.include_labels & labels):
        return replace(report, on_request_only="it has none of include_labels")
    return report


def _barred(report: Report, tracker: Tracker) -> str | None:
    policy = tracker.policy
    if report.pull_request:
        return "it is a pull request"
    if report.thread.restricted and not policy.include_restricted:
        return "the report is not public, and include_restricted is off"
    if report.thread.restricted and tracker.llm and not tracker.llm.send_restricted:
        return "the report is not public, and send_restricted in [llm] is off"
    if report.unwritable:
        return report.unwritable
    if excluded := policy.exclude_labels & {label.lower() for label in report.labels}:
        return f"left out by the label {min(excluded)}"
    try:
        limits.check(report.thread)
    except InputError as error:
        return str(error)
    return None


def _past_old_news(record: Record, thread: Thread, skew: timedelta) -> Record:
    """What another release or reader saw no news in stays no news, so that an upgrade alone mails nobody."""
    seen = record.decided_at and record.decided_at - skew
    if seen is None or record.basis is None or record.failures or record.waiting_since or record.work == "wait":
        return record
    turn = last_turn(thread)
    is_old = turn.created < seen if turn else record.work == "recheck"
    last = max([record.last_comment, *(each.number for each in thread.comments if each.created < seen)])
    return replace(record, last_comment=last, resolution=thread.resolution if is_old else record.resolution)


def _caught_up(record: Record, own: OwnComments, thread: Thread) -> Record:
    """Bring the record into line with the tracker, which may hold a write whose result was never stored."""
    record = replace(record, watched=any(each.body for each in own.listed))
    if (summary := own.standing) is None:
        return replace(record, sources=quoted_sources.none_standing(record.sources) if record.watched else {})
    if (summary.id, digest(summary.body)) == (record.comment_id, record.revision):
        return record
    if not record.sources:  # The database was lost.
        earlier = (each.number for each in thread.comments if each.created < written_at(summary))
        record = replace(record, last_comment=max(earlier, default=0), resolution=thread.resolution)
    return replace(
        record,
        comment_id=summary.id,
        revision=digest(summary.body),
        basis=None,
        posting_at=None,
        sources=quoted_sources.adopted(record.sources, summary, thread),
    )
