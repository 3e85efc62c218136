"""A cursor for trackers that list reports by their time of change, and offer no feed of changes."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from pydantic import AwareDatetime, BaseModel, ValidationError

from connectors.base import COMMAND_LIFE

OVERLAP = timedelta(minutes=5)
"""A change is stamped when its transaction starts, and may be listed only this much later."""

TICK = timedelta(microseconds=1)


class Sighting(NamedTuple):
    updated: AwareDatetime
    mark: int
    """Whatever else tells two states of the report apart."""


class Watermark(BaseModel):
    """Each poll asks again for the last few minutes, and `seen` tells the repeats from the news."""

    start: AwareDatetime
    """The next poll lists what changed at this time or later."""
    polled: AwareDatetime | None = None
    """The server's time at the last poll."""
    seen: dict[int, Sighting] = {}

    @classmethod
    def resume(cls, cursor: str | None, since: datetime) -> Self:
        """The watermark that `cursor` holds. A missing or damaged one starts afresh at `since`."""
        try:
            return cls.model_validate_json(cursor or "")
        except ValidationError:
            return cls(start=since)

    def rewound(self, now: datetime) -> "Watermark | None":
        """A fresh start, if a wrong clock has put this one into the future of the server, whose time is `now`."""
        return Watermark(start=now - COMMAND_LIFE) if self.start > now + OVERLAP else None

    def cursor_after(self, found: Mapping[int, Sighting], polled: datetime) -> str:
        """The next cursor, for a poll that began at `polled` by the server's clock."""
        seen = {**self.seen, **found}
        start = self.start
        if seen:
            latest = max(each.updated for each in seen.values())
            # Once nothing older can turn up, the overlap is dropped, so a quiet project lists no rows at all.
            start = max(start, latest + TICK if polled - latest > OVERLAP else min(latest, polled) - OVERLAP)
        recent = {number: each for number, each in seen.items() if each.updated >= start}
        return Watermark(start=start, polled=polled, seen=recent).model_dump_json()
