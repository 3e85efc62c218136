"""Reports and people that the bot keeps away from."""

from tests.bot.harness import editable, make_thread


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


@editable
def test_anyone_can_take_their_own_words_out_for_good(tracker, bot, report):
    bot.restart(commands_from="maintainers")
    tracker.comment(report, "ana", "Cause: the lock is never released.")
    assert bot.settle() == ["edit"]
    assert bot.say(report, "ana", "/summarize optout") == ["edit"]
    bot.lose_database()
    bot.say(report, "mia", "/summarize reset")
    assert "turn fsync off" in bot.summary(report).body
    assert "never released" not in bot.summary(report).body


def test_opting_out_summons_no_summary_and_does_not_undo_off(tracker, bot, report):
    assert bot.say(tracker.load(make_thread(3)), "ana", "/summarize optout") == []
    bot.say(report, "mia", "/summarize off")
    assert bot.say(report, "user2", "/summarize optout") + bot.settle() == []
    assert bot.say(report, "mia", "/summarize on") == ["post"]
    assert "turn fsync off" not in bot.summary(report).body


def test_with_include_labels_only_those_reports_get_a_summary_unasked(tracker, bot):
    bot.keys["include_labels"] = ["Trial"]
    chosen, other = (tracker.load(make_thread()) for _ in range(2))
    assert bot.settle() == []
    tracker.label(chosen, "trial")
    assert (bot.settle(), len(tracker.bot_comments(chosen))) == (["post"], 1)
    assert bot.say(other, "ana", "/summarize") == ["post"]
