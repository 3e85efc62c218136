"""What the database knows of one tracker, as the admin sees it. Nothing here changes a row."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from sqlalchemy import URL, ColumnElement, Row, Select, Table, and_, func, select

from bot.store.database import IN_MEMORY, Database, file_of
from bot.store.tables import notices, projects, reports, writes
from connectors.base import Quota, ReportId
from connectors.settings import TrackerSettings


def open_to_read(url: URL) -> AbstractContextManager[Database]:
    """The database as it is. Until a live run has set it up or upgraded it, a copy in memory stands in."""
    if (file := file_of(url)) and not file.exists():
        return closing(Database(IN_MEMORY))
    database = Database(url, migrate=False)
    if not database.outdated:
        return closing(database)
    with closing(database):
        return closing(database.upgraded_copy())


@dataclass(frozen=True)
class ProjectState:
    polled_at: datetime | None = None
    """When a poll last went well."""
    paused_until: datetime | None = None
    error: str | None = None
    quota: Quota | None = None


@dataclass(frozen=True)
class Overview:
    database: Database
    tracker: str

    def project(self, project: str) -> ProjectState:
        for row in self._rows(select(projects).where(self._within(projects, [project]))):
            quota = Quota(row.quota_left, row.quota_limit, row.quota_resets_at) if row.quota_limit else None
            return ProjectState(row.polled_at, row.paused_until, row.error, quota)
        return ProjectState()

    def listed(self, pattern: str) -> list[str]:
        """The projects that fitted the pattern at the last poll."""
        rows = self._rows(select(projects.c.cursor).where(self._within(projects, [pattern])))
        return [name for row in rows for name in json.loads(row.cursor or "[]")]

    def served(self, settings: TrackerSettings) -> list[str]:
        """The entries of `projects`, and what fitted each pattern among them."""
        fitted = (self.listed(each) for each in settings.projects if each not in settings.named)
        return list(dict.fromkeys([*settings.projects, *filter(settings.covers, chain.from_iterable(fitted))]))

    def pending(self, project: str) -> Counter[str]:
        """How many reports await each kind of work. The slow recheck, which every summary awaits, is left out."""
        return self._tally(reports, "work", [project], reports.c.work != "recheck")

    def reasons(self, project: str) -> Counter[str]:
        """Why the reports that were read have no summary."""
        return self._tally(reports, "reason", [project], and_(reports.c.replies.is_not(None), ~reports.c.watched))

    def writes_since(self, project: str, since: datetime) -> Counter[str]:
        """The writes that went through, by kind."""
        return self._tally(writes, "kind", [project], and_(writes.c.at >= since, writes.c.outcome == "done"))

    def summaries(self, project: str) -> int:
        return self._tally(reports, "project", [project], reports.c.watched & reports.c.comment_id.is_not(None)).total()

    def reports_at(self, among: Collection[str], url: str) -> list[ReportId]:
        query = select(reports.c.project, reports.c.number).where(self._within(reports, among), reports.c.url == url)
        return [ReportId(*row) for row in self._rows(query)]

    def summarized(self, project: str) -> list[ReportId]:
        """The reports on which text of the bot's may be on show."""
        query = select(reports.c.number).where(self._within(reports, [project]), reports.c.watched)
        return [ReportId(project, row.number) for row in self._rows(query.order_by(reports.c.number))]

    def drafts(self, project: str) -> list[ReportId]:
        """The reports whose draft awaits a review."""
        query = select(reports.c.number).where(self._within(reports, [project]), reports.c.review == "waiting")
        return [ReportId(project, row.number) for row in self._rows(query.order_by(reports.c.number))]

    def failing(self, project: str) -> Sequence[Row[*tuple[Any, ...]]]:
        """The reports that are being backed off, worst first."""
        query = select(reports).where(self._within(reports, [project]), reports.c.failures > 0)
        return self._rows(query.order_by(reports.c.failures.desc()))

    def latest_writes(self, among: Collection[str], number: str | None = None) -> Sequence[Row[*tuple[Any, ...]]]:
        """The last ten, on all reports or on one, newest first and each with its report's `url`."""
        same = and_(*(reports.c[name] == writes.c[name] for name in ("tracker", "project", "number")))
        query = select(writes, reports.c.url).outerjoin(reports, same).where(self._within(writes, among, number))
        return self._rows(query.order_by(writes.c.id.desc()).limit(10))

    def notices(
        self, among: Collection[str], since: datetime, number: str | None = None
    ) -> Sequence[Row[*tuple[Any, ...]]]:
        query = select(notices).where(self._within(notices, among, number), notices.c.at >= since)
        return self._rows(query.order_by(notices.c.id.desc()))

    def _tally(self, table: Table, column: str, among: Collection[str], test: ColumnElement[bool]) -> Counter[str]:
        query = select(table.c[column], func.count()).where(self._within(table, among), test).group_by(table.c[column])
        return Counter({row[0]: row[1] for row in self._rows(query)})

    def _within(self, table: Table, among: Collection[str], number: str | None = None) -> ColumnElement[bool]:
        one = [] if number is None else [table.c.number == number]
        return and_(table.c.tracker == self.tracker, table.c.project.in_(among), *one)

    def _rows(self, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        with self.database.begin() as connection:
            return connection.execute(query).all()
