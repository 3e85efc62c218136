"""Counts and times, as people read them."""

from datetime import datetime

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def when(moment: datetime, now: datetime) -> str:
    """Such as "3 minutes ago" or "in 2 hours"."""
    seconds = round(abs((now - moment).total_seconds()))
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            span = counted(round(seconds / length), unit)
            return f"{span} ago" if moment < now else f"in {span}"
    return "now"


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b} {moment.year}"
