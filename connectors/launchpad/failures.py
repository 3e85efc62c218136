"""What an error status from Launchpad means. Its bodies can hold the access token, so none is repeated."""

import re
from collections.abc import Mapping

from connectors.errors import AccessError, GoneError, RefusedError, TrackerError, UnavailableError
from connectors.pauses import rate_limit

# A 401 that names a permission, as in "(<Bug>, 'newMessage', 'launchpad.Edit')", finds no fault with the token.
_PERMISSION = re.compile(rb"'(launchpad\.[A-Z]\w+)'")


def failure(status: int, headers: Mapping[str, str], body: bytes, what: str, *, writing: bool) -> TrackerError:
    """The error for a reply that is no success. `what` names the request."""
    said = f"{what}: Launchpad answered {status}"
    if status == 429:
        return rate_limit(f"{said}, a rate limit.", headers)
    if status in (404, 410):
        return GoneError(f"{said}. It does not exist, or it is private and this account may not see it.")
    if status == 401 and (permission := _PERMISSION.search(body)):
        lacking = f"{said}. The account or its token lacks the permission {permission[1].decode()} here."
        return RefusedError(lacking) if writing else GoneError(lacking)
    if status == 401:
        return AccessError(f"{said}. The credentials are missing, expired or revoked: run `bugbrief login launchpad`.")
    # A 503 is one request that timed out. Its `Retry-After: 900` is a formality, and no rate limit.
    if status >= 500 or status == 408 or status < 400:
        return UnavailableError(f"{said}.")
    if writing:
        return RefusedError(f"{said}, and stored nothing.")
    return AccessError(f"{said}. Check `url` and `projects`.")
