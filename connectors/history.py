"""What the connectors share in telling how a report ended: a short memory, and a history that fits the present."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Generic, NamedTuple, TypeVar

from connectors.base import ReportId
from summarizer.thread import Event

LIFE = timedelta(minutes=5)
"""A fix can be merged, dropped or made private without any change to its report."""
CAPACITY = 256

_SAME_SECOND = timedelta(seconds=2)

_History = TypeVar("_History")


class _Span(NamedTuple):
    updated: datetime
    fetched: datetime


class Memory(Generic[_History]):
    """The histories that were fetched last, each good for `LIFE` or until its report changes."""

    def __init__(self) -> None:
        self._known: dict[ReportId, tuple[_Span, _History]] = {}

    def recall(self, report: ReportId, updated: datetime, now: datetime, fetch: Callable[[], _History]) -> _History:
        """`updated` is the report's time of change. Both times are by the server's clock."""
        if report in self._known:
            span, history = self._known[report]
            if span.updated == updated and span.fetched <= now < span.fetched + LIFE:
                return history
            del self._known[report]
        history = fetch()
        # Times are whole seconds, so a report that has only just changed may change again under the same time.
        if now - updated >= _SAME_SECOND:
            self._known[report] = _Span(updated, now), history
        if len(self._known) > CAPACITY:
            del self._known[next(iter(self._known))]
        return history


def ending_in(turns: Sequence[Event], present: Event) -> list[Event]:
    """A report's closings and reopenings, made to end in the one that its own fields describe.

    A history knows best who acted and when, but it may be missing, cut short, or a moment apart from the report.
    """
    if not turns:
        return [present]
    *earlier, last = turns
    if (last.kind == "reopened") != (present.kind == "reopened"):
        return [*turns, present.model_copy(update={"created": max(present.created, last.created)})]
    link = {"ref": last.ref, "url": last.url} if last.kind == present.kind and not present.ref else {}
    reason = present.reason or (last.reason if last.kind == present.kind else None)
    return [
        *earlier,
        present.model_copy(update={"created": last.created, "actor": last.actor, "reason": reason} | link),
    ]
