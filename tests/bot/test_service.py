"""Several trackers at once, in one pass or on a schedule."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest
from structlog.testing import capture_logs

from bot.run.service import run_once, serve
from connectors.errors import AccessError, UnavailableError
from summarizer.errors import BugbriefError, InputError
from tests.bot.faults.processes import wait_until
from tests.bot.harness import make_thread, on

github = on("github")


@github
def test_a_tracker_that_hangs_and_fails_holds_up_no_other(tracker, bot):
    report, posted = tracker.load(make_thread()), Event()
    tracker.chaos = lambda request: posted.set() if request.method == "POST" else None

    def hang():
        raise UnavailableError("Timed out." if posted.wait(60) else "The other tracker had to wait.")

    with pytest.raises(BugbriefError, match=r"^Timed out\.$"):
        run_once([replace(bot.worker, connect=hang), bot.worker])
    assert bot.summary(report)


@github
def test_a_single_run_sits_out_a_short_rate_limit(tracker, bot, monkeypatch):
    report = tracker.load(make_thread())
    tracker.fail("429", method="POST")
    monkeypatch.setattr(bot.stop, "wait", lambda seconds: tracker.advance(seconds=seconds))
    run_once([bot.worker])
    assert bot.summary(report)


@github
def test_the_service_outlives_a_fault_and_polls_until_stopped(tracker, bot):
    report = tracker.load(make_thread())
    tracker.fail("503", times=4)
    tracker.chaos = lambda request: bot.stop.set() if request.method == "POST" else None
    with ThreadPoolExecutor(1) as pool:
        service = pool.submit(serve, [bot.worker], timedelta(milliseconds=20), bot.stop)
        try:
            service.result(60)
        finally:
            bot.stop.set()
    assert bot.summary(report)


@github
def test_the_service_does_not_start_with_a_bad_token(tracker, bot):
    tracker.tokens.clear()
    with pytest.raises(AccessError):
        serve([bot.worker], timedelta(hours=1), bot.stop)


@on("folder")
def test_a_broken_file_fails_every_single_run_and_costs_no_other_thread(tracker, bot):
    (tracker.folder / "a.json").write_text('{"id": ')
    report = tracker.load(make_thread())
    for _ in range(2):
        with pytest.raises(InputError, match=r"a\.json is not valid JSON"):
            run_once([bot.worker])
    assert bot.summary(report)


@on("folder")
def test_the_service_names_a_broken_file_once_and_goes_on(tracker, bot, monkeypatch):
    (tracker.folder / "a.json").write_text('{"id": ')
    run_pass, passes = bot.worker.run_pass, iter(range(2))

    def counted(budget):
        if next(passes, None) is None:
            bot.stop.set()
        return run_pass(budget)

    monkeypatch.setattr(bot.worker, "run_pass", counted)
    with capture_logs() as logs:
        serve([bot.worker], timedelta(milliseconds=20), bot.stop)
    assert sum("a.json" in str(each) for each in logs) == 1


@github
def test_a_backlog_does_not_wait_for_the_next_turn(tracker, bot):
    bot.keys["max_new_per_hour"] = 100
    for _ in range(17):
        tracker.load(make_thread())
    bot.engine.load = lambda method: tracker.advance(hours=2)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(serve, [bot.worker], timedelta(hours=1), bot.stop)
        served = wait_until(lambda: len(tracker.writes) == 17, [], seconds=60)
        bot.stop.set()
    assert served
