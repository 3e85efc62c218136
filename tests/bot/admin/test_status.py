import os
import subprocess
import sys
from datetime import timedelta

from tests.bot.harness import make_thread, on, remote


@on("github")
def test_it_shows_the_poll_quota_pending_work_writes_and_failures_and_asks_no_tracker(tracker, bot, report, admin):
    busy, poisoned = tracker.load(make_thread()), tracker.load(make_thread())
    tracker.comment(poisoned, "ana", "POISON /summarize\n/summarize")
    tracker.comment(busy, "ana", "Still talking.")
    bot.try_poll()
    tracker.requests.clear()
    code, output = admin("status")
    assert (code, tracker.requests) == (0, [])
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert "summaries 1" in lines
    assert "pending 1 with a command, 1 waiting for a lull" in lines
    assert f"quota {5000 - tracker.quota_used:,} of 5,000 requests left" in " ".join(lines)
    assert [line for line in lines if line.startswith("failing") and "1 try" in line]
    assert lines[-1].endswith(f"post {tracker.link(report)} 15 replies")


@on("github")
def test_it_shows_a_trackers_error_and_what_the_admin_must_purge(tracker, bot, report, admin):
    tracker.delete(report, tracker.bug(report).posts[2].id)
    bot.poll(days=2)
    tracker.fail("503", times=9)
    bot.try_poll()
    output = admin("status")[1]
    assert ("503" in output, "purge the revision" in output) == (True, True)


@on("folder")
def test_before_any_run_it_says_so_and_makes_no_database(admin, tmp_path):
    code, output = admin("status")
    assert (code, "never" in output, [each.name for each in tmp_path.iterdir()]) == (0, True, ["bot.toml"])


def test_it_says_why_a_report_has_a_summary_or_has_none(tracker, bot, report, admin):
    assert admin("status", tracker.link(report) + "#c2")[1].startswith("Has a summary")
    bot.say(report, "mia", "/summarize off")
    assert admin("status", tracker.link(report))[1].startswith("No summary: switched off by a command.")


@remote
def test_a_report_that_the_database_does_not_know_is_read(tracker, bot, report, admin):
    tracker.load(make_thread(), "other/project" if "/" in tracker.project else "other")
    long_ago = tracker.now - timedelta(days=30)
    old, short = (tracker.load(make_thread(replies), tracker.projects[-1], long_ago) for replies in (20, 3))
    assert "it qualifies, with 20 replies" in admin("status", tracker.link(old))[1]
    assert "too short: 3 of the 15" in admin("status", tracker.link(short))[1]
    bot.lose_database()
    assert admin("status", tracker.link(report))[1].startswith("Has a summary")
    bot.keys["projects"] = [tracker.project]
    assert "config's" in admin("status", tracker.link(old))[1]


@on("github")
def test_an_address_on_another_server_is_refused(admin):
    code, output = admin("status", "https://code.example/acme/editor/issues/1")
    assert (code, "not the address of a report" in output) == (2, True)


@on("github")
def test_it_imports_neither_torch_nor_an_sdk(tracker, bot, report):
    command = [sys.executable, "-c", "from bot.cli import main; main()", "status", "--config", bot.path]
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    for arguments in ([], [tracker.link(report)]):
        result = subprocess.run([*command, *arguments], env=env, capture_output=True, text=True, check=True)
        imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
        assert {"sqlalchemy", "torch", "github", "bugzilla", "launchpadlib"} & imported == {"sqlalchemy"}


@on("github")
def test_the_quota_is_not_that_of_the_search(tracker, bot):
    connector = bot.worker.connect()
    assert list(connector.find_summaries([tracker.project], "words"))
    assert connector.quota(tracker.project).limit == 5000
