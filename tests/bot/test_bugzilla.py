"""What is particular to Bugzilla, through the whole bot."""

from datetime import timedelta

import pytest

from summarizer.text.posts import read_posts
from summarizer.text.references import find_references
from tests.bot.harness import make_thread, on
from tests.servers.loopback import Reply

pytestmark = on("bugzilla", "bugzilla-mozilla")


def test_everyone_is_named_by_login_and_a_reply_may_still_use_a_real_name(tracker, bot):
    report = tracker.load(make_thread())
    tracker.comment(report, "zq", "Cause: the lock is never released.", name="Alice Quist")
    tracker.comment(report, "rita", "Alice, that is it.")
    bot.settle()
    body = bot.summary(report).body
    assert ("(zq, comment 16)" in body, "(user2, comment 2)" in body, "Alice" in body) == (True, True, False)
    references = find_references(read_posts(bot.engine.requests[-1].thread), numbered=True)
    assert [(each.reply, each.target, each.how) for each in references] == [(17, 16, "name")]


def test_a_source_that_gets_a_site_s_own_tag_is_no_longer_quoted(tracker, bot, report):
    assert "fsync" in bot.summary(report).body
    tracker.bug(report).posts[2].tags.add("abuse")
    bot.poll(days=2)
    assert "fsync" not in bot.summary(report).body


@pytest.mark.parametrize(("author", "command"), [("mia", "off"), ("user2", "optout")])
def test_a_tag_does_not_undo_a_command(tracker, bot, author, command):
    report = tracker.load(make_thread())
    tracker.comment(report, author, f"/summarize {command}", tags={"reviewed"})
    bot.settle()
    assert ["fsync" in each.body for each in tracker.bot_comments(report)] == ([] if command == "off" else [False])


@pytest.mark.parametrize("restarts", [False, True], ids=["service", "cron"])
def test_a_block_that_each_request_renews_is_waited_out(tracker, bot, restarts):
    report, hour = tracker.load(make_thread()), timedelta(hours=1)
    blocked_until = tracker.now + hour

    def block(request):
        nonlocal blocked_until
        if tracker.now >= blocked_until:
            return None
        blocked_until = tracker.now + hour
        return Reply(429, b"<html>Too Many Requests</html>")

    tracker.chaos = block
    for _ in range(18):
        errors = bot.try_poll(minutes=10)
        if restarts:
            bot.restart()
    assert (errors, len(tracker.bot_comments(report))) == ([], 1)
    assert [request.status for request in tracker.requests].count(429) == 7
