"""Commands that take nothing out, and pins that end, are told of. One that did its job never is."""

import pytest

from bot.admin.why import _unheeded
from tests.bot.harness import editable, make_thread, on, quoting
from tests.connectors.test_contract_commands import ADVICE, FIX, can, reactions, report, shown  # noqa: F401

# ruff: noqa: F811 (a test names its fixtures)


def status(bot, report):
    return "\n".join(_unheeded(bot.worker.store.commands(report).values()))


def link(tracker, report, number):
    return tracker.link(report, tracker.bug(report).posts[number].id)


def reread_without_database(bot, report, **later):
    bot.tracker.advance(**later)
    bot.lose_database()
    bot.tracker.comment(report, "cy", "Cause: a lock is never released.")
    bot.settle()


def test_a_drop_that_takes_nothing_out_is_told_of_without_a_new_comment(tracker, bot, report):
    comment = tracker.comment(report, "mia", quoting(ADVICE, "drop"))
    assert bot.poll() == ["edit"] * can(bot).can_edit
    assert reactions(tracker, report, comment) == "😕" * can(bot).can_react
    assert "did not show what it drops" in status(bot, report)
    reread_without_database(bot, report, days=2)
    assert ("took nothing out" in shown(bot, report)) == can(bot).can_edit
    bot.say(report, "mia", "/summarize")
    assert "took nothing out" not in shown(bot, report)


@on("github")
@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("/summarize drop {4}", "did not show"),
        (quoting("No fix is known yet.", "drop"), "did not show"),
        (quoting(ADVICE, "unmark"), "had no mark"),
        (quoting("The editor hangs on save.", "unmark"), "had no mark"),
        ("/summarize drop 3\n\n" + quoting(ADVICE, "drop") + "\n\n" + quoting(FIX, "drop"), "Command 2 of"),
    ],
)
def test_each_way_to_take_nothing_out_has_its_reason(tracker, bot, report, command, reason):
    comment = tracker.comment(report, "mia", command.format(*(link(tracker, report, at) for at in range(5))))
    bot.poll()
    assert (reactions(tracker, report, comment), reason in shown(bot, report)) == ("😕", True)
    assert bot.settle() == []
    reread_without_database(bot, report, hours=1)
    assert reason in shown(bot, report)


@on("github")
def test_it_holds_all_the_same(tracker, bot, report):
    bot.say(report, "mia", quoting("The editor hangs on save.", "unmark"))
    bot.say(report, "mia", quoting(ADVICE, "drop"))
    corrections = bot.engine.requests[-1].corrections
    assert [each.comment for each in corrections.unmarked + corrections.dropped] == [0, 4]


@pytest.mark.parametrize("hours", [0, 48])
def test_a_command_that_did_its_job_is_never_called_a_mistake(tracker, bot, report, hours):
    bot.say(report, "mia", quoting(FIX, "unmark"))
    comment = tracker.comment(report, "mia", quoting(FIX, "drop"))
    bot.poll()
    reread_without_database(bot, report, hours=hours, minutes=1)
    assert (status(bot, report), "A command" in shown(bot, report)) == ("", False)
    assert reactions(tracker, report, comment) == "👀" * can(bot).can_react


@on("github")
@pytest.mark.parametrize("lost", [False, True])
def test_nor_is_it_once_its_comment_is_edited(tracker, bot, report, lost):
    comment = tracker.comment(report, "mia", quoting(FIX, "drop"))
    bot.poll()
    if lost:
        bot.lose_database()
    tracker.edit(report, comment, quoting(FIX, "drop") + "\n\n" + quoting("hangs on save", "drop"))
    bot.settle()
    assert reactions(tracker, report, comment) == "👀"


@on("github")
@pytest.mark.parametrize("case", ["no summary", "new comment", "new pin", "draft"])
def test_a_drop_of_a_line_that_was_on_its_way_is_no_mistake(tracker, bot, report, case):
    words = "Cause: a lock is never released."
    if case == "no summary":
        report, words = tracker.load(make_thread(2)), FIX
    elif case == "new pin":
        tracker.comment(report, "mia", quoting(words := ADVICE, "pin fix"))
    else:
        tracker.comment(report, "cy", words)
    if case == "draft":
        bot.restart(post_when="approved")
        bot.settle()
    comment = tracker.comment(report, "mia", quoting(words, "drop"))
    bot.settle()
    assert (reactions(tracker, report, comment), words in shown(bot, report)) == ("👀", False)


@on("github")
def test_a_comment_that_came_after_the_summary_and_got_no_line_cannot_be_dropped_from_it(tracker, bot, report):
    tracker.comment(report, "cy", "My share is on Samba.")
    assert bot.settle() == []
    tracker.comment(report, "mia", quoting("on Samba", "drop"))
    bot.poll()
    assert "took nothing out" in shown(bot, report)


def pin(tracker, bot, report, how):
    bot.say(
        report, "mia", quoting(ADVICE, "pin fix") if how == "words" else f"/summarize pin {link(tracker, report, 4)}"
    )
    assert "22.0" in shown(bot, report)
    return tracker.bug(report).posts[4].id


@editable
@pytest.mark.parametrize("how", ["words", "comment"])
def test_a_pin_that_an_edit_ends_is_told_of_until_the_next_command(tracker, bot, report, how):
    source = pin(tracker, bot, report, how)
    bot.say(report, "mia", "/summarize note Not on NFS.")
    tracker.edit(report, source, ADVICE.replace("22.0", "23.1"))
    assert bot.poll(days=1) + bot.settle() == ["edit"]
    for _ in range(2):
        assert ("no longer holds" in shown(bot, report), "been edited" in status(bot, report)) == (True, True)
        reread_without_database(bot, report, days=2)
    bot.say(report, "mia", "/summarize")
    reread_without_database(bot, report, days=2)
    assert ("no longer holds" in shown(bot, report), "been edited" in status(bot, report)) == (False, True)


@on("github")
@pytest.mark.parametrize("command", ["/summarize drop 99", quoting("The editor hangs on save.", "unmark")])
def test_an_older_mistake_does_not_hide_the_end_of_a_pin(tracker, bot, report, command):
    source = pin(tracker, bot, report, "words")
    bot.say(report, "mia", command)
    tracker.edit(report, source, ADVICE.replace("22.0", "23.1"))
    bot.poll(days=1)
    assert "no longer holds" in shown(bot, report)
    reread_without_database(bot, report, days=2)
    assert "no longer holds" in shown(bot, report)


@on("github")
@pytest.mark.parametrize("fate", ["rewritten", "deleted", "opted out"])
def test_so_is_one_that_ends_in_any_other_way(tracker, bot, report, fate):
    source = pin(tracker, bot, report, "words")
    if fate == "rewritten":
        tracker.edit(report, source, "Buy my pills.")
    elif fate == "deleted":
        tracker.delete(report, source)
    else:
        tracker.comment(report, "user4", "/summarize optout")
    bot.poll(days=1)
    reread_without_database(bot, report, days=2)
    assert "no longer holds" in shown(bot, report)


@on("github")
@pytest.mark.parametrize("edit", [ADVICE.replace("22.0", "23.1"), "Buy my pills."])
@pytest.mark.parametrize("command", ["/summarize reset", quoting(ADVICE, "drop")])
def test_a_pin_that_was_taken_back_does_not_end(tracker, bot, report, command, edit):
    source = pin(tracker, bot, report, "words")
    bot.say(report, "mia", command)
    tracker.edit(report, source, edit)
    bot.poll(days=1)
    assert (status(bot, report), "A command" in shown(bot, report)) == ("", False)


@on("github")
def test_a_pin_holds_again_when_its_words_are_back(tracker, bot, report):
    source = pin(tracker, bot, report, "words")
    for body in ("Buy my pills.", ADVICE):
        tracker.edit(report, source, body)
        bot.poll(days=1)
    assert (status(bot, report), "A command" in shown(bot, report), ADVICE in shown(bot, report)) == ("", False, True)


@on("github")
def test_a_pin_that_never_held_does_not_end(tracker, bot, report):
    bot.say(report, "mia", quoting("Nobody said this.", "pin fix"))
    bot.say(report, "mia", "/summarize")
    reread_without_database(bot, report, days=2)
    bot.poll(days=1)
    assert (status(bot, report), "A command" in shown(bot, report)) == ("", False)
