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
from bot.decide.policy import Decision, after_summarizing, backoff, before_summarizing, next_slot
from bot.decide.report_state import ReportState, read_state
from bot.logs import redact
from bot.render.comment import render_comment
from bot.run.writer import Draft, Writer
from bot.store.database import DatabaseError
from bot.store.record import Record
from bot.store.store import Store
from connectors.base import Connector, ReportId
from connectors.errors import GoneError, RateLimitError
from summarizer.errors import BugbriefError
from summarizer.summary import Method, Request, Summary

log = structlog.get_logger(__name__)

_FRESH_FOR = timedelta(seconds=30)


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
            with self._guarded(state.report.id):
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
            self.store.save(replace(record, reason=str(error), decided_at=now, work=None, due_at=None, failures=0))
            return None
        if decision := before_summarizing(state, self.tracker.policy, self._slot(now), now):
            self._carry_out(state, decision)
            return None
        return state

    def _load(self, states: list[ReportState]) -> None:
        try:
            if states:
                self.engine.load(self.tracker.summary.method)
        except BugbriefError:
            for state in states:
                with self._guarded(state.report.id):
                    self._writer(state).cut_down()
            raise

    def _summarize(self, states: list[ReportState]) -> Iterator[Summary | Exception]:
        """Each summary as soon as it is ready, or why there is none."""
        done = 0
        try:
            requests = [
                replace(each.request, urgent=each.remnant is not None, standing=each.standing) for each in states
            ]
            for result in self.engine.attempt(requests):
                done += 1
                yield result
        except Exception as error:
            if len(states) == 1:
                yield error
                return
            log.warning("a batch failed, so its threads are tried singly", reason=type(error).__name__)
            for state in states[done:]:
                yield from self._summarize([state])

    def _finish(self, state: ReportState, summary: Summary | Exception) -> None:
        # A language model can take minutes, in which a source may be deleted or the summary rewritten.
        if self.clock() - state.read_at > _FRESH_FOR:
            if (fresh := self._read(self.store.record(state.report.id))) is None:
                return
            if fresh.basis != state.basis and isinstance(summary, Summary):
                self._writer(fresh).cut_down()
                self.outcome.resume_at = self.clock()
                return
            state = fresh
        if isinstance(summary, Exception):
            self._writer(state).cut_down()
            raise summary
        draft, now = self._draft(state, summary), self.clock()
        decision = after_summarizing(state, summary, draft.body, self.tracker.policy, self._slot(now), now)
        self._carry_out(state, decision, draft)

    def _draft(self, state: ReportState, summary: Summary) -> Draft:
        thread = state.request.thread
        body = render_comment(
            summary,
            thread,
            self.connector.capabilities.dialect,
            count=state.count,
            usage=state.usage,
            can_edit=state.can_edit,
            docs_url=None if state.can_edit else self.tracker.summary.docs_url,
            edition=state.edition,
        )
        numbers = {each.comment for item in summary.items for each in (item, item.confirmation, item.reply) if each}
        return Draft(body, [comment for comment in thread.comments if comment.number in numbers])

    def _carry_out(self, state: ReportState, decision: Decision, draft: Draft | None = None) -> None:
        record = self._writer(state).carry_out(decision, draft)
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
