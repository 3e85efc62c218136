from datetime import timedelta

import pytest

from bot.admin.backfill import Backfill
from tests.bot.harness import make_thread, on, remote


@pytest.fixture
def old(tracker, bot):
    """Five long reports, each idle ten days longer than the one before, and two that are not for summarizing."""
    bot.keys["max_new_per_hour"] = 2
    for thread in (make_thread(3), make_thread(state="closed")):
        tracker.load(thread, updated=tracker.now - timedelta(days=9))
    return [tracker.load(make_thread(), updated=tracker.now - timedelta(days=10 * age)) for age in range(1, 6)]


@pytest.fixture
def waits(tracker, bot, monkeypatch):
    """Each wait moves the tracker's clock instead of taking time."""
    waits = []

    def wait(seconds):
        waits.extend([seconds] * (seconds > 0))
        tracker.advance(seconds=seconds)
        return bot.stop.is_set()

    monkeypatch.setattr(bot.stop, "wait", wait)
    return waits


def backfill(bot, within=None, yield_for=None):
    job = Backfill(bot.worker, bot.tracker.project)
    job.run(within, yield_for)
    assert job.errors == []
    return job.posted, len(job.left)


def posted(tracker):
    return [write.report for write in tracker.writes if write.kind == "post"]


@remote
def test_it_stops_at_the_cap_and_resumes_with_no_report_twice(tracker, bot, old):
    assert bot.poll() == []
    assert (backfill(bot), backfill(bot)) == ((2, 3), (0, 3))
    assert bot.poll(hours=2) == []
    bot.restart()
    assert backfill(bot) == (2, 1)
    bot.lose_database()
    assert backfill(bot) == (1, 0)
    assert posted(tracker) == old


@on("github")
def test_with_wait_it_goes_on_within_the_cap_and_through_a_rate_limit(tracker, bot, old, waits):
    tracker.fail("429", method="POST")
    assert backfill(bot, yield_for=timedelta(minutes=2)) == (5, 0)
    assert (posted(tracker), waits) == (old, [30, 3720, 3720])


@on("github")
def test_a_stop_leaves_the_rest_for_the_next_run(tracker, bot, old):
    tracker.chaos = lambda request: bot.stop.set() if request.method == "POST" else None
    assert backfill(bot) == (1, 4)
    tracker.heal()
    bot.stop.clear()
    assert (backfill(bot), posted(tracker)) == ((1, 3), old[:2])


@on("github")
def test_since_narrows_it_and_the_policy_still_holds(tracker, bot, old, admin):
    tracker.bug(old[0]).labels.add("stale")
    code, output = admin("backfill", "ACME/editor", "--since", "25d")
    assert (code, posted(tracker)) == (0, [old[1]])
    assert "acme/editor: 1 summary posted, 1 passed over, 0 to go." in output


@on("github")
def test_a_dry_run_shows_the_first_hours_comments_and_does_not_wait(tracker, bot, old, admin):
    bot.dry_run = True
    code, output = admin("backfill", "--wait")
    assert (code, output.count("=== Would post"), tracker.writes) == (0, 2, [])
    assert "2 summaries would be posted, 0 passed over, 3 to go" in output
    assert (admin("backfill", "--live")[0], posted(tracker)) == (0, old[:2])


@on("github")
@pytest.mark.parametrize(("arguments", "words"), [(["--since", "soon"], "90d"), (["acme/typo"], "lists acme/editor")])
def test_bad_usage_is_named(admin, arguments, words):
    code, output = admin("backfill", *arguments)
    assert (code, words in output) == (2, True)
