"""One tracker's rows."""

import json
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, RowMapping, Select, Table, and_, func, or_, select

from bot.store.database import Database, DatabaseError
from bot.store.overview import Overview
from bot.store.record import TAKEN, CommandRecord, Record, Work
from bot.store.tables import LISTS, commands, notices, projects, reports, spending, writes
from connectors.base import Quota, ReportId

WriteKind = Literal["post", "edit", "withdraw", "pin", "purge"]
WriteResult = Literal["unknown", "done", "failed", "seen"]

_KEEP_WRITES = timedelta(days=30)
_KEEP_DOUBT = timedelta(hours=1)
_SLACK = timedelta(minutes=10)
"""How far the clocks of two machines may differ."""
_MOST_NAMES = 4
"""An id that more reports share is that of a mass import, and tells nothing."""
_RECORD = TypeAdapter(Record)
_COMMAND = TypeAdapter(CommandRecord)
_COMMANDS = select(*(column.label(column.key) for column in commands.c))


class Store:
    """Each method is one short transaction. Change a project's rows only while holding its `lock`."""

    def __init__(self, database: Database, tracker: str) -> None:
        self._database = database
        self._tracker = tracker

    @property
    def overview(self) -> Overview:
        return Overview(self._database, self._tracker)

    def lock(self, project: str) -> AbstractContextManager[bool]:
        return self._database.lock(f"{self._tracker} {project}")

    def counting(self) -> AbstractContextManager[bool]:
        """All projects share the caps. Hold this from counting to taking a place, and never across a request."""
        return self._database.lock(f"caps of {self._tracker}", wait=True)

    def rewind(self, now: datetime, longest_wait: timedelta) -> None:
        """Make due whatever was stored while the clock ran ahead. `longest_wait` leaves out rechecks and reposts."""
        ahead, rows = now + _SLACK, reports.c
        far = and_(rows.work.not_in(("recheck", "wait")), rows.due_at > ahead + longest_wait)
        early = and_(rows.due_at.is_not(None), (rows.decided_at > ahead) | far)
        past = [rows.decided_at, rows.waiting_since, rows.posting_at, rows.read_at, rows.gone_since]
        limits = dict.fromkeys([*past, projects.c.polled_at, commands.c.at, writes.c.at, spending.c.at], ahead)
        with self._database.begin() as connection:
            connection.execute(reports.update().where(self._at(reports), early).values(due_at=now))
            for column, limit in (limits | {projects.c.search_at: ahead + timedelta(days=1)}).items():
                table = column.table
                ours = [self._at(table)] if "tracker" in table.c else []
                connection.execute(table.update().where(*ours, column > limit).values({column: now}))
            for row in connection.execute(
                select(projects).where(self._at(projects), projects.c.paused_until > ahead)
            ).all():
                if row.paused_until > ahead + (timedelta(seconds=row.pause_seconds or 0) or timedelta(days=1)):
                    self._set_project(connection, row.project, paused_until=None)

    # Projects

    def cursor(self, project: str) -> str | None:
        rows = self._rows(select(projects).where(self._at(projects, project=project)))
        return rows[0]["cursor"] if rows else None

    def respell(self, project: str) -> None:
        """Take over all that is stored under this name in another letter case, if nothing is under this one."""
        alike = and_(func.lower(projects.c.project) == func.lower(project), projects.c.cursor.is_not(None))
        with self._database.begin() as connection:
            old = connection.scalar(select(projects.c.project).where(self._at(projects), alike))
            if old is None or connection.scalar(select(reports.c.number).where(self._at(reports, project=project))):
                return
            connection.execute(projects.delete().where(self._at(projects, project=project)))
            for table in (projects, reports, commands, writes, notices):
                connection.execute(table.update().where(self._at(table, project=old)).values(project=project))

    def save_poll(self, project: str, found: Iterable[Record], cursor: str, now: datetime) -> None:
        """The cursor moves only together with the work that it passes."""
        with self._database.begin() as connection:
            self._set_project(connection, project, cursor=cursor, polled_at=now, error=None)
            for record in found:
                self._save(connection, record)

    def save_listing(self, pattern: str, found: Sequence[str], now: datetime) -> None:
        """A pattern's row holds its projects in place of a cursor."""
        self.save_poll(pattern, (), json.dumps(list(found)), now)

    def save_error(self, project: str, error: str, paused_until: datetime | None = None) -> None:
        with self._database.begin() as connection:
            pause = {"paused_until": paused_until} if paused_until else {}
            self._set_project(connection, project, error=error, **pause)

    def save_quota(self, project: str, quota: Quota) -> None:
        with self._database.begin() as connection:
            self._set_project(connection, project, **{f"quota_{name}": value for name, value in asdict(quota).items()})

    def paused_until(self, among: Collection[str]) -> datetime | None:
        """The end of the latest pause that the tracker asked for, in any of these projects."""
        rows = self._rows(select(projects).where(self._at(projects), projects.c.project.in_(among)))
        return max((row["paused_until"] for row in rows if row["paused_until"]), default=None)

    def pause(self, project: str) -> timedelta:
        """The length of the last pause, if no pass has gone well since."""
        rows = self._rows(select(projects).where(self._at(projects, project=project)))
        return timedelta(seconds=(rows and rows[0]["pause_seconds"]) or 0)

    def save_pause(self, project: str, length: timedelta) -> None:
        with self._database.begin() as connection:
            self._set_project(connection, project, pause_seconds=round(length.total_seconds()))

    def unsearched(self, among: Collection[str], now: datetime) -> list[str]:
        """The projects in which it is time to search for summaries from before this database."""
        due = func.coalesce(projects.c.search_at, projects.c.polled_at) <= now
        query = select(projects.c.project).where(self._at(projects), projects.c.searched.is_not(True), due)
        return [row["project"] for row in self._rows(query) if row["project"] in among]

    def search_again(self, project: str, at: datetime | None) -> None:
        """None is never."""
        with self._database.begin() as connection:
            self._set_project(connection, project, searched=at is None, search_at=at)

    # Reports

    def record(self, report: ReportId) -> Record:
        """What is known of a report, which may be nothing."""
        rows = self._rows(select(reports).where(self._at(reports, **asdict(report))))
        return _RECORD.validate_python({**rows[0], "report": report}) if rows else Record(report)

    def namesakes(self, report: ReportId, lasting_id: str) -> list[Record]:
        """What may be the same report, as it was read in another project."""
        query = select(reports.c.project, reports.c.number).where(self._at(reports, lasting_id=lasting_id))
        found = [ReportId(**row) for row in self._rows(query.limit(_MOST_NAMES + 1))]
        return [self.record(each) for each in found if each != report and len(found) <= _MOST_NAMES]

    def save(self, record: Record) -> Record:
        """Returns the record to go on with. Raises `DatabaseError` if another process has saved it meanwhile."""
        with self._database.begin() as connection:
            return self._save(connection, record)

    def due(self, now: datetime, kinds: Collection[Work]) -> list[ReportId]:
        """The reports to read now, longest waiting first."""
        query = select(reports.c.project, reports.c.number).order_by(reports.c.due_at, reports.c.number)
        wanted = query.where(self._at(reports), reports.c.due_at <= now, reports.c.work.in_(kinds))
        return [ReportId(**row) for row in self._rows(wanted)]

    def fewest_replies(self, project: str) -> int | None:
        """The length of the shortest report that has a summary."""
        query = select(func.min(reports.c.replies).label("fewest"))
        fewest: int | None = self._rows(query.where(self._at(reports, project=project, watched=True)))[0]["fewest"]
        return fewest

    # Commands

    def commands(self, report: ReportId) -> dict[str, CommandRecord]:
        rows = self._rows(_COMMANDS.where(self._at(commands, **asdict(report))))
        return {row["key"]: _COMMAND.validate_python(dict(row)) for row in rows}

    def recent_commands(self, since: datetime) -> list[CommandRecord]:
        """Those on any of the tracker's reports that count against the caps."""
        taken = and_(commands.c.at > since, commands.c.status.in_(TAKEN))
        rows = self._rows(_COMMANDS.where(self._at(commands, maintainer=False), taken))
        return [_COMMAND.validate_python(dict(row)) for row in rows]

    def save_command(self, report: ReportId, command: CommandRecord) -> None:
        with self._database.begin() as connection:
            self._upsert(connection, commands, asdict(report) | {"key": command.key}, asdict(command))

    # Writes

    def begin_write(self, report: ReportId, kind: WriteKind, asked: bool, reason: str, now: datetime) -> int:
        """Note a write before it is sent, and return its number."""
        values = {"kind": kind, "asked": asked, "reason": reason, "at": now, "outcome": "unknown", **asdict(report)}
        with self._database.begin() as connection:
            connection.execute(writes.delete().where(self._at(writes), writes.c.at < now - _KEEP_WRITES))
            inserted = writes.insert().values(tracker=self._tracker, **values).returning(writes.c.id)
            return int(connection.execute(inserted).scalar_one())

    def end_write(self, number: int, outcome: WriteResult, comment: str | None) -> None:
        with self._database.begin() as connection:
            connection.execute(writes.update().where(writes.c.id == number).values(outcome=outcome, comment_id=comment))

    def count_post(self, report: ReportId, comment: str, at: datetime) -> None:
        """Make a post that the tracker shows count against the cap, if this database did not see it sent."""
        in_doubt = and_(writes.c.outcome == "unknown", writes.c.at > at - _KEEP_DOUBT)
        # A bug may have moved, or be listed in several projects.
        known = or_(writes.c.comment_id == comment, and_(writes.c.project == report.project, in_doubt))
        if not self._rows(select(writes.c.id).where(self._at(writes, kind="post", number=report.number), known)):
            number = self.begin_write(report, "post", False, "sent by a run with another database", at)
            self.end_write(number, "seen", comment)

    def automatic_posts(self, since: datetime) -> tuple[int, datetime | None]:
        """How many unasked comments were posted, or may have been, and when the first of them was."""
        sent = and_(self._at(writes, kind="post", asked=False), writes.c.outcome != "failed", writes.c.at > since)
        (row,) = self._rows(select(func.count().label("count"), func.min(writes.c.at).label("first")).where(sent))
        return row["count"], row["first"]

    def add_notice(self, report: ReportId, text: str, now: datetime) -> None:
        with self._database.begin() as connection:
            connection.execute(notices.insert().values(tracker=self._tracker, at=now, text=text, **asdict(report)))

    def _at(self, table: Table, **values: object) -> ColumnElement[bool]:
        return and_(table.c.tracker == self._tracker, *(table.c[name] == value for name, value in values.items()))

    def _rows(self, query: Select[*tuple[Any, ...]]) -> Sequence[RowMapping]:
        with self._database.begin() as connection:
            return connection.execute(query).mappings().all()

    def _set_project(self, connection: Connection, project: str, **values: object) -> None:
        self._upsert(connection, projects, {"project": project}, values)

    def _upsert(self, connection: Connection, table: Table, key: dict[str, Any], values: dict[str, Any]) -> None:
        if not connection.execute(table.update().where(self._at(table, **key)).values(values)).rowcount:
            connection.execute(table.insert().values(key | values | {"tracker": self._tracker}))

    def _save(self, connection: Connection, record: Record) -> Record:
        saved = replace(record, version=record.version + 1)
        values = vars(saved) | _RECORD.dump_python(saved, mode="json", include={"retired", "sources", *LISTS})
        key = asdict(values.pop("report"))
        unchanged = self._at(reports, version=record.version, **key)
        if record.version == 0:
            connection.execute(reports.insert().values(tracker=self._tracker, **key, **values))
        elif not connection.execute(reports.update().where(unchanged).values(values)).rowcount:
            raise DatabaseError(f"Another process has taken over {record.report}.")
        return saved
