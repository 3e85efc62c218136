"""Read a project's long reports for a digest, and leave the bot a share of the quota."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, partial

import structlog

from bot.admin.errand import Errand
from bot.commands.permissions import HOUR
from bot.decide.request import Preview
from connectors.base import Change, ReportId
from connectors.errors import GoneError, TrackerError
from summarizer import limits
from summarizer.errors import BugbriefError, InputError
from summarizer.summary import Request

log = structlog.get_logger(__name__)

_START = datetime(1990, 1, 1, tzinfo=UTC)
_RESERVE = 0.2
_FAILURES_IN_A_ROW = 5


@dataclass
class Survey(Errand):
    def listing(self, since: datetime | None, min_replies: int) -> list[Change]:
        """The reports that may be that long. Bad input that the connector passed over is added to `errors`."""
        log.info("listing reports", project=self.project)
        found = self.patiently(
            lambda: self.connector.changes(self.project, None, max(since or _START, _START), min_replies)
        )
        self.errors += map(InputError, found.faults)
        return [each for each in found.reports if each.replies is None or each.replies >= min_replies]

    def requests(self, changes: list[Change], preview: Preview) -> Iterator[Request | None]:
        """One for each report, or None if it is gone, excluded or unreadable. What failed is added to `errors`."""
        failures = 0
        for change in changes:
            self._keep_reserve()
            try:
                yield self.patiently(partial(self._request, change.report, preview))
                failures = 0
            except GoneError:
                yield None
            except (TrackerError, InputError) as error:
                kind = InputError if isinstance(error, InputError) else BugbriefError
                self.errors.append(kind(f"{change.report}: {error}"))
                failures += isinstance(error, TrackerError)
                if failures == _FAILURES_IN_A_ROW:
                    self.errors.append(BugbriefError(f"{self.project}: the rest was not read, after so many failures."))
                    return
                yield None

    def _request(self, report: ReportId, preview: Preview) -> Request | None:
        connector = self.connector
        found = connector.read(report)
        if found.pull_request or preview.policy.exclude_labels & {label.lower() for label in found.labels}:
            return None
        limits.check(found.thread)
        is_maintainer = cache(partial(connector.is_maintainer, report.project))
        return preview.request(found, connector.handle, connector.capabilities.dialect, is_maintainer)

    def _keep_reserve(self) -> None:
        """The running bot shares the account, and must still be able to answer commands."""
        quota = self.connector.quota(self.project)
        if quota and quota.left <= _RESERVE * quota.limit:
            wait = min(quota.resets_at - self.worker.clock(), HOUR)
            if wait > timedelta():
                log.info("waiting, to leave the bot the rest of the quota", until=f"{quota.resets_at:%H:%M} UTC")
                self.pause(wait)
