"""Every schema that there has been, on each kind of database."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path

import pytest
from alembic import command, op
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, inspect

from bot.store.database import MIGRATIONS, Database, DatabaseError
from bot.store.overview import open_to_read
from bot.store.record import CommandRecord, Source
from bot.store.store import Store
from bot.store.tables import metadata
from connectors.base import ReportId
from tests.bot.databases import plain_engine

STEPS = [step.revision for step in ScriptDirectory(MIGRATIONS).walk_revisions()]
NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)
STORED = NOON.replace(tzinfo=None)
REPORT = ReportId("acme", "1")
AT = {"tracker": "one", "project": "acme", "number": "1"}
SOURCE = {"url": "https://example.org/7", "fingerprint": "ab", "first": f"{NOON}", "last": f"{NOON}"}
ROWS = {
    "0001": {
        "projects": {"tracker": "one", "project": "acme", "cursor": "so far"},
        "reports": AT
        | {"version": 3, "failures": 0, "reason": "up to date", "watched": True, "last_comment": 15}
        | {"comment_id": "9", "work": "recheck", "due_at": STORED, "retired": ["8"], "sources": {"7": SOURCE}},
        "rulings": AT | {"key": "10 cd", "person": "ef", "maintainer": True, "verdict": "pending", "at": STORED},
        "writes": AT | {"kind": "post", "asked": False, "reason": "15 replies", "at": STORED, "outcome": "done"},
        "notices": AT | {"at": STORED, "text": "Purge it."},
    },
}
ROWS["0002"] = ROWS["0001"] | {
    "answers": {"thread": "ab", "answers": {"cd": "{}"}},
    "spending": {"at": STORED, "prompt_tokens": 5, "answer_tokens": 1},
}
ROWS["0003"] = ROWS["0002"] | {"reports": ROWS["0002"]["reports"] | {"review": "waiting", "reviewed": ["ab"]}}
"""The same facts, as each schema stored them. A new step needs its own entry, and the old ones stay as they are."""


@contextmanager
def connected(url):
    with plain_engine(url).begin() as connection:
        yield connection


def fill(url, step):
    with connected(url) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, step)
        for name, table in tables_in(connection).items():
            if name != "alembic_version":
                connection.execute(table.insert().values(ROWS[step][name]))


def tables_in(connection):
    found = MetaData()
    found.reflect(connection)
    return found.tables


def contents(url):
    if url.get_backend_name() == "sqlite":
        return Path(url.database).read_bytes()
    with connected(url) as connection:
        return {name: connection.execute(table.select()).all() for name, table in tables_in(connection).items()}


def open_and_close(url):
    Database(url).close()


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("opened", [open_to_read, lambda url: closing(Database(url))], ids=["to read", "to write"])
def test_each_schema_becomes_todays_and_keeps_its_data(url, step, opened):
    fill(url, step)
    with opened(url) as database:
        with database.begin() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        store = Store(database, "one")
        record = store.record(REPORT)
        assert (record.comment_id, record.retired) == ("9", ("8",))
        assert record.sources == {"7": Source("https://example.org/7", "ab", NOON, NOON)}
        assert (store.cursor("acme"), store.due(NOON, ["recheck"])) == ("so far", [REPORT])
        assert store.commands(REPORT) == {"10 cd": CommandRecord("10 cd", "ef", True, "pending", NOON)}
        assert store.automatic_posts(NOON.replace(hour=11)) == (1, NOON)
        assert [each.text for each in store.overview.notices(["acme"], NOON)] == ["Purge it."]


def test_reading_an_old_database_leaves_it_untouched(url):
    fill(url, STEPS[-1])
    before = contents(url)
    with open_to_read(url):
        assert contents(url) == before


def test_a_database_from_a_newer_release_is_refused_untouched(url):
    fill(url, STEPS[0])
    with connected(url) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = contents(url)
    with pytest.raises(DatabaseError, match="newer bugbrief"):
        Database(url)
    assert contents(url) == before


def test_a_migration_that_fails_midway_leaves_nothing_behind(url, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(op, "create_index", lambda *_: op.execute("no such statement"))
        with pytest.raises(DatabaseError):
            Database(url)
    with connected(url) as connection:
        assert inspect(connection).get_table_names() == []


def test_processes_that_start_together_on_an_empty_database_all_come_up(url):
    with ProcessPoolExecutor(3, mp_context=get_context("fork")) as pool:
        list(pool.map(open_and_close, [url] * 3))
    with connected(url) as connection:
        assert MigrationContext.configure(connection).get_current_heads() == (STEPS[0],)


def test_another_projects_package_of_the_same_name_is_not_taken_for_ours(tmp_path):
    (tmp_path / "migrations").mkdir()
    (tmp_path / "migrations" / "__init__.py").touch()
    program = "from bot.store.database import *; assert not Database(IN_MEMORY).outdated"
    path = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True)
