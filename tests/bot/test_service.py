"""Several trackers at once, in one pass or on a schedule."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest

from bot.service import run_once, serve
from connectors.errors import AccessError, UnavailableError
from summarizer.errors import BugbriefError
from tests.bot.harness import make_thread, on

pytestmark = on("github")


def test_a_tracker_that_hangs_and_fails_holds_up_no_other(tracker, bot):
    report, posted = tracker.load(make_thread()), Event()
    tracker.chaos = lambda request: posted.set() if request.method == "POST" else None

    def hang():
        raise UnavailableError("Timed out." if posted.wait(60) else "The other tracker had to wait.")

    with pytest.raises(BugbriefError, match=r"^Timed out\.$"):
        run_once([replace(bot.worker, connect=hang), bot.worker])
    assert bot.summary(report)


def test_a_single_run_sits_out_a_short_rate_limit(tracker, bot, monkeypatch):
    report = tracker.load(make_thread())
    tracker.fail("429", method="POST")
    monkeypatch.setattr(bot.stop, "wait", lambda seconds: tracker.advance(seconds=seconds))
    run_once([bot.worker])
    assert bot.summary(report)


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


def test_the_service_does_not_start_with_a_bad_token(tracker, bot):
    tracker.tokens.clear()
    with pytest.raises(AccessError):
        serve([bot.worker], timedelta(hours=1), bot.stop)
