"""A database, a folder of threads and cursors that release 0.1.0 wrote."""

import json
import shutil
from contextlib import closing
from datetime import UTC, timedelta
from threading import Event

import pytest
from sqlalchemy import MetaData

from bot.config.load import load_config
from bot.run.service import open_workers
from bot.store.database import Database
from tests.bot.databases import plain_engine
from tests.bot.harness import on
from tests.connectors.threads import LONG_AGO, Poller, make_thread
from tests.upgrade.conftest import RELEASE, recorded


class Installation:
    """The recorded state in a folder of its own, two days after the last run."""

    def __init__(self, url, home, engine):
        self.url, self.home, self.engine = url, home, engine
        source = RELEASE / url.get_backend_name()
        shutil.copytree(source / "threads", home / "threads")
        dump = (source / "database.sql").read_text(encoding="utf-8").replace("HOME_FOLDER", str(home.resolve()))
        with closing(plain_engine(url).raw_connection()) as connection:
            cursor = connection.cursor()
            (cursor.executescript if url.get_backend_name() == "sqlite" else cursor.execute)(dump)
            connection.commit()
        config = f'dry_run = false\ndatabase = "{url.render_as_string(hide_password=False)}"\n'
        (home / "bot.toml").write_text(config + '[[tracker]]\nkind = "folder"\nurl = "threads"\nmin_comments = 3\n')
        self.now = max(row["at"] for row in self.rows()["writes"]).replace(tzinfo=UTC) + timedelta(days=2)

    def rows(self):
        with plain_engine(self.url).connect() as connection:
            (schema := MetaData()).reflect(connection)
            return {
                name: connection.execute(table.select().order_by(*table.primary_key)).mappings().all()
                for name, table in schema.tables.items()
                if name != "alembic_version"
            }

    def threads(self):
        lines = (self.home / "threads" / "others.jsonl").read_bytes().splitlines()
        standing = json.loads((self.home / "threads" / "standing.json").read_bytes())
        return {each["id"]: each for each in map(json.loads, lines)} | {"standing": standing}

    def comments(self, *, by_bot):
        threads = self.threads().items()
        return {name: [c for c in each["comments"] if bool(c.get("bot")) == by_bot] for name, each in threads}

    def run(self):
        """Make a pass, and return its writes."""
        known, config = len(self.rows()["writes"]), load_config(self.home / "bot.toml")
        with open_workers(config, Event(), print, lambda *_: self.engine, lambda: self.now) as (worker,):
            assert worker.run_pass().errors == []
        self.now += timedelta(days=2)
        return [(row["number"].rpartition("/")[2], row["kind"]) for row in self.rows()["writes"][known:]]


@pytest.fixture
def old(url, tmp_path, summarizer):
    return Installation(url, tmp_path, summarizer)


def test_every_stored_value_outlasts_the_migrations(old):
    before = old.rows()
    Database(old.url).close()
    after = old.rows()
    for table, rows in before.items():
        assert rows
        for was, row in zip(rows, after[table], strict=True):
            # An upgrade may queue a report that had no work.
            queued = ("work", "due_at") if was.get("work", "") is None else ()
            assert {name for name in was if row[name] != was[name]} <= set(queued)


def test_the_bot_goes_on_where_the_release_stopped(old):
    peoples, summaries, rows = old.comments(by_bot=False), old.comments(by_bot=True), old.rows()
    with (old.home / "bot.toml").open("a") as config:
        config.write('post_when = "always"\n')  # As that release did.
    assert [write for write in old.run() if write[1] != "edit"] == [("waiting", "post")]
    assert old.run() == []

    now = old.comments(by_bot=True)
    assert {name for name, found in now.items() if not found} == {"deleted", "off", "short"}
    for name in ("standing", "dropped", "optout", "purged"):
        assert [each["id"] for each in now[name]] == [each["id"] for each in summaries[name]]
    assert [name for name, found in now.items() if found and "#c2)" in found[0]["body"]] == ["waiting"]
    assert old.comments(by_bot=False) == peoples
    assert (old.rows()["notices"], len(old.rows()["rulings"])) == (rows["notices"], len(rows["rulings"]))


def test_a_source_of_an_old_summary_is_still_watched(old):
    thread = old.threads()["standing"]
    source, summary = thread["comments"].pop(10), thread["comments"][-1]
    assert "fsync_on_save" in summary["body"]
    (old.home / "threads" / "standing.json").write_text(json.dumps(thread))
    old.run()
    (summary,) = old.comments(by_bot=True)["standing"]
    assert source["url"] not in summary["body"]
    assert "never releases" not in summary["body"]
    assert old.rows()["notices"][-1]["text"].startswith(f"{source['url']} was deleted")


def test_status_reads_the_old_database(old, cli):
    code, output = cli("status", "https://bugs.example.org/off")
    assert (code, "switched off by a command" in output) == (0, True)


@on(*recorded("cursors"))
def test_a_poll_resumes_from_the_release_s_cursor(tracker, connect):
    start = LONG_AGO + timedelta(days=1)
    tracker.set_time(start)
    report = tracker.load(make_thread())
    tracker.advance(hours=1)
    tracker.comment(report, "ben", "/summarize")
    tracker.advance(days=10)
    poll = Poller(tracker, connect(tracker))
    poll.cursor = recorded("cursors")[tracker.table()["kind"]]
    # A poll that began afresh would look back only a week.
    assert {each: change.commanded for each, change in poll().items()} == {report: True}
