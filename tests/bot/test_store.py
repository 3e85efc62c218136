import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import make_url

from bot.record import Record, Source
from bot.store.database import Database, DatabaseError
from bot.store.store import Store
from bot.store.tables import metadata
from connectors.base import ReportId
from summarizer.errors import BugbriefError

NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)
REPORT = ReportId("acme", "1")
HOLD = """
import sys, sqlalchemy
from bot.store.database import Database
with Database(sqlalchemy.make_url(sys.argv[1])).lock("work") as held:
    print(held, flush=True)
    input()
"""


@pytest.fixture
def url(tmp_path):
    return make_url(f"sqlite:///{tmp_path}/bot.db")


@pytest.fixture
def database(url):
    with closing(Database(url)) as database:
        yield database


def test_the_migrations_build_todays_schema(database):
    with database.begin() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_record_comes_back_as_saved_and_only_for_its_tracker(database):
    sources = {"7": Source("https://example.org/7", "ab", NOON, NOON, ("9",))}
    saved = Store(database, "one").save(Record(REPORT, work="lull", due_at=NOON, retired=("8",), sources=sources))
    assert Store(database, "one").record(REPORT) == saved
    assert Store(database, "two").record(REPORT) == Record(REPORT)


def test_the_cursor_stays_if_the_work_before_it_cannot_be_stored(database):
    store = Store(database, "one")
    store.save_poll("acme", [Record(REPORT)], "first", NOON)
    with pytest.raises(DatabaseError):
        store.save_poll("acme", [Record(REPORT, version=7)], "second", NOON)
    assert store.cursor("acme") == "first"


def test_a_lock_keeps_out_another_process_and_dies_with_its_holder(url, database):
    command = [sys.executable, "-c", HOLD, url.render_as_string(hide_password=False)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "True\n"
        with database.lock("work") as same, database.lock("other work") as other:
            assert (same, other) == (False, True)
        holder.kill()
    with database.lock("work") as held:
        assert held


def test_a_database_from_a_newer_release_is_refused_untouched(url, tmp_path):
    with closing(sqlite3.connect(url.database)) as connection:
        connection.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')"
        )
    before = (tmp_path / "bot.db").read_bytes()
    with pytest.raises(DatabaseError, match="newer bugbrief"):
        Database(url)
    assert (tmp_path / "bot.db").read_bytes() == before


@pytest.mark.parametrize(
    "address", ["sqlite:///{}/notes.txt", "sqlite:///{}/missing/bot.db", "nonsense://bot:hunter22@x/y"]
)
def test_a_database_that_cannot_be_opened_gets_a_clear_error(tmp_path, address):
    (tmp_path / "notes.txt").write_text("These are not tables." * 20)
    with pytest.raises(BugbriefError, match="`database`") as caught:
        Database(make_url(address.format(tmp_path)))
    assert "hunter22" not in str(caught.value)
