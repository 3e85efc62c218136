"""How long to keep away from a tracker whose rate limit names no time."""

from collections.abc import Mapping
from datetime import timedelta

from connectors.errors import RateLimitError
from connectors.headers import retry_after

LONGEST_GUESS = timedelta(hours=2)
"""Mozilla's Bugzilla blocks an address for an hour, and starts that hour anew at each request (`BlockIP.pm`)."""


class UntimedLimitError(RateLimitError):
    """The tracker did not say for how long, so `wait` is only the first guess."""


def rate_limit(message: str, headers: Mapping[str, str]) -> RateLimitError:
    kind = RateLimitError if headers.get("retry-after") else UntimedLimitError
    return kind(message, retry_after(headers))


def next_pause(error: RateLimitError, last: timedelta) -> timedelta:
    """`last` is the pause before this one, or zero if the tracker has let a whole piece of work through since."""
    if isinstance(error, UntimedLimitError):
        return min(max(2 * last, error.wait), LONGEST_GUESS)
    return error.wait
