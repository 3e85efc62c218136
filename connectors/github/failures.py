"""What a reply from GitHub means when it is no success. Pure, so that every case can be tested without a server."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from connectors.base import Quota
from connectors.errors import AccessError, GoneError, RateLimitError, RefusedError, TrackerError, UnavailableError
from connectors.headers import retry_after, server_time

NOT_PERMITTED = "not accessible"
"""GitHub's words for a permission that a token or App lacks."""

_FIRST_PAUSE = timedelta(seconds=60)
_LONGEST_PAUSE = timedelta(hours=1)
_SAYS_SLOW_DOWN = re.compile("rate limit|abuse detection|submitted too quickly", re.IGNORECASE)
_LIMIT_TYPES = ("RATE_LIMITED", "RATE_LIMIT")
_PASSING_TYPES = ("INTERNAL", "SERVICE_UNAVAILABLE", "TIMEOUT")
_SAYS_TRY_AGAIN = re.compile("something went wrong|timed? ?out|try again", re.IGNORECASE)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    text: str

    @property
    def quota(self) -> Quota | None:
        """That of the REST API at large. Search and GraphQL each report one of their own."""
        figures = [self.headers.get(f"x-ratelimit-{name}", "") for name in ("remaining", "limit", "reset")]
        if self.headers.get("x-ratelimit-resource", "core") != "core":
            return None
        if not all(each.isdecimal() and len(each) <= 10 for each in figures):
            return None
        left, limit, reset = map(int, figures)
        return Quota(left, limit, datetime.fromtimestamp(reset, UTC))

    @property
    def complaint(self) -> str:
        """GitHub's own words for what is wrong. A proxy's error page has none."""
        try:
            content = json.loads(self.text)
            details = [
                each.get("message", "") if isinstance(each, dict) else each for each in content.get("errors", [])
            ]
            return " ".join(": ".join(filter(None, [content["message"], *details])).split())[:300]
        except (ValueError, KeyError, TypeError, AttributeError):
            return ""


def failure(reply: Reply, what: str, *, writing: bool, limits_in_a_row: int) -> TrackerError:
    """The error for a failed request, which `what` names."""
    said = f"{what}: GitHub answered {reply.status} {reply.complaint}".rstrip(". ")
    if (wait := _pause(reply, limits_in_a_row)) is not None:
        return RateLimitError(f"{said}. It asks for a pause of {wait.total_seconds():.0f} seconds.", wait)
    if reply.status == 401:
        return AccessError(f"{said}. The token or key is missing, wrong, expired or revoked: supply a valid one.")
    if reply.status in (404, 410):
        return GoneError(f"{said}. It does not exist, or it is private and the token may not see it.")
    if reply.status >= 500 or reply.status == 408:
        return UnavailableError(f"{said}.")
    if reply.status < 400:
        if writing:
            return UnavailableError(f"{said}. The issue or repository has moved since it was read.")
        return AccessError(f"{said}, a redirect. Check that `url` is the API root.")
    if writing and NOT_PERMITTED in reply.complaint:
        return AccessError(f"{said}. Give the token or App permission to write issues.")
    if writing:
        return RefusedError(f"{said}.")
    if reply.status in (403, 451):
        return AccessError(f"{said}. Check that the token or App may read this repository's issues.")
    return UnavailableError(f"{said}.")


def query_failure(reply: Reply) -> TrackerError | None:
    """The passing fault in a GraphQL reply, whose status is 200 all the same. Its words may name what is private."""
    try:
        errors = [(each.get("type"), str(each.get("message"))) for each in json.loads(reply.text)["errors"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    if any(kind in _LIMIT_TYPES or _SAYS_SLOW_DOWN.search(message) for kind, message in errors):
        wait = _pause(replace(reply, status=429), 0) or _FIRST_PAUSE
        return RateLimitError(f"GitHub's GraphQL API asks for a pause of {wait.total_seconds():.0f} seconds.", wait)
    if any(kind in _PASSING_TYPES or _SAYS_TRY_AGAIN.search(message) for kind, message in errors):
        return UnavailableError("GitHub's GraphQL API could not finish a query.")
    return None


def _pause(reply: Reply, limits_in_a_row: int) -> timedelta | None:
    """How long a rate limit asks us to wait, by docs.github.com's "Rate limits for the REST API"."""
    if reply.status not in (403, 422, 429):
        return None
    if "retry-after" in reply.headers:
        return retry_after(reply.headers)
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.status != 422 and reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return timedelta(seconds=max(int(reset) - server_time(reply.headers).timestamp(), 0) + 1)
    if reply.status == 429 or _SAYS_SLOW_DOWN.search(reply.complaint):
        return min(_FIRST_PAUSE * (1 << min(limits_in_a_row, 10)), _LONGEST_PAUSE)
    return None
