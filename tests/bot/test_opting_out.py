"""Reports and people that the admin keeps the bot away from."""

from tests.bot.harness import make_thread


def test_a_report_marked_stale_gets_a_summary_only_on_request(tracker, bot):
    report = tracker.load(make_thread())
    tracker.label(report, "Stale")
    assert bot.settle() == []
    assert "reset the timer" in bot.record(report).reason
    assert bot.say(report, "ana", "/summarize") == ["post"]


def test_a_person_who_opted_out_is_not_quoted(tracker, bot):
    report = tracker.load(make_thread())
    tracker.comment(report, "ana", "Cause: the lock is never released.")
    bot.keys["exclude_authors"] = [tracker.account("ana").upper()]
    assert bot.settle() == ["post"]
    assert "turn fsync off" in bot.summary(report).body
    assert "never released" not in bot.summary(report).body
