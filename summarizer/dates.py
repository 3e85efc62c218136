"""Dates as people and their tools spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

# Windows PowerShell writes a date as /Date(1707816600000)/.
_EPOCH = re.compile(r"(?P<number>-?\d+(?:\.\d+)?)|/Date\((?P<milliseconds>\d+)(?:[+-]\d{4})?\)/")
_YEAR_FIRST = re.compile(r"\d{4}\D")
# An offset needs no name. Besides, dateutil reads "GMT+2" in the POSIX way, as two hours behind.
_ZONE_NAME = re.compile(r"(?:GMT|UTC)(?=[+-])|(?<=[+-]\d{4}) \(.*\)$")
_LONGEST = 100
_ADVICE = "write it like 2024-02-01T09:30:00Z"


def read_date(value: object) -> object:
    """Turn a date's text into a datetime, and refuse what has two readings. Epoch numbers pass through."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if epoch := _EPOCH.fullmatch(text):
        return epoch["number"] or epoch["milliseconds"]
    if len(text) > _LONGEST:
        raise ValueError(f"this is too long for a date; {_ADVICE}")
    # The readings agree only if the text gives the year, month and day, and leaves no doubt about their order.
    readings = {_parse(text, 1, day_first=False), _parse(text, 2, day_first=not _YEAR_FIRST.match(text))}
    if len(readings) > 1:
        raise ValueError(f"the date {text!r} can be read in more than one way; {_ADVICE}")
    return readings.pop()


def _parse(text: str, filler: int, *, day_first: bool) -> datetime:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int:
        if name and offset is None:
            raise LookupError(name)
        return offset or 0

    default = datetime(2000 + filler, filler, filler, tzinfo=UTC)
    try:
        return parser.parse(_ZONE_NAME.sub("", text), default=default, dayfirst=day_first, tzinfos=zone)
    except LookupError as error:
        raise ValueError(f"the time zone {error.args[0]!r} in {text!r} is not an offset; {_ADVICE}") from None
    except (ValueError, ArithmeticError):
        raise ValueError(f"{text!r} is not a date; {_ADVICE}") from None
