"""Summarize the long reports that `lookback` left alone. What is done is in the database, so a new run resumes."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import structlog

from bot.admin.errand import Errand, Stopped
from bot.commands.permissions import HOUR
from bot.decide.policy import next_slot, triage
from bot.render.wording import counted, when
from bot.run.batch import Batch, PassResult
from bot.run.worker import BATCH_SIZE
from connectors.base import Change
from connectors.errors import TrackerError

log = structlog.get_logger(__name__)


@dataclass
class Backfill(Errand):
    """Queues no more than the cap allows at once, so a running bot never finds a backlog ahead of its own work."""

    left: list[Change] = field(default_factory=list)
    posted: int = 0
    passed_over: int = 0

    def run(self, within: timedelta | None, yield_for: timedelta | None) -> None:
        """Work up to the cap. With `yield_for`, go on each time that the cap has had room for that long."""
        policy = self.worker.tracker.policy
        try:
            self.left = list(filter(self._wanted, self.survey(within, policy.min_comments)))
            while self.left:
                if (room := policy.max_new_per_hour - self._recent_posts()[0]) > 0:
                    self._serve(self.left[: min(room, BATCH_SIZE)])
                elif yield_for and policy.max_new_per_hour:
                    log.info("waiting for max_new_per_hour", project=self.project, left=len(self.left))
                    self.pause(self._slot() - self.worker.clock() + yield_for)
                else:
                    return
        except Stopped:
            pass
        except TrackerError as error:
            self.errors.append(error)

    def account(self, *, dry_run: bool) -> str:
        """How far it got, and how to go on."""
        posted = counted(self.posted, "summary", "summaries") + (" would be posted" if dry_run else " posted")
        text = f"{self.project}: {posted}, {self.passed_over:,} passed over, {len(self.left):,} to go."
        if not (cap := self.worker.tracker.policy.max_new_per_hour):
            return f"{text} max_new_per_hour is 0, which allows none."
        if drafts := self.worker.store.overview.drafts(self.project):
            return f"{text} For {len(drafts):,}, a draft awaits `bugbrief review`."
        if dry_run:
            rest = f" The rest would follow at {cap} an hour." if self.left else ""
            return f"{text}{rest} Add --live to post." if self.posted else text + rest
        if not self.left:
            return text
        return f"{text} Run this again {when(self._slot(), self.worker.clock())}, or with --wait."

    def _wanted(self, change: Change) -> bool:
        """Open, with no summary, and not already found too short."""
        record = self.worker.store.record(change.report)
        if not change.open or record.watched or record.comment_id:
            return False
        if record.replies is None or record.decided_at is None or change.updated >= record.decided_at:
            return True
        return record.replies >= self.worker.tracker.policy.min_comments

    def _serve(self, changes: list[Change]) -> None:
        """Each report gets one try. One that fails, or must wait for a lull, stays queued for the bot."""
        worker, started = self.worker, self.worker.clock()
        outcome = PassResult(self.errors)
        batch = Batch(
            worker.tracker,
            self.connector,
            worker.store,
            worker.engine,
            worker.clock,
            worker.stop,
            outcome,
            worker.show_held,
        )

        def step() -> None:
            for change in changes:
                record = worker.store.record(change.report)
                worker.store.save(triage(change, record, worker.tracker.policy, worker.clock()))
            batch.run(change.report for change in changes)

        self.in_turn(step)
        for change in changes:
            writes = worker.store.overview.latest_writes([self.project], change.report.number)
            posted = any((each.kind, each.outcome) == ("post", "done") and each.at >= started for each in writes)
            if posted or not worker.stop.is_set():
                self.left.remove(change)
                self.posted += posted
                self.passed_over += not posted

    def _recent_posts(self) -> tuple[int, datetime | None]:
        return self.worker.store.automatic_posts(self.worker.clock() - HOUR)

    def _slot(self) -> datetime:
        return next_slot(self._recent_posts(), self.worker.tracker.policy, self.worker.clock())
