"""A passing 404, a lock, a move, a clock that jumps and a batch that fails."""

from datetime import timedelta

import pytest
from structlog.testing import capture_logs

from bot.render.readback import entries_of
from tests.bot.harness import editable, make_thread, on, quoting, remote
from tests.servers.loopback import Reply

SERVER = "acme/server"


def fix_of(tracker, report):
    return tracker.bug(report).posts[2].id


def shown(tracker, report):
    return "".join(each.body for each in tracker.bot_comments(report))


def move(tracker, report, project):
    """Returns the report as the local tracker now knows it."""
    if hasattr(tracker, "transfer"):
        return tracker.transfer(report, project)
    tracker.update(report, extra={"moved_to": project})
    return report


# A passing 404


@on("github")
@pytest.mark.parametrize("days", [0, 8])
def test_a_report_is_looked_for_again_for_days(tracker, bot, report, days):
    tracker.chaos = lambda request: Reply(404) if request.path.endswith(f"/issues/{report.number}") else None
    assert bot.say(report, "rita", "/summarize off") + bot.poll(days=days) == []
    tracker.heal()
    assert bot.poll(hours=6) == ["withdraw"]


@on("github")
def test_a_deleted_source_goes_though_the_recheck_met_a_404(tracker, bot, report):
    tracker.delete(report, fix_of(tracker, report))
    tracker.fail(Reply(404), path=f"/issues/{report.number}")
    assert bot.poll(days=1) + bot.poll() == ["edit"]


@on("github")
def test_a_withdrawal_that_met_a_404_is_made_again(tracker, bot, report):
    tracker.fail(Reply(404), method="DELETE")
    assert (bot.say(report, "rita", "/summarize off"), bot.poll(), bot.poll()) == ([], ["withdraw"], [])


# Words that were edited out


@on("github", "bugzilla-mozilla", "folder")
@pytest.mark.parametrize("memory", ["kept", "lost", "dropped"])
@pytest.mark.parametrize("gone", [False, True])
def test_the_admin_hears_of_an_edit_only_if_quoted_words_have_gone(tracker, bot, report, memory, gone):
    words = "Fix: fetch https://example.org/{} first."
    source = tracker.comment(report, "ben", words.format("hunter2hunter2"))
    bot.settle()
    if memory == "dropped":
        bot.say(report, "mia", quoting(words.format("hunter2hunter2"), "drop"))
    tracker.edit(report, source, words.format("token") if gone else words.format("hunter2hunter2") + "\n\nThanks!")
    if memory == "lost":
        bot.lose_database()
    bot.poll(days=1)
    bot.poll(days=1)
    assert [f"{tracker.link(report, source)} was edited" in each for each in bot.notices()] == [True] * gone


# Taking text away


@pytest.mark.parametrize(
    ("tracker", "bar"), [("github", "lock"), ("github", "label"), ("bugzilla", "label")], indirect=["tracker"]
)
@pytest.mark.parametrize(
    ("author", "command"),
    [
        ("mia", "/summarize drop 2"),
        ("mia", quoting("fsync off", "drop")),
        ("mia", "/summarize off"),
        ("user2", "/summarize optout"),
    ],
)
def test_whatever_takes_text_away_is_obeyed_where_nothing_may_be_added(tracker, bot, report, bar, author, command):
    bot.restart(exclude_labels=["no-bots"])
    tracker.update(report, **{"locked": True} if bar == "lock" else {"labels": {"no-bots"}})
    tracker.comment(report, "ben", "Cause: a lock is never released.")
    assert len(bot.say(report, author, command) + bot.settle()) == 1
    assert "fsync" not in shown(tracker, report)
    assert "released" not in shown(tracker, report)


@editable
@pytest.mark.parametrize("how", ["delete", "edit", "drop", "optout"])
def test_a_line_that_must_go_leaves_a_summary_that_was_edited_by_hand(tracker, bot, report, how):
    summary, own = bot.summary(report), "- See the wiki (https://example.org/wiki)"
    tracker.edit(report, summary.id, summary.body.replace("- “Fix", "- Fix").replace("- Fix", f"{own}\n- Fix"))
    tracker.advance(minutes=1)
    {
        "delete": lambda: tracker.delete(report, fix_of(tracker, report)),
        "edit": lambda: tracker.edit(report, fix_of(tracker, report), "Never mind."),
        "drop": lambda: tracker.comment(report, "mia", "/summarize drop 2"),
        "optout": lambda: tracker.comment(report, "user2", "/summarize optout"),
    }[how]()
    assert bot.poll(days=0.9) + bot.poll(days=1) + bot.say(report, "mia", "/summarize") == ["edit"]
    assert ("fsync" in shown(tracker, report), own in shown(tracker, report)) == (False, True)


@editable
@pytest.mark.parametrize("how", ["delete", "edit", "drop", "optout"])
def test_quoted_words_that_must_go_leave_though_a_person_parted_them_from_their_citation(tracker, bot, report, how):
    source = tracker.comment(report, "ben", "Cause: `lock_dir` is <stale>, as @ana said in #12.")
    bot.settle()
    summary = bot.summary(report)
    problem, cause, fix = (each.quotation[2:] for each in entries_of(summary.body))
    tracker.edit(report, summary.id, f"Mine. {problem} Why? {cause} Then {fix} Thanks")
    assert bot.poll(days=1) == []
    {
        "delete": lambda: tracker.delete(report, source),
        "edit": lambda: tracker.edit(report, source, "Never mind."),
        "drop": lambda: tracker.comment(report, "mia", f"/summarize drop {tracker.link(report, source)}"),
        "optout": lambda: tracker.comment(report, "ben", "/summarize optout"),
    }[how]()
    assert bot.poll(days=1) + bot.poll(days=1) + bot.say(report, "mia", "/summarize") == ["edit"]
    assert shown(tracker, report) == f"Mine. {problem} Why? […] Then {fix} Thanks"


@editable
def test_the_admin_is_told_to_check_a_summary_that_a_person_reworded(tracker, bot, report):
    tracker.edit(report, bot.summary(report).id, "Someone switched fsync off, and that helped.")
    tracker.delete(report, fix_of(tracker, report))
    assert bot.poll(days=1) + bot.poll(days=1) == []
    (notice,) = bot.notices()
    assert notice.endswith("check that it does not still hold those words.")


@on("launchpad")
def test_a_deletion_that_leaves_a_trace_outlives_the_database(tracker, bot, report):
    tracker.delete(report, bot.summary(report).id)
    bot.lose_database()
    assert bot.settle() + bot.say(report, "ana", "/summarize") == []
    assert bot.say(report, "mia", "/summarize") == ["post"]


# Moves


@on("github", "bugzilla")
def test_a_deleted_summary_stays_away_after_a_move(tracker, bot, report):
    tracker.projects.append(SERVER)
    bot.restart()
    bot.say(report, "mia", "/summarize")
    tracker.delete(report, bot.summary(report).id)
    bot.poll(days=0.5)
    moved = move(tracker, report, SERVER)
    assert bot.settle() + bot.poll(days=8) == []
    assert bot.say(moved, "mia", "/summarize")[0] == "post"


@on("github")
@pytest.mark.parametrize("name", ["Acme/Editor", "acme/writer"])
def test_a_deleted_summary_stays_away_when_the_project_gets_a_new_name(tracker, bot, report, name):
    tracker.delete(report, bot.summary(report).id)
    tracker.renamed[tracker.project] = name
    bot.restart(projects=[name])
    assert bot.settle() + bot.poll(days=2) == []
    assert bot.say(report, "mia", "/summarize") == ["post"]


@on("github")
@pytest.mark.parametrize("lost", [False, True])
def test_a_transfer_raises_no_notice_and_undoes_no_drop(tracker, bot, report, lost):
    tracker.projects.append(SERVER)
    bot.restart()
    linked, _ = (tracker.comment(report, "ben", f"Fix: plan {name}.") for name in "AB")
    bot.say(report, "mia", f"/summarize drop 2 {tracker.link(report, linked)}")
    moved = tracker.transfer(report, SERVER)
    if lost:
        bot.lose_database()
    assert bot.settle() + bot.poll(days=2) == ["edit"]
    assert [each for each in ("fsync", "plan A", "plan B", SERVER) if each in shown(tracker, moved)] == [
        "plan B",
        SERVER,
    ]
    assert bot.notices() == []


@on("github")
def test_a_number_still_names_its_comment_right_after_a_transfer(tracker, bot, report):
    tracker.projects.append(SERVER)
    bot.restart()
    moved = tracker.transfer(report, SERVER)
    assert bot.say(moved, "mia", "/summarize drop 2") == ["edit"]
    assert "fsync" not in shown(tracker, moved)


@on("github", "bugzilla")
def test_a_report_that_left_the_projects_still_loses_what_must_go(tracker, bot, report):
    moved = move(tracker, report, "acme/elsewhere")
    tracker.comment(moved, "ben", "Cause: a lock is never released.")
    assert bot.poll(days=1) == []
    tracker.hide(moved, fix_of(tracker, moved))
    assert bot.poll(days=1) == ["withdraw"]


# The clock


@remote
def test_a_command_is_answered_though_our_clock_is_a_day_ahead(tracker, bot):
    bot.ahead = timedelta(hours=25)
    assert bot.say(tracker.load(make_thread(2)), "ana", "/summarize") == ["post"]


@remote
def test_the_lull_goes_by_the_trackers_clock(tracker, bot, report):
    bot.ahead = timedelta(hours=2)
    other = tracker.load(make_thread())
    assert (bot.say(other, "ben", "Me too."), bot.poll(minutes=11)) == ([], ["post"])


@on("github")
def test_nothing_waits_for_a_time_that_was_stored_while_the_clock_ran_ahead(tracker, bot, report):
    bot.restart(max_new_per_hour=1)
    bot.ahead = timedelta(days=30)
    tracker.load(make_thread())
    assert bot.poll() == ["post"]
    tracker.fail("429")
    assert bot.try_poll()
    bot.ahead = timedelta()
    tracker.delete(report, fix_of(tracker, report))
    tracker.load(make_thread())
    assert sorted(bot.poll() + bot.poll(hours=2)) == ["edit", "post"]


# A batch


@on("folder")
def test_only_the_thread_at_fault_is_summarized_again_and_the_cause_is_logged(tracker, bot):
    reports = [tracker.load(make_thread()) for _ in range(5)]
    tracker.comment(reports[2], "ana", "POISON", created=tracker.now - timedelta(hours=1))
    with capture_logs() as logs:
        assert len(bot.try_poll()) == 1
    assert [each.thread.id for each in bot.engine.requests] == [f"bug-{at}" for at in (1, 2, 3, 3, 4, 5)]
    (failure,) = (each for each in logs if each["event"] == "a batch failed")
    assert (str(failure["exc_info"]), failure["report"]) == ("the model choked", tracker.link(reports[2]))


@on("launchpad")
def test_a_comment_is_not_taken_for_the_bug_that_has_its_number(tracker, bot, report):
    second = tracker.load(make_thread())
    bot.settle()
    tracker.delete(second, fix_of(tracker, second))
    bot.lose_database()
    assert (second.number, bot.poll()) == ("2", ["edit"])
    assert [each.body for each in tracker.revisions[second, bot.summary(second).id]] == [""]
