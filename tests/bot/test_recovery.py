"""With the database lost, the tracker alone must be enough."""

import pytest

from tests.bot.harness import make_thread, on, remote, unpurgeable
from tests.servers.loopback import Reply


@unpurgeable
@pytest.mark.parametrize("action", ["delete", "hide"])
def test_a_lost_source_leaves_without_a_lull_and_the_admin_is_told(tracker, bot, report, action):
    source = tracker.bug(report).posts[2].id
    link = tracker.link(report, source)
    getattr(tracker, action)(report, source)
    bot.lose_database()
    bot.say(report, "ana", "Me too.")
    assert "fsync" not in bot.summary(report).body
    assert bot.settle() + bot.poll(days=2) == []
    (notice,) = bot.notices()
    assert notice.startswith((f"{link} was deleted", "Comment 2 of"))


@on("github", "bugzilla-mozilla", "folder")
def test_an_edited_source_is_mended_without_a_lull(tracker, bot, report):
    tracker.edit(report, tracker.bug(report).posts[2].id, "Never mind.")
    bot.lose_database()
    assert bot.poll() == ["edit"]
    assert "was edited after the bot quoted it" in bot.notices()[0]


@on("github")
def test_a_renamed_project_is_not_taken_for_the_loss_of_every_source(tracker, bot, report):
    tracker.renamed[tracker.project] = "acme/writer"
    bot.lose_database()
    bot.settle()
    assert "acme/writer" in bot.summary(report).body
    assert bot.notices() == []


def test_a_summary_on_a_short_and_idle_report_is_found_and_watched_again(tracker, bot):
    report = tracker.load(make_thread(2))
    assert bot.say(report, "ana", "/summarize") == ["post"]
    tracker.advance(days=30)
    bot.lose_database()
    assert bot.poll() == []
    tracker.comment(report, "ben", "Cause: a lock is never released.")
    bot.settle()
    assert "never released" in bot.summary(report).body


@on("launchpad")
def test_an_idle_report_on_which_the_account_merely_spoke_gets_no_summary(tracker, bot):
    tracker.comment(tracker.load(make_thread()), tracker.bot, "I will look into it.")
    assert bot.poll(days=8) + bot.poll(days=2) == []


@remote
def test_the_search_is_made_once_and_not_at_each_start(tracker, bot, report):
    bot.restart()
    tracker.requests.clear()
    bot.poll(days=2)
    assert not [each for each in tracker.requests if "commenter" in each.target]


@on("github")
@pytest.mark.parametrize(("status", "later"), [(503, {"hours": 1}), (404, {"days": 1})])
def test_a_search_that_fails_holds_up_nothing_and_is_made_later(tracker, bot, report, status, later):
    tracker.advance(days=30)
    tracker.delete(report, tracker.bug(report).posts[2].id)
    bot.lose_database()
    tracker.fail(Reply(status), path="/search")
    tracker.load(make_thread())
    assert bot.poll() + bot.poll() == ["post"]
    assert bot.poll(**later) == ["edit"]


@on("github")
@pytest.mark.parametrize("login", ["summary-bot", "Brief[bot]"])
def test_a_deleted_summary_stays_deleted_with_the_database_lost(tracker, bot, login):
    tracker.bot, tracker.tokens[tracker.token] = login, "installation" if "[" in login else "user"
    deleted, switched = tracker.load(make_thread()), tracker.load(make_thread())
    assert bot.poll() == ["post", "post"]
    tracker.delete(deleted, bot.summary(deleted).id)
    tracker.delete(switched, tracker.bug(switched).posts[5].id)
    assert bot.say(switched, "rita", "/summarize off") == ["withdraw"]
    bot.lose_database()
    assert bot.say(deleted, "ana", "/summarize") + bot.settle() == []
    assert bot.say(switched, "rita", "/summarize on") + bot.say(deleted, "mia", "/summarize") == ["post", "post"]
