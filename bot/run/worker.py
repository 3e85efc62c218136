"""One pass over one tracker: poll its projects, then serve commands, then changes, then the slow rechecks."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import chain, zip_longest
from threading import Event

import structlog

from bot.commands.permissions import DAY, HOUR
from bot.config.load import Tracker
from bot.decide.policy import LONGEST_BACKOFF, triage
from bot.logs import redact
from bot.render.marker import is_summary
from bot.run.batch import Batch, Engine, PassResult, Show, explained
from bot.run.recovery import recover
from bot.store.database import DatabaseError
from bot.store.record import Record, Work
from bot.store.store import Store
from connectors.base import Connector, ReportId
from connectors.errors import RateLimitError, TrackerError
from connectors.pauses import next_pause
from connectors.registry import projects_in

BATCH_SIZE = 16
_ASKED: tuple[Work, ...] = ("command", "doubt")
_CHANGED: tuple[Work, ...] = ("change", "lull", "cap", "wait")


def utc_now() -> datetime:
    return datetime.now(UTC)


@dataclass
class Worker:
    """Serves one `[[tracker]]` table, from one thread at a time."""

    tracker: Tracker
    connect: Callable[[], Connector]
    store: Store
    engine: Engine
    clock: Callable[[], datetime] = utc_now
    stop: Event = field(default_factory=Event)
    """Once set, the write in hand is finished and no other is begun."""
    show_held: Show | None = None
    _connector: Connector | None = field(default=None, init=False)
    _round: list[str] = field(default_factory=list, init=False)
    """The projects, as they were when the round of polls began."""
    _unpolled: list[str] = field(default_factory=list, init=False)
    """What is left of a round of polls that a rate limit cut short."""

    def run_pass(self, budget: timedelta | None = None) -> PassResult:
        """Do all that is due. Automatic work past `budget` is left for the next pass, so that commands get a turn."""
        outcome = PassResult()
        with structlog.contextvars.bound_contextvars(tracker=self.tracker.settings.address):
            try:
                self._run_unless_paused(outcome, budget)
            except Exception as error:
                outcome.errors.append(explained(error))
        return outcome

    def _run_unless_paused(self, outcome: PassResult, budget: timedelta | None) -> None:
        projects = self.tracker.settings.projects
        self.store.rewind(self.clock(), LONGEST_BACKOFF)
        paused_until, last = self.store.paused_until(projects), self.store.pause(projects[0])
        if paused_until is None or paused_until <= self.clock():
            try:
                self._run(outcome, budget)
                return self.store.save_pause(projects[0], timedelta()) if last else None
            except RateLimitError as error:
                # The pause outlives a restart, so one absurd header must not stop the bot for good.
                self.store.save_pause(projects[0], pause := min(next_pause(error, last), DAY))
                paused_until = self.clock() + pause
                self.store.save_error(projects[0], redact(str(error)), paused_until)
        outcome.resume_at = paused_until
        raise TrackerError(f"{self.tracker.settings.address} asks for a pause until {paused_until:%H:%M:%S} UTC.")

    def _run(self, outcome: PassResult, budget: timedelta | None) -> None:
        connector = self.connected()
        reached = self._poll_round(connector, outcome)
        batch = Batch(self.tracker, connector, self.store, self.engine, self.clock, self.stop, outcome, self.show_held)
        deadline = self.clock() + budget if budget else None
        tried: set[ReportId] = set()

        def serve(*order: tuple[Work, ...]) -> bool:
            """Returns whether the pass may go on."""
            for kinds in order:
                due = [each for each in self.store.due(self.clock(), kinds) if each not in tried]
                for reports in self._batches(due, reached):
                    outcome.out_of_time = deadline is not None and kinds != _ASKED and self.clock() > deadline
                    if self.stop.is_set() or outcome.out_of_time:
                        return False
                    with self.store.lock(reports[0].project) as held:
                        if held:
                            tried.update(reports)
                            batch.run(reports)
                            self._note_quota(connector, reports[0].project)
            return not self.stop.is_set()

        if serve(_ASKED, _CHANGED):
            recover(connector, self.store, reached, self.clock())
            # A process that found the lock taken has left its work to the holder, so every kind gets another turn.
            serve(_ASKED, _CHANGED, ("recheck",))

    def connected(self) -> Connector:
        if self._connector is None:
            try:
                self._connector = self.connect()
            except TrackerError as error:
                for project in self.tracker.settings.projects:
                    self.store.save_error(project, redact(str(error)))
                raise
        return self._connector

    def _poll_round(self, connector: Connector, outcome: PassResult) -> list[str]:
        """Returns the projects that did not fail. Starting over after each rate limit would starve the last ones."""
        failed = set()
        if not self._unpolled:
            listed = (self._list(connector, entry, outcome) for entry in self.tracker.settings.projects)
            self._round = list(dict.fromkeys(chain.from_iterable(listed)))
            self._unpolled = self._round.copy()
        while self._unpolled:
            if not self._poll(connector, self._unpolled[0], outcome):
                failed.add(self._unpolled[0])
            del self._unpolled[0]
        return [each for each in self._round if each not in failed]

    def _list(self, connector: Connector, entry: str, outcome: PassResult) -> Sequence[str]:
        """The projects of one entry. A pattern that fails holds up no other entry."""
        with self._guarded(entry, outcome):
            found = projects_in(entry, self.tracker.settings, connector)
            if entry not in self.tracker.settings.named:
                with self.store.lock(entry) as held:
                    if held:
                        self.store.save_listing(entry, found, self.clock())
                        self._note_quota(connector, entry)
            return found
        return ()

    def _poll(self, connector: Connector, project: str, outcome: PassResult) -> bool:
        """Queue the project's changes, unless another process is at work there. Returns whether all is well."""
        if self.stop.is_set():
            return False
        with self.store.lock(project) as held, self._guarded(project, outcome):
            if held:
                outcome.skipped += self._queue_changes(connector, project)
            return True
        return False

    @contextmanager
    def _guarded(self, project: str, outcome: PassResult) -> Iterator[None]:
        try:
            yield
        except (RateLimitError, DatabaseError):
            raise
        except Exception as error:
            outcome.errors.append(explained(error))
            self.store.save_error(project, redact(str(outcome.errors[-1])))

    def _queue_changes(self, connector: Connector, project: str) -> tuple[str, ...]:
        """Returns the bad input that the poll passed over."""
        policy, now = self.tracker.policy, self.clock()
        if self.store.cursor(project) is None:
            self.store.respell(project)
        # A short report with a summary must be listed too.
        fewest = self.store.fewest_replies(project)
        min_replies = policy.min_comments if fewest is None else min(fewest, policy.min_comments)
        changes = connector.changes(project, self.store.cursor(project), now - policy.lookback, min_replies)
        found: dict[ReportId, Record] = {}
        for change in changes.reports:
            found[change.report] = triage(
                change, found.get(change.report) or self.store.record(change.report), policy, now
            )
        for report, comment in changes.posted:
            if is_summary(comment.body) and comment.created > now - HOUR:
                self.store.count_post(report, comment.id, min(comment.created, now))
        self.store.save_poll(project, found.values(), changes.cursor, now)
        self._note_quota(connector, project)
        if changes.faults:
            self.store.save_error(project, redact(" ".join(changes.faults)))
        return changes.faults

    def _note_quota(self, connector: Connector, project: str) -> None:
        if quota := connector.quota(project):
            self.store.save_quota(project, quota)

    @staticmethod
    def _batches(due: list[ReportId], projects: Collection[str]) -> Iterator[list[ReportId]]:
        """Batches of one project's reports. Projects take turns, so that none waits out another's backlog."""
        queues: dict[str, list[ReportId]] = {project: [] for project in projects}
        for report in due:
            queues.get(report.project, []).append(report)
        cut = ([queue[at : at + BATCH_SIZE] for at in range(0, len(queue), BATCH_SIZE)] for queue in queues.values())
        return (batch for turn in zip_longest(*cut) for batch in turn if batch)
