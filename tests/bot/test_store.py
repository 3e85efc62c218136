import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import Engine, event, make_url, text

from bot.store.database import Database, DatabaseError
from bot.store.record import Record, Source
from bot.store.store import Store
from connectors.base import ReportId
from summarizer.errors import BugbriefError, InputError
from tests.bot.faults.processes import wait_until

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
def database(url):
    with closing(Database(url)) as database:
        yield database


def is_free(database):
    with database.lock("work") as held:
        return held


def test_rows_follow_a_new_letter_case_and_are_found_by_their_lasting_id(database):
    store, respelled = Store(database, "one"), ReportId("ACME", "1")
    store.save_poll("acme", [Record(REPORT, lasting_id="7", numbers=(("a", 5_000_000_000, "b"),))], "so far", NOON)
    store.respell("ACME")
    assert (store.cursor("acme"), store.cursor("ACME")) == (None, "so far")
    (found,) = store.namesakes(ReportId("other", "2"), "7")
    assert (found.report, found.numbers) == (respelled, (("a", 5_000_000_000, "b"),))


def test_only_what_was_put_off_while_the_clock_ran_ahead_becomes_due(database):
    store, month = Store(database, "one"), timedelta(days=30)
    store.save(Record(REPORT, work="recheck", decided_at=NOON + month, due_at=NOON + month))
    store.save(Record(ReportId("acme", "2"), work="recheck", decided_at=NOON, due_at=NOON + month))
    store.save_error("acme", "Slow down.", NOON + month)
    store.rewind(NOON, timedelta(hours=6))
    assert (store.due(NOON, ["recheck"]), store.paused_until(["acme"])) == ([REPORT], None)


def test_a_record_comes_back_as_saved_and_only_for_its_tracker(database):
    sources = {"7": Source("https://example.org/7", "ab", NOON, NOON, ("9",))}
    saved = Store(database, "one").save(Record(REPORT, reason="Größe ✓", due_at=NOON, retired=("8",), sources=sources))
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
    assert wait_until(lambda: is_free(database), [], seconds=30)


def test_a_lock_that_is_waited_for_is_held_by_one_at_a_time(database):
    def hold(_):
        with database.lock("work", wait=True) as held:
            inside.append(held)
            found = is_free(database), inside.copy()
            inside.pop()
        return found

    inside = []
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(hold, range(9))) == [(False, [True])] * 9


@pytest.mark.parametrize(
    "address", ["sqlite:///{}/notes.txt", "sqlite:///{}/missing/bot.db", "nonsense://bot:hunter22@x/y"]
)
def test_a_database_that_cannot_be_opened_gets_a_clear_error(tmp_path, address):
    (tmp_path / "notes.txt").write_text("These are not tables." * 20)
    with pytest.raises(BugbriefError, match="`database`") as caught:
        Database(make_url(address.format(tmp_path)))
    assert "hunter22" not in str(caught.value)


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_lock_whose_machine_falls_silent_is_given_up_within_a_minute(database):
    settings = []
    probe = "SELECT setting::int FROM pg_settings WHERE name = 'tcp_keepalives_{}'"

    @event.listens_for(Engine, "after_execute")
    def read_settings(session, statement, *_):
        if "pg_try_advisory_lock" in str(statement):
            settings.extend(session.scalar(text(probe.format(each))) for each in ("idle", "interval", "count"))

    assert is_free(database)
    event.remove(Engine, "after_execute", read_settings)
    idle, interval, count = settings
    assert 0 < idle + interval * count <= 60


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_work_goes_on_after_the_server_drops_every_connection(url, database):
    store = Store(database, "one")
    saved = store.save(Record(REPORT))
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    with (
        closing(Database(url)) as admin,
        pytest.raises(DatabaseError),
        database.lock("work"),
        admin.begin() as connection,
    ):
        connection.exec_driver_sql(f"SELECT pg_terminate_backend(pid, 5000) {others}")
    assert is_free(database)
    assert store.record(REPORT) == saved


@pytest.mark.parametrize("scheme", ["postgres", "postgresql"])
def test_a_missing_driver_is_named_with_its_extra(monkeypatch, scheme):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(InputError, match=r"pip install .*\[postgres\]") as caught:
        Database(make_url(f"{scheme}://bot:hunter22@127.0.0.1/bugs"))
    assert "hunter22" not in str(caught.value)
