"""With `post_when = "approved"`, nothing new goes out unseen."""

import re

import pytest

from bot.render.readback import cited
from summarizer.summary import Reply
from tests.bot.harness import editable, make_thread, on, quoting


@pytest.fixture(autouse=True)
def approved(bot):
    bot.keys |= {"post_when": "approved", "repost_every": "0"}


@pytest.fixture
def report(tracker, bot):
    report = tracker.load(make_thread())
    assert bot.settle() == []
    assert approve(bot, report) == ["post"]
    bot.poll()
    return report


def waiting(bot):
    return bot.worker.store.overview.drafts(bot.tracker.project)


def approve(bot, report, draft=None):
    before, review = len(bot.tracker.writes), bot.review(report)
    review.approve(draft or review.proposal(report))
    bot.tracker.advance(seconds=1)
    return [write.kind for write in bot.tracker.writes[before:] if write.kind != "react"]


def said(bot, report):
    return re.findall("fsync|lock|plan .|✓", bot.summary(report).body)


def test_what_is_posted_is_the_draft_that_was_shown_and_the_database_holds_none_of_it(tracker, bot):
    report = tracker.load(make_thread())
    assert bot.settle() + bot.poll(days=2) == []
    assert waiting(bot) == [report]
    draft = bot.review(report).proposal(report)
    assert approve(bot, report, draft) == ["post"]
    assert (bot.summary(report).body, waiting(bot)) == (draft.body, [])
    bot.restart()
    assert not re.search(b"fsync|hangs", bot.database.read_bytes())


@pytest.mark.parametrize("body", ["Cause: a lock is never released.", "Works: for me."])
@pytest.mark.parametrize("lost", [False, True])
def test_an_added_line_or_mark_waits(tracker, bot, report, body, lost):
    tracker.comment(report, "ben", body)
    if lost:
        bot.lose_database()
    assert bot.settle() + bot.say(report, "ben", "/summarize") + bot.poll(days=8) in ([], ["edit"])
    assert said(bot, report) == ["fsync"]
    if "Cause" in body or bot.worker.connect().capabilities.can_edit:
        assert waiting(bot) == [report]
        assert approve(bot, report)
        assert len(said(bot, report)) == 2


@pytest.mark.parametrize("change", ["add", "edit", "delete"])
def test_an_approval_is_for_that_very_text(tracker, bot, change):
    report = tracker.load(make_thread(16))
    bot.settle()
    draft, fix = bot.review(report).proposal(report), tracker.bug(report).posts[2].id
    {
        "add": lambda: tracker.comment(report, "eve", "Fix: plan B."),
        "edit": lambda: tracker.edit(report, fix, "Fix: plan B."),
        "delete": lambda: tracker.delete(report, fix),
    }[change]()
    assert approve(bot, report, draft) + bot.settle() == []
    assert waiting(bot) == [report]


def test_a_strangers_command_only_queues_a_draft(tracker, bot):
    report = tracker.load(make_thread(2))
    assert bot.say(report, "rita", "/summarize") + bot.say(report, "ben", "Me too.") + bot.poll(days=3) == []
    assert waiting(bot) == [report]
    assert approve(bot, report) == ["post"]


@editable
def test_even_the_usage_note_waits_unless_a_maintainer_asks(tracker, bot, report):
    tracker.close(report, "not_planned")
    assert bot.say(report, "ana", "/summarize help") == ["edit"]
    assert ("Commands" in bot.summary(report).body, "optout" in bot.summary(report).body) == (False, False)
    assert bot.say(report, "mia", "/summarize help") == ["edit"]
    assert ("optout" in bot.summary(report).body, waiting(bot)) == (True, [])


def test_a_maintainers_command_publishes_what_was_there_when_they_gave_it(tracker, bot):
    report = tracker.load(make_thread(2))
    tracker.comment(report, "mia", "/summarize")
    tracker.advance(seconds=5)
    assert bot.say(report, "eve", "Fix: plan B.") == ["post"]
    assert (said(bot, report), waiting(bot)) == (["fsync"], [report])
    bot.lose_database()
    assert bot.settle() == []
    bot.say(report, "mia", "/summarize")
    assert (said(bot, report), waiting(bot)) == (["fsync", "plan B"], [])


@pytest.mark.parametrize("command", ["/summarize help", "/summarize dorp 2", quoting("Nobody said so.", "drop")])
def test_a_maintainer_who_did_not_ask_for_the_summary_approves_nothing(tracker, bot, report, command):
    tracker.comment(report, "eve", "Fix: plan B.")
    bot.say(report, "mia", command)
    assert said(bot, report) == ["fsync"]


def test_text_is_taken_away_at_once_though_its_successor_waits(tracker, bot, report):
    tracker.hide(report, tracker.bug(report).posts[2].id)
    bot.say(report, "eve", "Fix: plan B.")
    assert said(bot, report) == []
    bot.lose_database()
    assert (bot.settle(), waiting(bot)) == ([], [report])
    approve(bot, report)
    assert said(bot, report) == ["plan B"]


@editable
def test_an_opt_out_and_a_closing_need_no_approval(tracker, bot, report):
    tracker.comment(report, "ben", "Cause: a lock is never released.")
    tracker.close(report, "not_planned")
    assert bot.say(report, "user2", "/summarize optout") == ["edit"]
    assert (said(bot, report), "Closed" in bot.summary(report).body) == ([], True)


@on("folder")
def test_a_line_that_was_only_bettered_stays_until_its_successor_is_approved(tracker, bot, report):
    attempt = bot.engine.attempt
    bot.engine.attempt = lambda requests: (
        each.model_copy(update={"items": (each.items[0], each.items[-1])}) for each in attempt(requests)
    )
    tracker.comment(report, "ben", "Fix: plan B.")
    assert bot.settle() == []
    approve(bot, report)
    assert said(bot, report) == ["plan B"]


@pytest.mark.parametrize("replies", [2, 15])
def test_a_skipped_draft_returns_only_with_something_new(tracker, bot, replies):
    report = tracker.load(make_thread(replies))
    bot.say(report, "ana", "/summarize")
    bot.review(report).skip(bot.review(report).proposal(report))
    tracker.comment(report, "ben", "/summarize")
    assert (bot.settle(), waiting(bot)) == ([], [])
    tracker.comment(report, "ben", "Fix: plan B.")
    assert (bot.settle(), waiting(bot)) == ([], [report])


def test_a_line_dropped_in_a_review_stays_out_until_reset(tracker, bot):
    report = tracker.load(make_thread())
    bot.settle()
    draft = bot.review(report).proposal(report)
    bot.review(report).drop(draft, draft.summary.items[1])
    assert approve(bot, report) == ["post"]
    bot.say(report, "mia", "/summarize")
    assert said(bot, report) == []
    bot.say(report, "mia", "/summarize reset")
    assert said(bot, report) == ["fsync"]


@on("github")
def test_an_approval_outlasts_a_failed_post_and_is_not_held_by_the_cap(tracker, bot):
    bot.keys["max_new_per_hour"] = 1
    first, second = (tracker.load(make_thread()) for _ in range(2))
    bot.settle()
    assert approve(bot, first) == ["post"]
    tracker.fail("503", method="POST")
    assert approve(bot, second) == []
    assert bot.poll() == ["post"]


@on("github", "bugzilla")
@pytest.mark.parametrize("more", [False, True])
@pytest.mark.parametrize("command", [quoting("fsync", "drop"), "/summarize drop 2", "/summarize note Soon."])
def test_a_correction_publishes_nothing_that_was_skipped(tracker, bot, report, command, more):
    tracker.comment(report, "eve", "Fix: plan B.")
    bot.settle()
    bot.review(report).skip(bot.review(report).proposal(report))
    if more:
        bot.say(report, "ben", "Cause: a lock is never released.")
        bot.settle()
        assert waiting(bot) == [report]
    bot.say(report, "mia", command)
    bot.settle()
    assert said(bot, report) == ["lock"] * more + ["fsync"] * ("note" in command)
    assert ("Soon" in bot.summary(report).body) == ("note" in command)
    bot.say(report, "mia", "/summarize")
    assert "plan B" in said(bot, report)


@on("github")
def test_a_skipped_line_stays_out_when_unmark_moves_it(tracker, bot, report):
    tracker.comment(report, "eve", "Fix: plan B.")
    tracker.comment(report, "ben", "Works: for me.")
    bot.settle()
    bot.review(report).skip(bot.review(report).proposal(report))
    bot.say(report, "mia", quoting("plan B", "unmark"))
    assert said(bot, report) == ["fsync"]


@on("github")
def test_a_note_brings_a_skipped_first_draft_back_to_review(tracker, bot):
    report = tracker.load(make_thread())
    bot.settle()
    bot.review(report).skip(bot.review(report).proposal(report))
    assert (bot.say(report, "mia", "/summarize note Soon."), waiting(bot)) == ([], [report])
    assert approve(bot, report) == ["post"]


@on("github", "bugzilla-mozilla")
@pytest.mark.parametrize("worded", [False, True])
def test_each_citation_in_a_mark_waits_and_goes_at_once(tracker, bot, report, worded):
    def confirmed(request, summary):
        replies = [each for each in request.thread.comments if "Works" in each.body and not each.opted_out]
        words = Reply(comment=replies[0].number, text=replies[0].body) if replies and worded else None
        mark = {"confirmation": words, "confirmed_by": tuple(each.number for each in replies)}
        return summary.model_copy(update={"items": (summary.items[0], summary.items[1].model_copy(update=mark))})

    def citations():
        return len(cited(bot.summary(report).body, bot.engine.requests[-1].thread) - {0, 2})

    attempt = bot.engine.attempt
    bot.engine.attempt = lambda requests: map(confirmed, requests, attempt(requests))
    for count, author in enumerate(["ana", "ben"]):
        tracker.comment(report, author, "Works: for me.")
        bot.settle()
        assert (citations(), waiting(bot)) == (count, [report])
        approve(bot, report)
        assert citations() == count + 1
    tracker.delete(report, tracker.bug(report).posts[5].id)
    bot.settle()
    assert (citations(), waiting(bot)) == (2, [])
    tracker.comment(report, "eve", "Works: for me.")
    bot.say(report, "ben", "/summarize optout")
    assert (citations(), waiting(bot)) == (1, [report])


@on("github")
def test_a_line_dropped_in_a_review_stays_out_after_a_transfer(tracker, bot):
    tracker.projects.append("acme/server")
    report = tracker.load(make_thread())
    bot.settle()
    draft = bot.review(report).proposal(report)
    bot.review(report).drop(draft, draft.summary.items[1])
    approve(bot, report)
    moved = tracker.transfer(report, "acme/server")
    bot.settle()
    bot.say(moved, "mia", "/summarize")
    assert said(bot, moved) == []
