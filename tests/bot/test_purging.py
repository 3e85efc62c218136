"""On Launchpad, the bot itself deletes the revisions that hold what a source has lost."""

import pytest

from tests.bot.harness import on
from tests.servers.loopback import Reply

pytestmark = on("launchpad")


def readable(tracker):
    """All that the bot's comments say or have said."""
    posts = [(bug.id, post) for bug in tracker.bugs.values() for post in bug.posts if post.author == tracker.bot]
    return "".join(
        each.body for report, post in posts if not post.deleted for each in (post, *tracker.revisions[report, post.id])
    )


@pytest.mark.parametrize("how", ["delete", "hide", "edit"])
@pytest.mark.parametrize("before", ["nothing", "a lost database", "a drop", "an edit by hand"])
def test_lost_words_leave_the_history_too(tracker, bot, report, how, before):
    summary = bot.summary(report)
    if before == "a drop":
        bot.say(report, "mia", "/summarize drop 2")
    elif before == "an edit by hand":
        tracker.edit(report, summary.id, f"Mind you:\n{summary.body}")
    tracker.advance(minutes=1)
    getattr(tracker, how)(report, "2", *["Never mind."] * (how == "edit"))
    if before == "a lost database":
        bot.lose_database()
    assert "fsync" in readable(tracker)
    bot.poll(days=1)
    assert ("fsync" in readable(tracker), "hangs" in readable(tracker)) == (False, True)
    assert len(bot.notices()) == (before == "an edit by hand")
    tracker.requests.clear()
    bot.poll(days=1)
    assert not [each for each in tracker.requests if "/revisions" in each.path]


def test_the_history_stays_while_no_quoted_words_have_gone(tracker, bot, report):
    bot.say(report, "ben", "Cause: a lock is never released.")
    tracker.edit(report, "2", "Fix: turn fsync off. It helps.")
    assert bot.poll(days=1) == ["edit"]
    assert [bool(each.body) for each in tracker.revisions[report, bot.summary(report).id]] == [True]


@pytest.mark.parametrize("fault", ["502", "stored-drop"])
@pytest.mark.parametrize("path", ["/comments/16", "/revisions"])
def test_a_purge_outlasts_a_failed_write_and_a_restart(tracker, bot, report, fault, path):
    tracker.edit(report, "2", "Fix: save elsewhere.")
    tracker.fail(fault, method="POST", path=path)
    assert bot.try_poll(days=1)
    bot.restart()
    bot.poll()
    assert ("fsync" in readable(tracker), "elsewhere" in readable(tracker), bot.notices()) == (False, True, [])


@pytest.mark.parametrize("hindrance", ["refused", "hidden"])
def test_the_admin_is_told_once_of_what_the_bot_may_not_purge(tracker, bot, report, hindrance):
    if hindrance == "hidden":
        tracker.hide(report, bot.summary(report).id)
    refusal = Reply(401, b"(<MessageRevision>, 'deleteContent', 'launchpad.Edit')")
    tracker.fail(refusal, method="POST", path="/revisions")
    tracker.delete(report, "2")
    bot.poll(days=1)
    bot.poll(days=1)
    (notice,) = bot.notices()
    assert notice.startswith(f"{tracker.link(report, '2')} was deleted")


def test_a_dry_run_purges_nothing(tracker, bot, report):
    bot.say(report, "mia", "/summarize")
    tracker.delete(report, "2")
    bot.dry_run = True
    bot.restart()
    tracker.requests.clear()
    bot.poll(days=1)
    assert {each.method for each in tracker.requests} == {"GET"}
    assert "Would delete the earlier revisions" in bot.shown[-1]
