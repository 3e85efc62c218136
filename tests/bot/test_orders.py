"""What each command does, and for whom."""

import pytest

from tests.bot.harness import editable, make_thread, on, remote


def reacted(tracker):
    return [write.comment for write in tracker.writes if write.kind == "react"]


def link(tracker, report, number):
    return tracker.link(report, tracker.bug(report).posts[number].id)


@pytest.mark.parametrize("state", ["open", "closed"])
def test_a_command_gets_any_report_a_summary_at_the_next_poll(tracker, bot, state):
    report = tracker.load(make_thread(2, state))
    assert bot.poll() == []
    assert bot.say(report, "ana", "/Summarise") + bot.settle() == ["post"]
    assert "2 comments" in bot.summary(report).body


def test_a_short_report_with_a_summary_is_kept_current(tracker, bot):
    report = tracker.load(make_thread(2))
    bot.say(report, "ana", "/summarize")
    bot.poll(days=8)
    bot.poll(hours=2)
    tracker.comment(report, "ben", "Cause: a lock is never released.")
    bot.settle()
    assert "never released" in bot.summary(report).body


@on("github", "folder")
def test_a_command_is_acknowledged_once_even_if_it_is_edited_or_the_database_is_lost(tracker, bot):
    report = tracker.load(make_thread(2))
    command = tracker.comment(report, "ana", f"@{tracker.bot} summarize")
    assert bot.poll() == ["post"]
    bot.lose_database()
    bot.poll()
    tracker.edit(report, command, "/summarize please")
    assert bot.settle() == []
    assert reacted(tracker) == [command]


def test_a_request_over_a_day_old_is_not_answered(tracker, bot):
    report = tracker.load(make_thread(2))
    bot.poll()
    tracker.comment(report, "ana", "/summarize")
    assert bot.poll(hours=25) == []


def test_the_rest_of_a_comment_with_a_command_is_still_read(tracker, bot):
    report = tracker.load(make_thread(2))
    bot.say(report, "ana", "/summarize long\r\nCause: a lock is never released.")
    assert "never released" in bot.summary(report).body
    assert "/summarize long" not in bot.summary(report).body


def test_size_pins_and_drops_outlive_the_database_until_reset(tracker, bot, report):
    commands = f"/summarize pin {link(tracker, report, 5)}\n/summarize drop <{link(tracker, report, 2)}>"
    update = bot.say(report, "mia", commands)
    assert update in (["edit"], ["post", "withdraw"])
    bot.say(report, "ana", "/summarize short")
    tracker.advance(days=3)
    bot.lose_database()
    assert bot.say(report, "ana", "/summarize") == []
    assert bot.engine.requests[-1].max_words == 125
    assert "machine 5" in bot.summary(report).body
    assert "fsync" not in bot.summary(report).body

    bot.say(report, "ana", "/summarize long")
    assert bot.engine.requests[-1].max_words == 500
    assert bot.say(report, "mia", "/summarize reset") == update
    last = bot.engine.requests[-1]
    assert (last.max_words, last.pinned, last.dropped) == (250, set(), set())


def test_a_number_names_a_comment_only_where_readers_see_numbers(tracker, bot, report):
    bot.say(report, "mia", "/summarize pin comment #5")
    shown = bot.worker.connect().capabilities.dialect.shows_numbers
    assert ("machine 5" in bot.summary(report).body) == shown


@on("github")
def test_a_pin_stays_with_its_comment_when_an_earlier_one_is_deleted(tracker, bot, report):
    bot.say(report, "mia", f"/summarize pin [this]({link(tracker, report, 5)})")
    tracker.delete(report, tracker.bug(report).posts[3].id)
    bot.say(report, "mia", "/summarize")
    assert "machine 5" in bot.summary(report).body


@on("bugzilla")
def test_a_link_to_another_report_names_nothing(tracker, bot, report):
    assert bot.say(report, "mia", f"/summarize pin {link(tracker, tracker.load(make_thread(6)), 5)}") == []


@pytest.mark.parametrize(("author", "command"), [("ana", "off"), ("rita", "drop {}"), ("rita", "reset")])
def test_a_command_from_the_wrong_person_is_ignored(tracker, bot, report, author, command):
    assert bot.say(report, author, "/summarize " + command.format(link(tracker, report, 2))) + bot.settle() == []
    assert reacted(tracker) == []


@on("github")
def test_the_trackers_own_roles_make_a_maintainer(tracker, bot, report):
    tracker.maintainers.add("max")
    assert bot.say(report, "max", "/summarize off") == ["withdraw"]


@on("bugzilla", "launchpad")
def test_the_assignee_may_switch_the_summary_off(tracker, bot, report):
    tracker.update(report, assignee="max")
    assert bot.say(report, "max", "/summarize off") == ["withdraw"]


@pytest.mark.parametrize("lost", [False, True])
def test_off_withdraws_and_beats_a_stranger_until_on(tracker, bot, report, lost):
    assert bot.say(report, "rita", "/summarize off") == ["withdraw"]
    if lost:
        bot.lose_database()
    assert bot.say(report, "ana", "/summarize") + bot.say(report, "ana", "/summarize on") + bot.poll(days=8) == []
    assert bot.say(report, "rita", "/summarize on") + bot.settle() == ["post"]


def test_help_does_not_swallow_a_request_from_the_same_poll(tracker, bot):
    report = tracker.load(make_thread(2))
    tracker.comment(report, "ana", "/summarize")
    assert bot.say(report, "ben", "/summarize help") == ["post"]


@editable
def test_help_adds_a_note_until_the_next_command(bot, report):
    assert bot.say(report, "ana", "/summarize help") + bot.poll(days=2) == ["edit"]
    assert "/summarize off" in bot.summary(report).body
    assert bot.say(report, "ana", "/summarize") == ["edit"]
    assert "/summarize off" not in bot.summary(report).body


@pytest.mark.parametrize(
    ("audience", "refused", "heard"), [("reporter", "ana", "rita"), ("maintainers", "rita", "mia")]
)
def test_the_admin_can_narrow_who_may_ask(tracker, bot, audience, refused, heard):
    bot.keys["commands_from"] = audience
    report = tracker.load(make_thread(2))
    assert bot.say(report, refused, "/summarize") + bot.say(report, refused, "/summarize help") == []
    assert bot.say(report, heard, "/summarize") == ["post"]


class TestCaps:
    def test_one_person_gets_three_answers_an_hour_and_a_maintainer_any_number(self, tracker, bot):
        for author, answers in (("ana", 3), ("mia", 5)):
            for _ in range(5):
                tracker.comment(tracker.load(make_thread(2)), author, "/summarize")
            assert bot.poll() == ["post"] * answers
        assert bot.poll(hours=2) == []
        assert bot.say(tracker.load(make_thread(2)), "ana", "/summarize") == ["post"]

    def test_a_flood_on_one_report_costs_six_answers_a_day_and_cannot_block_off(self, tracker, bot, report):
        writes = [bot.say(report, f"troll{at}", f"/summarize {'help' if at % 2 else 'short'}") for at in range(12)]
        assert not any([*writes[6:], bot.poll(hours=2)])
        can = bot.worker.connect().capabilities
        assert (len(reacted(tracker)), any(writes[5])) == (6 * can.can_react, can.can_edit)
        assert bot.say(report, "rita", "/summarize off") == ["withdraw"]

    @remote
    def test_a_tracker_gets_only_so_many_answers_an_hour(self, tracker, bot):
        bot.keys["commands_per_tracker_hour"] = 4
        for at in range(6):
            tracker.comment(tracker.load(make_thread(2), f"{tracker.project}{at % 2}"), f"troll{at}", "/summarize")
        assert bot.poll() == ["post"] * 4


def test_a_bot_is_not_obeyed(tracker, bot):
    report = tracker.load(make_thread(2))
    tracker.comment(report, "ci", "/summarize", bot=True)
    assert bot.poll() == []


@on("github", "launchpad")
def test_a_maintainer_whose_account_the_bot_uses_counts_like_anyone(tracker, bot):
    bot.keys["maintainers"] = [tracker.bot]
    report = tracker.load(make_thread(14))
    mine = tracker.comment(report, tracker.bot, "Cause: a lock is never released.")
    assert bot.settle() == ["post"]
    assert "never released" in tracker.writes[-1].body
    assert bot.say(report, tracker.bot, "/summarize off") == ["withdraw"]
    assert tracker.post(report, mine).visible
