"""Finds a target's changed bugs. A search gives no times or counts, so each bug that may be news costs a request."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import chain, pairwise

from connectors.base import COMMAND_LIFE, Change, Changes, OwnComment, ReportId, may_hold_command
from connectors.errors import GoneError
from connectors.launchpad.api import Api, encode
from connectors.launchpad.replies import Bug, Page, Task, messages, pages
from connectors.launchpad.threads import as_own
from connectors.watermark import TICK, Sighting, Watermark

_MAIL_DELAY = timedelta(hours=1)
"""A comment sent by mail bears the time of sending, not of arrival."""
_TAIL = 20


def search(api: Api, project: str, **arguments: object) -> Iterator[tuple[Task, ...]]:
    """Pages of tasks. By default Launchpad would leave out closed bugs and duplicates."""
    query = encode("searchTasks", arguments | {"status": api.statuses, "omit_duplicates": False})
    return pages(api, Page[Task], f"{api.root}{project}?{query}")


class Poll:
    """One look at one target."""

    def __init__(self, api: Api, login: str, project: str, watermark: Watermark) -> None:
        self._api = api
        self._login = login
        self._project = project
        self._watermark = watermark
        self._bugs: dict[int, Bug | None] = {}
        self._open: set[int] = set()
        self._posted: list[tuple[ReportId, OwnComment]] = []

    def changes(self, min_replies: int, *, sole_project: bool) -> Changes:
        """Unless this is the `sole_project`, a bug that is closed here may be open in another of ours."""
        if self._watermark.polled is None:
            self._look_back(min_replies)
        polled = self._catch_up()
        if earlier := self._watermark.rewound(polled):
            again = Poll(self._api, self._login, self._project, earlier)
            return again.changes(min_replies, sole_project=sole_project)
        found, changes = {}, []
        for bug in filter(None, self._bugs.values()):
            found[bug.id] = _sighting(bug)
            if found[bug.id] != self._watermark.seen.get(bug.id):
                is_open = not bug.duplicate_of_link and (bug.id in self._open or not sole_project)
                report = ReportId(self._project, str(bug.id))
                replies = max(bug.message_count - 1, 0)
                changes.append(Change(report, bug.date_last_updated, is_open, replies, self._commanded(bug)))
        return Changes(tuple(changes), self._watermark.cursor_after(found, polled), posted=tuple(self._posted))

    def _look_back(self, min_replies: int) -> None:
        """On first sight take the long bugs, longest first, and leave only the last day to `_catch_up`."""
        for number in chain.from_iterable(self._search("-message_count")):
            if (bug := self._bug(number)) and bug.message_count <= min_replies:
                break
        self._watermark = Watermark(start=max(self._watermark.start, self._api.now - COMMAND_LIFE))

    def _catch_up(self) -> datetime:
        """Fetch bugs, latest first, until the rest are as we left them. Returns the server's time at the search."""
        polled = None
        for page in self._search("-date_last_updated"):
            polled = polled or self._api.now
            for place, number in enumerate(page):
                bug = self._bug(number)
                if bug and _sighting(bug) == self._watermark.seen.get(number) and self._in_known_order(page[place:]):
                    return polled
        return polled or self._api.now

    def _in_known_order(self, numbers: Sequence[int]) -> bool:
        """A change that was committed late shows as a bug out of its place."""
        seen = self._watermark.seen
        if not all(number in seen for number in numbers):
            return False
        return all(seen[later].updated >= seen[earlier].updated for later, earlier in pairwise(numbers))

    def _search(self, order: str) -> Iterator[list[int]]:
        """Pages of bug numbers."""
        since = (self._watermark.start - TICK).isoformat()
        for tasks in search(self._api, self._project, modified_since=since, order_by=[order, "id"]):
            self._open.update(task.bug for task in tasks if not task.is_complete)
            yield list(dict.fromkeys(task.bug for task in tasks))

    def _bug(self, number: int) -> Bug | None:
        """None if it has just been made private."""
        if number not in self._bugs:
            self._bugs[number] = None
            with suppress(GoneError):
                self._bugs[number] = self._api.get(Bug, f"{self._api.root}bugs/{number}")
        return self._bugs[number]

    def _commanded(self, bug: Bug) -> bool:
        """Look at the bug's last few comments, unless none of them can be new. The account's own are noted."""
        before = self._watermark.seen.get(bug.id)
        first_new = before.mark if before else 1
        if bug.date_last_updated < self._watermark.start or bug.message_count <= first_new:
            return False
        first = max(first_new, bug.message_count - _TAIL)
        try:
            tail = messages(self._api, bug.id, first, _TAIL)
        except GoneError:
            return False
        report = ReportId(self._project, str(bug.id))
        self._posted += [(report, as_own(each)) for each in tail if each.owner == self._login]
        new = [each for each in tail if before or each.date_created >= self._watermark.start - _MAIL_DELAY]
        unread = first > first_new and len(new) == len(tail)
        return unread or any(each.shown and may_hold_command(each.content or "") for each in new)


def _sighting(bug: Bug) -> Sighting:
    return Sighting(bug.date_last_updated, bug.message_count)
