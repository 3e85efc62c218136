"""Take some due reports from read to write: read each, summarize them together, then decide and write in turn."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from threading import Event
from typing import Protocol

import structlog

from bot.commands.permissions import HOUR
from bot.config.load import Tracker
from bot.decide.gathering import read_state
from bot.decide.policy import Decision, after_summarizing, backoff, before_summarizing, missing, next_slot
from bot.decide.report_state import ReportState
from bot.logs import redact
from bot.render.comment import cited, render_comment
from bot.run.writer import CapReachedError, Draft, Writer
from bot.store.database import DatabaseError
from bot.store.record import Record
from bot.store.store import Store
from connectors.base import Connector, ReportId
from connectors.errors import GoneError, MovedError, RateLimitError
from summarizer.errors import BugbriefError
from summarizer.summary import Method, Request, Summary

log = structlog.get_logger(__name__)

_FRESH_FOR = timedelta(seconds=30)

Show = Callable[[str, str, str], None]
"""Is given the address of a report, why its summary would wait, and that summary."""


class Engine(Protocol):
    """What the bot needs of `summarizer.engine.Summarizer`."""

    def load(self, method: Method) -> object: ...

    def attempt(self, requests: Iterable[Request]) -> Iterator[Summary | BugbriefError]: ...


@dataclass
class PassResult:
    """How a pass went."""

    errors: list[BugbriefError] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """The bad input that was passed over, such as a broken file."""
    out_of_time: bool = False
    """Work that is due was left for the next pass."""
    resume_at: datetime | None = None
    """When work that was held up by a rate limit, doubt about a post or a change under way can go on."""


def explained(error: Exception) -> BugbriefError:
    """`error` as one line for the admin. Only a fault in bugbrief itself logs its traceback."""
    if isinstance(error, BugbriefError):
        return error
    log.error("unexpected failure", exc_info=error)
    return BugbriefError(f"Unexpected {type(error).__name__}; the log has the traceback.")


def request_of(state: ReportState) -> Request:
    return replace(state.request, urgent=state.remnant is not None, standing=state.standing)


def comment_for(state: ReportState, summary: Summary, tracker: Tracker) -> str:
    return render_comment(
        summary,
        state.request.thread,
        state.dialect,
        count=state.count,
        usage=state.usage,
        can_edit=state.can_edit,
        docs_url=None if state.can_edit else tracker.summary.docs_url,
        edition=state.edition,
        failure=state.orders.failure if state.can_edit else None,
        numbers=state.record.numbers,
    )


@dataclass
class Batch:
    """One failing report is backed off while the rest go on. A rate limit, or a broken model or database, ends it."""

    tracker: Tracker
    connector: Connector
    store: Store
    engine: Engine
    clock: Callable[[], datetime]
    stop: Event
    outcome: PassResult
    show_held: Show | None = None
    """A dry run also makes the summaries that must wait."""

    def run(self, reports: Iterable[ReportId]) -> None:
        states: list[ReportState] = []
        for report in reports:
            if self.stop.is_set():
                return
            with self._guarded(report):
                states.extend(filter(None, [self._read(self.store.record(report))]))
        states.sort(key=lambda state: state.remnant is None)
        self._load(states)
        for state, result in zip(states, self._summarize(states), strict=True):
            if self.stop.is_set():
                return
            with self._guarded(state.record.report):
                self._finish(state, result)

    def _read(self, record: Record) -> ReportState | None:
        """Settle the report if that takes no summary, and return its state otherwise."""
        now = self.clock()
        if record.due_at is None or record.due_at > now:  # Another process has seen to it.
            return None
        if record.work == "cap" and not record.watched and (slot := self._slot(now)) > now:
            self.store.save(replace(record, due_at=slot))
            return None
        try:
            state = read_state(record, self.connector, self.store, self.tracker, now)
        except GoneError as error:
            self._note_missing(record, error, now)
            return None
        decision = before_summarizing(state, self.tracker.policy, self._slot(now), now)
        if decision and not (self.show_held and decision.wait and not state.own.standing):
            self._carry_out(state, decision)
            return None
        return state

    def _note_missing(self, record: Record, error: GoneError, now: datetime) -> None:
        if isinstance(error, MovedError):
            self._hand_over(record, error, now)
        elif not self.store.save(missing(record, str(error), now)).watched and record.watched:
            text = f"{record.url} can no longer be read. If it still exists, its summary is not kept true until it can."
            log.warning(text)
            self.store.add_notice(record.report, text, now)

    def _hand_over(self, record: Record, error: MovedError, now: datetime) -> None:
        """No poll need list it in its new project, so it is queued there."""
        if record.watched or record.comment_id or record.work == "command":
            with self.store.lock(error.to.project) as held:
                if not held:
                    return
                heir = self.store.record(error.to)
                self.store.save(replace(heir, work=heir.work or "change", due_at=now))
        moved = replace(record, reason=str(error), decided_at=now, failures=0, watched=False, review=None)
        self.store.save(replace(moved, work=None, due_at=None))

    def _load(self, states: list[ReportState]) -> None:
        try:
            if states:
                self.engine.load(self.tracker.summary.method)
        except BugbriefError:
            for state in states:
                with self._guarded(state.record.report):
                    self._writer(state).cut_down()
            raise

    def _summarize(self, states: list[ReportState]) -> Iterator[Summary | Exception]:
        """Each summary as soon as it is ready, or why there is none."""
        done = 0
        try:
            for result in self.engine.attempt([request_of(each) for each in states]):
                done += 1
                yield result
        except Exception as error:
            if len(states) == 1:
                yield error
                return
            # Those before the one in hand are done. If the fault lies further on, halving the rest finds it.
            log.warning("a batch failed", report=states[done].record.url, exc_info=error)
            suspect, *rest = states[done:]
            (alone,) = self._summarize([suspect])
            yield alone
            half = len(rest) if isinstance(alone, Exception) else len(rest) // 2
            for part in filter(None, (rest[:half], rest[half:])):
                yield from self._summarize(part)

    def _finish(self, state: ReportState, summary: Summary | Exception) -> None:
        # A language model can take minutes, in which a source may be deleted or the summary rewritten.
        if self.clock() - state.read_at > _FRESH_FOR:
            if (fresh := self._read(self.store.record(state.record.report))) is None:
                return
            if fresh.basis != state.basis and isinstance(summary, Summary):
                self._writer(fresh).cut_down()
                self.outcome.resume_at = self.clock()
                return
            state = fresh
        if isinstance(summary, Exception):
            self._writer(state).cut_down()
            raise summary
        policy, thread, now = self.tracker.policy, state.request.thread, self.clock()
        whole = comment_for(state, summary, self.tracker)
        decision, body = after_summarizing(state, summary, whole, policy, self._slot(now), now)
        if self.show_held:
            # What would wait for a lull may then turn out not to be written at all.
            if (decision.write or decision.wait) and (early := before_summarizing(state, policy, self._slot(now), now)):
                decision = early
            if decision.wait or decision.unsure or decision.review:
                self.show_held(thread.url, decision.reason, whole)
        words = [each for item in summary.items for each in (item, item.confirmation, item.reply) if each]
        numbers = {each.comment for each in words}
        if decision.review:
            # Some of the lines are old ones that stay, and some of the draft's are left out.
            old = state.own.main.body if state.own.main else ""
            numbers = (numbers | cited(old, thread)) & cited(body, thread)
        quoted = [comment for comment in thread.comments if comment.number in numbers]
        words = [each for each in words if each.comment in numbers]
        self._carry_out(state, decision, Draft(body, quoted, words, current=decision.current))

    def _carry_out(self, state: ReportState, decision: Decision, draft: Draft | None = None) -> None:
        try:
            record = self._writer(state).carry_out(decision, draft)
        except CapReachedError:
            return  # The report is still due, and the next pass makes it wait.
        if record.work == "doubt":
            self.outcome.resume_at = record.due_at

    def _writer(self, state: ReportState) -> Writer:
        return Writer(state, self.connector, self.store, self.tracker.policy, self.clock)

    def _slot(self, now: datetime) -> datetime:
        return next_slot(self.store.automatic_posts(now - HOUR), self.tracker.policy, now)

    @contextmanager
    def _guarded(self, report: ReportId) -> Iterator[None]:
        try:
            yield
        except (RateLimitError, DatabaseError):
            raise
        except Exception as error:
            message, now, record = redact(str(explained(error))), self.clock(), self.store.record(report)
            self.outcome.errors.append(BugbriefError(f"{record.url or report}: {message}"))
            failed = replace(record, failures=record.failures + 1, reason=f"failed: {message}", decided_at=now)
            self.store.save(replace(failed, due_at=now + backoff(failed.failures)))
