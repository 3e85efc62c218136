"""Run every tracker's worker side by side: once, or on a schedule until told to stop."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Event

import structlog

from bot.config.load import Config, Tracker
from bot.run.batch import Engine, PassResult
from bot.run.dry_run import DryRun, showing_held
from bot.run.worker import Worker, utc_now
from bot.store.database import IN_MEMORY, Database
from bot.store.ledger import StoredLedger
from bot.store.store import Store
from connectors.base import Connector
from connectors.errors import AccessError
from connectors.registry import connect
from summarizer.errors import BugbriefError, InputError
from summarizer.readers.llm.ledger import Ledger

log = structlog.get_logger(__name__)

_LONGEST_STAY = timedelta(seconds=90)
"""How long a single run waits for held-up work. After that, the next run takes it up."""


@contextmanager
def open_workers(
    config: Config,
    stop: Event,
    show: Callable[[str], None],
    engine_for: Callable[[Tracker, Ledger], Engine],
    clock: Callable[[], datetime] = utc_now,
) -> Iterator[list[Worker]]:
    """A worker for each tracker. A dry run hands its writes to `show`, and keeps its state in memory alone."""

    def open_connector(tracker: Tracker) -> Connector:
        real = connect(tracker.settings)
        return DryRun(real, show, clock) if config.dry_run else real

    with closing(Database(IN_MEMORY if config.dry_run else config.database)) as database:
        yield [
            Worker(
                tracker,
                partial(open_connector, tracker),
                Store(database, tracker.settings.address),
                engine_for(tracker, StoredLedger(database, clock)),
                clock,
                stop,
                showing_held(show) if config.dry_run else None,
            )
            for tracker in config.trackers
        ]


def run_once(workers: Sequence[Worker]) -> None:
    """Make one full pass. If anything failed, raises one error that names it all, after the rest is done."""
    with ThreadPoolExecutor(len(workers)) as pool:
        errors = [error for each in pool.map(_full_pass, workers) for error in each]
    raise_all(errors)


def raise_all(errors: Sequence[BugbriefError]) -> None:
    """Raise one error that names them all, if there are any."""
    if errors:
        kind = InputError if all(isinstance(error, InputError) for error in errors) else BugbriefError
        raise kind("\n".join(dict.fromkeys(map(str, errors))))


def serve(workers: Sequence[Worker], every: timedelta, stop: Event) -> None:
    """Poll until `stop` is set. Raises for a fault that only the admin can mend, if it is there from the start."""
    from apscheduler.executors.pool import ThreadPoolExecutor as Executor
    from apscheduler.schedulers.background import BackgroundScheduler

    for worker in workers:
        worker.engine.load(worker.tracker.summary.method)
    # It warns whenever a long pass makes it skip a turn, which is as it should be.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(executors={"default": Executor(len(workers))}, timezone=UTC)
    jobs = [_Job(worker, every) for worker in workers]
    for job in jobs:
        timing = {"seconds": every.total_seconds(), "next_run_time": utc_now(), "misfire_grace_time": None}
        scheduler.add_job(job.run, "interval", coalesce=True, max_instances=1, **timing)
    scheduler.start()
    log.info("started", trackers=len(workers), poll_every=str(every))
    stop.wait()
    if not any(job.fatal for job in jobs):
        log.info("stopping after the write in hand")
    scheduler.shutdown()
    if fatal := next((job.fatal for job in jobs if job.fatal), None):
        raise fatal


def _full_pass(worker: Worker) -> list[BugbriefError]:
    leave_at = worker.clock() + _LONGEST_STAY
    outcome = worker.run_pass()
    while outcome.resume_at and max(outcome.resume_at, worker.clock()) <= leave_at:
        log.info("waiting", tracker=worker.tracker.settings.address, until=f"{outcome.resume_at:%H:%M:%S}")
        if worker.stop.wait(max((outcome.resume_at - worker.clock()).total_seconds(), 1)):
            break
        outcome = worker.run_pass()
    return [*outcome.errors, *map(InputError, outcome.skipped)]


class _Job:
    """One worker's scheduled passes."""

    def __init__(self, worker: Worker, every: timedelta) -> None:
        self._worker = worker
        self._every = every
        self._passes = 0
        self._named: set[str] = set()
        self.fatal: BugbriefError | None = None

    def run(self) -> None:
        # A pass that used up its time has missed its next turn, and a backlog should not wait for the one after.
        while self._pass().out_of_time and not self._worker.stop.is_set():
            pass

    def _pass(self) -> PassResult:
        self._passes += 1
        outcome = self._worker.run_pass(budget=self._every)
        for fault in outcome.skipped:
            if fault not in self._named:
                log.warning("skipped bad input", reason=fault)
        self._named = set(outcome.skipped)
        for error in outcome.errors:
            if self._passes == 1 and isinstance(error, AccessError | InputError):
                self.fatal = error
                self._worker.stop.set()
            else:
                log.error(str(error), tracker=self._worker.tracker.settings.address)
        return outcome
