"""What a failed request to Bugzilla means. The body's code decides, since the HTTP status misleads."""

import re
from collections.abc import Mapping

from pydantic import BaseModel, ValidationError

from connectors.errors import AccessError, GoneError, RefusedError, TrackerError, UnavailableError
from connectors.pauses import rate_limit

# The codes are those of Bugzilla/WebService/Constants.pm.
_GONE = {100, 101, 102, 110, 111}
_NOT_SIGNED_IN = {300, 301, 305, 306, 307, 410}
_NO_SUCH_RESOURCE = 32614
_MAIL_FAILED = 68000

_ADDRESS = re.compile(r"\S+(?:@|%40)\S+")


class _Complaint(BaseModel):
    code: int
    message: str


def failure(status: int, headers: Mapping[str, str], text: str, what: str, *, writing: bool) -> TrackerError:
    """The error for a reply that is no success. `what` names the request."""
    try:
        complaint = _Complaint.model_validate_json(text)
    except ValidationError:
        return _from_status(status, headers, f"{what}: Bugzilla answered {status}", writing=writing)
    words = _ADDRESS.sub("(an address)", " ".join(complaint.message[:1000].split()))
    said = f"{what}: {words[:300].rstrip('.')} (Bugzilla error {complaint.code})"
    if status == 429 or "rate limit" in words.lower():
        return rate_limit(f"{said}.", headers)
    if complaint.code in _GONE:
        return GoneError(f"{said}.")
    if complaint.code in _NOT_SIGNED_IN:
        return AccessError(f"{said}. It needs a valid API key: make one under Preferences, API Keys.")
    # Mail goes out after a comment is stored, and the negative codes are crashes at any point.
    if complaint.code < 0 or complaint.code == _MAIL_FAILED or status >= 500:
        return UnavailableError(f"{said}.")
    if writing:
        return RefusedError(f"{said}.")
    if status in (401, 403) or complaint.code == _NO_SUCH_RESOURCE:
        return AccessError(f"{said}.")
    return UnavailableError(f"{said}.")


def _from_status(status: int, headers: Mapping[str, str], said: str, *, writing: bool) -> TrackerError:
    """For a page from a proxy or a web server, in place of Bugzilla's JSON."""
    if status == 429:
        return rate_limit(f"{said}, a rate limit.", headers)
    if status < 300:
        return UnavailableError(f"{said}, but not with what its REST API sends.")
    if status >= 500 or status == 408 or (writing and status < 400):
        return UnavailableError(f"{said}.")
    if status < 400:
        # The new address repeats the query, and with it the key.
        target = headers.get("location", "").partition("?")[0].partition("/rest/")[0]
        return AccessError(f"{said}, a redirect to {target}. If that is the site's address, set `url` to it.")
    if writing and status != 401:
        return RefusedError(f"{said}.")
    return AccessError(f"{said}. Check that `url` is the address of a Bugzilla 5.0 or later with its REST API on.")
