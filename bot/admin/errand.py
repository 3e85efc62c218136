"""A one-off job on one project, which may run beside the bot and may take longer than a quota lasts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import structlog

from bot.commands.permissions import DAY
from bot.run.worker import Worker
from connectors.base import Change, Connector
from connectors.errors import RateLimitError
from connectors.pauses import next_pause
from summarizer.errors import BugbriefError

log = structlog.get_logger(__name__)

_Result = TypeVar("_Result")
_BEFORE_ANY_TRACKER = datetime(1990, 1, 1, tzinfo=UTC)


class Stopped(Exception):
    """The admin has asked for a stop."""


@dataclass
class Errand:
    worker: Worker
    project: str
    errors: list[BugbriefError] = field(default_factory=list)

    @property
    def connector(self) -> Connector:
        return self.worker.connected()

    def survey(self, within: timedelta | None, min_replies: int) -> list[Change]:
        """The reports that may be that long, latest change first. The bot's own cursor stays where it is."""
        since = max(self.worker.clock() - within, _BEFORE_ANY_TRACKER) if within else _BEFORE_ANY_TRACKER
        log.info("listing reports", project=self.project)
        found = self.patiently(lambda: self.connector.changes(self.project, None, since, min_replies)).reports
        long = (each for each in found if each.replies is None or each.replies >= min_replies)
        return sorted(long, key=lambda each: each.updated, reverse=True)

    def in_turn(self, step: Callable[[], None]) -> None:
        """Take a step while holding the project's lock, which is let go for any wait."""

        def attempt() -> bool:
            with self.worker.store.lock(self.project) as held:
                if held:
                    step()
                return held

        while not self.patiently(attempt):
            self.pause(timedelta(seconds=1))

    def pause(self, length: timedelta) -> None:
        """Raises `Stopped`, even for a pause of no length."""
        if self.worker.stop.wait(length.total_seconds()):
            raise Stopped

    def patiently(self, call: Callable[[], _Result]) -> _Result:
        """Sit out each rate limit, and call again."""
        wait = timedelta()
        while True:
            self.pause(wait)
            try:
                return call()
            except RateLimitError as error:
                log.info("waiting", reason=str(error))
                wait = max(min(next_pause(error, wait), DAY), timedelta(seconds=1))
