"""Open the database, bring its schema up to date, and lock work against other processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import URL, Connection, MetaData, NullPool, StaticPool, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.store.record import digest
from summarizer.errors import BugbriefError, InputError

IN_MEMORY = make_url("sqlite://")

# Found by path, since any project may have a package of that name. A wheel has them here, and a checkout at its top.
_HERE = Path(__file__).parent
MIGRATIONS = _HERE / "migrations" if (_HERE / "migrations").is_dir() else _HERE.parents[1] / "migrations"

_MIGRATING = threading.Lock()  # Alembic keeps its context in a module.

# A cluster that was made without a locale has no encoding, and the driver would hand back bytes.
_ENCODING = {"client_encoding": "utf8"}
# By default a machine that dies without closing its connections is waited for, and keeps its locks, for over two hours.
_CLIENT_LIMITS = {"connect_timeout": "30", "keepalives_idle": "30", "tcp_user_timeout": "60000"}
_SERVER_LIMITS = "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"


class DatabaseError(BugbriefError):
    """The database cannot be used. Nothing is written to a tracker without it."""


def file_of(url: URL) -> Path | None:
    """The file of an SQLite database that has one."""
    name = url.database if url.get_backend_name() == "sqlite" else None
    return Path(name) if name and name != ":memory:" else None


class Database:
    """A database at today's schema."""

    def __init__(self, url: URL, *, migrate: bool = True) -> None:
        """Raises `DatabaseError` if it cannot be opened, or is from a newer release, which is left untouched.

        Without `migrate` nothing is written, and it may be `outdated`: its schema is missing or old.
        """
        self.url = url
        sqlite = url.get_backend_name() == "sqlite"
        if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            url = url.set(drivername="postgresql+psycopg", query=_ENCODING | _CLIENT_LIMITS | dict(url.query))
        self._name = (url.database or "in memory") if sqlite else url.set(query={}).render_as_string()
        self._file = file_of(url)
        self._turn = threading.RLock() if sqlite else nullcontext()
        try:
            if sqlite:
                options = {"check_same_thread": False, "timeout": 60}
                self._engine = create_engine(url, connect_args=options, poolclass=StaticPool)
            else:
                self._engine = create_engine(url, pool_pre_ping=True)
                self._sessions = create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
        except ArgumentError:
            raise InputError(f"`database`: SQLAlchemy cannot read the URL of {self._name}.") from None
        except ImportError as error:
            driver = "'.[postgres]'" if url.drivername == "postgresql+psycopg" else error.name
            raise InputError(f"`database`: to use {self._name}, install its driver: pip install {driver}") from None
        lock = self._file_lock("schema") if migrate else None
        with _MIGRATING, self.begin() as connection, lock or nullcontext():
            self._migrate(connection, allowed=migrate)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        """A transaction. None is ever held across a call to a tracker."""
        with self._turn, self._explaining(), self._engine.begin() as connection:
            yield connection

    @contextmanager
    def lock(self, name: str, *, wait: bool = False) -> Iterator[bool]:
        """Try or `wait` for a lock, and yield whether it is held. It dies with its process."""
        if self._engine.name == "postgresql":
            with self._explaining(), self._sessions.connect() as session:
                session.exec_driver_sql(_SERVER_LIMITS)
                take = func.pg_advisory_lock if wait else func.pg_try_advisory_lock
                held = session.scalar(select(take(_key(name)))) or wait
                yield bool(held)
                if held:  # Closing frees it too, but only once the server notices.
                    session.execute(select(func.pg_advisory_unlock(_key(name))))
        elif lock := self._file_lock(name):
            with self._explaining():
                try:
                    held = lock.acquire(blocking=wait)
                except Timeout:
                    held = None
            with held or nullcontext():
                yield held is not None
        else:
            yield True

    def verify(self) -> None:
        """Read every page of an SQLite file. Raises `DatabaseError` if it is damaged."""
        if self._file:
            with self.begin() as connection:
                if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
                    raise self._damaged()

    def upgraded_copy(self) -> "Database":
        """An outdated database's rows at today's schema, in memory. This one is left as it is."""
        copy, tables = Database(IN_MEMORY, migrate=False), MetaData()
        with _MIGRATING, self.begin() as source, copy.begin() as target:
            command.upgrade(_alembic(target), self._schema or "base")
            tables.reflect(target, only=lambda name, _: name != "alembic_version")
            for table in tables.sorted_tables:
                for rows in source.execute(table.select()).mappings().partitions(1000):
                    target.execute(table.insert(), [dict(row) for row in rows])
            command.upgrade(_alembic(target), "head")
        return copy

    def _file_lock(self, name: str) -> BaseFileLock | None:
        return FileLock(Path(f"{self._file.resolve()}.locks", digest(name))) if self._file else None

    def _migrate(self, connection: Connection, *, allowed: bool) -> None:
        config = _alembic(connection)
        steps = [step.revision for step in ScriptDirectory.from_config(config).walk_revisions()]
        current = MigrationContext.configure(connection).get_current_revision()
        if current is not None and current not in steps:
            raise DatabaseError(
                f"The database {self._name} is from a newer bugbrief (schema {current}), and was left untouched. "
                "Upgrade bugbrief, or name another `database`."
            )
        self._schema = steps[0] if allowed else current
        self.outdated = self._schema != steps[0]
        if self.outdated:
            return
        if self._engine.name == "sqlite":
            # Commits then wait for no disk. A power cut may lose the last few, but the tracker is the truth.
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
        if current == steps[0]:
            return
        # One process migrates at a time, and one that is killed midway leaves nothing behind.
        if self._engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        elif self._engine.name == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(_key("migrations"))))
        command.upgrade(config, "head")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, OSError) as error:
            code = getattr(getattr(error, "orig", None), "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged() from None
            cause = " ".join(str(error.orig if isinstance(error, DBAPIError) else error).split())
            raise DatabaseError(f"Cannot use the database {self._name}: {cause}. Check `database`.") from None

    def _damaged(self) -> DatabaseError:
        return DatabaseError(
            f"The database {self._name} is damaged, or is no database. If `database` names the right file, stop the "
            "bot and delete it, with any -wal and -shm files beside it. Summaries and commands are then read from the "
            "trackers again. Lost are which summaries people deleted, what was skipped or dropped in reviews, what old "
            "revisions quoted, and the counts behind the caps."
        )


def _alembic(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _key(name: str) -> int:
    return int(digest(name)[:15], 16)
