"""What a reply's HTTP headers say about time. Header names are looked up in lower case."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime


def server_time(headers: Mapping[str, str]) -> datetime:
    """When the reply was sent, by the server's clock, which ours may not match."""
    return _moment(headers.get("date", "")) or datetime.now(UTC)


def retry_after(headers: Mapping[str, str]) -> timedelta:
    """The pause that a rate limit asks for, in seconds or as a date. One minute if it names none."""
    value = headers.get("retry-after", "").strip()
    if value.isdecimal() and len(value) < 10:
        return timedelta(seconds=int(value))
    if moment := _moment(value):
        return max(moment - server_time(headers), timedelta(seconds=1))
    return timedelta(minutes=1)


def _moment(text: str) -> datetime | None:
    try:
        return parsedate_to_datetime(text).astimezone(UTC)
    except ValueError:
        return None
