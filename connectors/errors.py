"""What a tracker's failure means for the caller: stop, wait, skip or look again."""

from datetime import timedelta

from connectors.base import ReportId
from summarizer.errors import BugbriefError


class TrackerError(BugbriefError):
    """A tracker failed. The message holds no secret, and no SDK exception that might is chained to it."""


class AccessError(TrackerError):
    """The credentials or the project are wrong. Nothing will work until the admin acts."""


class UnavailableError(TrackerError):
    """A passing fault. If it met a write, that write may have landed: read before writing again."""


class RateLimitError(TrackerError):
    """The tracker asks for a pause of `wait`."""

    def __init__(self, message: str, wait: timedelta) -> None:
        super().__init__(message)
        self.wait = wait


class GoneError(TrackerError):
    """This report or comment was deleted, moved away or hidden from the account."""


class MovedError(GoneError):
    """The report has left its project, and the connector can read it and write there as `to`."""

    def __init__(self, message: str, to: ReportId) -> None:
        super().__init__(message)
        self.to = to


class RefusedError(TrackerError):
    """The tracker turned this write down, and nothing was stored."""
