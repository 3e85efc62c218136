"""All that is known of one report after a read, gathered for the policy to decide on."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from importlib.metadata import version

from bot.commands.intake import Intake
from bot.commands.parse import count_replies, to_summarize
from bot.commands.permissions import Orders, id_of
from bot.config.load import Tracker
from bot.config.settings import Policy, SummarySettings
from bot.decide import quoted_sources
from bot.decide.own_comments import OwnComments, find_own, undoing, written_at
from bot.render.marker import edition_of, fingerprint
from bot.render.readback import without
from bot.store.record import CommandRecord, Record, digest
from bot.store.store import Store
from connectors.base import Connector, Dialect, Report
from summarizer import limits
from summarizer.errors import InputError
from summarizer.outcome import last_turn
from summarizer.summary import Request, Standing
from summarizer.thread import Thread

_RELEASE = version("bugbrief")


@dataclass(frozen=True)
class ReportState:
    report: Report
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
        summary, thread = self.own.standing, self.request.thread
        # Where comments cannot be edited, a stranger's opt-out holds only from the next summary.
        barred = set(self.request.dropped if self.can_edit or self.orders.by_maintainer else ())
        if summary is None or not (barred or self.exposed):
            return None
        edited = {key for key in self.changed if self.record.sources[key].standing}
        barred |= {each.number for each in thread.comments if id_of(each) in edited}
        return without(summary.body, [each for each in thread.comments if each.number not in barred])

    @property
    def standing(self) -> Standing | None:
        """What the summary on show says, if its lines were chosen as they would be now."""
        summary, thread = self.own.standing, self.request.thread
        if summary is None or self.request.method != "brief" or edition_of(summary.body) != self.edition:
            return None
        from bot.render.standing import standing_of  # It brings in numpy, which an idle pass can do without.

        since, last = written_at(summary), self.record.last_comment
        news = (each for each in thread.comments if each.number > last or (each.edited or each.created) > since)
        edited = (each for each in thread.comments if id_of(each) in self.changed)
        return standing_of(summary.body, thread, self.dialect, frozenset(each.number for each in (*news, *edited)))

    @property
    def left_alone(self) -> bool:
        return self.undone is not None and not self.orders.by_maintainer

    @property
    def usage(self) -> bool:
        return self.orders.usage and self.can_edit

    @property
    def summoned(self) -> bool:
        """Whether a request calls for a new comment. `help` mails nobody a comment that cannot hold the answer."""
        return self.orders.summoned or (self.can_edit and self.orders.wants_help)

    @cached_property
    def basis(self) -> str:
        """A digest of all that the summary's text depends on."""
        asked = self.request
        settings = (asked.method, self.model, asked.max_words, sorted(asked.pinned), sorted(asked.dropped), self.usage)
        return digest(f"{settings} {asked.thread.model_dump()}")


def read_state(record: Record, connector: Connector, store: Store, tracker: Tracker, now: datetime) -> ReportState:
    """Read the report afresh, and take in its new commands."""
    report = _heeding_stale_labels(connector.read(record.report), tracker.policy)
    can_edit = connector.capabilities.can_edit
    own = find_own(report, record, can_edit=can_edit)
    # A rewritten summary may have lost its marker.
    summaries = {each.id for each in own.listed}
    others = tuple(each for each in report.thread.comments if id_of(each) not in summaries)
    report = replace(report, thread=report.thread.model_copy(update={"comments": others}))
    thread = to_summarize(
        report.thread, connector.handle, report.accounts, tracker.policy.exclude_authors, tracker.policy.maintainers
    )

    # A command may arrive between a read and its write, so times decide only where their records were lost.
    answered_at = written_at(own.main) if own.main and record.replies is None else None
    barred = _barred(report, tracker)
    orders, pending = Intake(report, connector, store, tracker.policy, now, answered_at, barred is not None).take()

    undone = undoing(own, record, orders.off_at)
    count = count_replies(report.thread, connector.handle)
    request, model = _request(thread, orders, tracker.summary), tracker.llm.model if tracker.llm else None
    chosen_by = (_RELEASE, request.method, model, request.max_words, sorted(orders.pinned), sorted(orders.dropped))
    edition, dialect = fingerprint(str(chosen_by))[:6], connector.capabilities.dialect
    if not can_edit and own.standing and edition_of(own.standing.body) != edition:
        record = _past_old_news(record, thread)
    record = _caught_up(replace(record, url=thread.url, replies=count), own, thread)
    changed = quoted_sources.changed(record.sources, thread)
    return ReportState(
        report,
        record,
        own,
        orders,
        pending,
        request,
        model,
        count,
        can_edit,
        dialect,
        edition,
        barred,
        undone,
        changed,
        now,
    )


def _heeding_stale_labels(report: Report, policy: Policy) -> Report:
    """Marking a report as stale is itself a change, and a post in answer would take the mark off again."""
    if stale := policy.stale_labels & {label.lower() for label in report.labels}:
        return replace(report, on_request_only=f"a comment would reset the timer behind the label {min(stale)}")
    return report


def _barred(report: Report, tracker: Tracker) -> str | None:
    policy = tracker.policy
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


def _past_old_news(record: Record, thread: Thread) -> Record:
    """What another release or reader saw no news in stays no news, so that an upgrade alone mails nobody."""
    seen = record.decided_at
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


def _request(thread: Thread, orders: Orders, settings: SummarySettings) -> Request:
    pinned, dropped = (
        frozenset(each.number for each in thread.comments if id_of(each) in ids)
        for ids in (orders.pinned, orders.dropped)
    )
    return Request(thread, settings.method, round(settings.max_words * orders.scale), pinned, dropped)
