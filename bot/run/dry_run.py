"""A dry run: the same path as a real one, down to a connector that shows each write and sends none."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from typing import cast

from bot.run.batch import Show
from bot.store.record import digest
from connectors.base import Capabilities, Changes, Connector, OwnComment, Quota, Reaction, Report, ReportId
from connectors.registry import TakesPatterns


def showing_held(show: Callable[[str], None]) -> Show:
    """Shows each summary that a real run would hold back, once."""
    seen: set[str] = set()

    def show_held(url: str, reason: str, body: str) -> None:
        if (key := digest(f"{url} {body}")) not in seen:
            seen.add(key)
            show(f"=== Would hold back on {url} ({reason}):\n\n{body}\n")

    return show_held


class DryRun:
    """Reads from the real tracker, and lays the pretended writes over what it reads."""

    def __init__(self, real: Connector, show: Callable[[str], None], clock: Callable[[], datetime]) -> None:
        self._real = real
        self._show = show
        self._clock = clock
        self._numbers = count(1)
        self._urls: dict[ReportId, str] = {}
        self._links: dict[ReportId, dict[str | None, str]] = {}
        self._own: dict[ReportId, dict[str, OwnComment]] = {}
        self._pretended: defaultdict[ReportId, dict[str, OwnComment]] = defaultdict(dict)

    @property
    def login(self) -> str:
        return self._real.login

    @property
    def handle(self) -> str:
        return self._real.handle

    @property
    def capabilities(self) -> Capabilities:
        return self._real.capabilities

    def projects(self, pattern: str) -> Sequence[str]:
        return cast(TakesPatterns, self._real).projects(pattern)

    def changes(self, project: str, cursor: str | None, since: datetime, min_replies: int) -> Changes:
        return self._real.changes(project, cursor, since, min_replies)

    def revisions(self, report: ReportId, comment: OwnComment) -> Sequence[OwnComment]:
        return () if comment.id in self._pretended[report] else self._real.revisions(report, comment)

    def is_maintainer(self, project: str, account: str) -> bool:
        return self._real.is_maintainer(project, account)

    def check_rights(self, project: str) -> str | None:
        return self._real.check_rights(project)

    def quota(self, project: str) -> Quota | None:
        return self._real.quota(project)

    def find_summaries(self, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
        return self._real.find_summaries(projects, phrase)

    def read(self, report: ReportId) -> Report:
        real = self._real.read(report)
        self._urls[report] = real.thread.url
        self._links[report] = {each.id: each.url for each in (*real.thread.comments, *real.unquotable)}
        self._own[report] = {each.id: each for each in real.own} | self._pretended[report]
        return replace(real, own=tuple(self._own[report].values()))

    def post(self, report: ReportId, body: str) -> str:
        comment = OwnComment(f"dry-run-{next(self._numbers)}", body, self._clock(), self._urls[report])
        self._pretend(report, comment, f"Would post on {comment.url}:\n\n{body}")
        return comment.id

    def edit(self, report: ReportId, comment: str, body: str) -> None:
        edited = replace(self._own[report][comment], body=body, edited=self._clock())
        self._pretend(report, edited, f"Would change {edited.url} to:\n\n{body}")

    def withdraw(self, report: ReportId, comment: str) -> None:
        withdrawn = replace(self._own[report][comment], withdrawn=True)
        self._pretend(report, withdrawn, f"Would withdraw {withdrawn.url}")

    def purge(self, report: ReportId, comment: str) -> None:
        self._show(f"=== Would delete the earlier revisions of {self._own[report][comment].url}\n")

    def acknowledge(self, report: ReportId, comment: str, reaction: Reaction = "eyes") -> None:
        self._show(f"=== Would react with :{reaction}: to the command at {self._links[report][comment]}\n")

    def pin(self, report: ReportId, comment: str) -> None:
        self._show(f"=== Would pin the summary on {self._urls[report]}\n")

    def _pretend(self, report: ReportId, comment: OwnComment, text: str) -> None:
        self._pretended[report][comment.id] = comment
        self._show(f"=== {text.rstrip()}\n")
