"""When the bot writes unasked."""

import pytest

from tests.bot.harness import SECTIONS, editable, make_thread, on, remote


@editable
def test_a_report_keeps_one_comment_through_its_whole_life(tracker, bot):
    report = tracker.load(make_thread(14))
    assert bot.settle() == []

    tracker.comment(report, "ana", "Me too.")
    assert bot.settle() == ["post"]
    first = bot.summary(report).id
    assert "15 comments" in bot.summary(report).body
    assert bot.poll() + bot.poll(days=2) == []

    tracker.comment(report, "ben", "Cause: a lock is never released.")
    assert bot.settle() == ["edit"]
    tracker.comment(report, "cy", "Fix: upgrade the share.")
    assert bot.say(report, "cy", "/summarize") == ["edit"]

    bot.restart()
    assert bot.settle() == []
    bot.lose_database()
    assert bot.settle() == []

    tracker.comment(report, "mia", "Fix: released in 2.4.1.")
    tracker.close(report)
    bot.lose_database()
    assert bot.settle() == ["edit"]
    assert bot.summary(report).id == first
    assert all(text in bot.summary(report).body for text in ("never released", "upgrade the share", "2.4.1"))


def test_a_changed_count_alone_causes_no_write(tracker, bot, report):
    tracker.comment(report, "ana", "+1")
    assert bot.settle() + bot.poll(days=8) == []


def test_an_unchanged_thread_is_summarized_only_once(bot, report):
    assert bot.poll(days=2) + bot.poll(days=2) == []
    assert len(bot.engine.requests) == 1


def test_a_closed_report_gets_no_summary_until_it_is_reopened(tracker, bot):
    report = tracker.load(make_thread(state="closed"))
    assert bot.settle() == []
    tracker.update(report, state="open")
    assert bot.poll() == ["post"]


def test_commands_and_bots_do_not_count(tracker, bot):
    report = tracker.load(make_thread(14))
    tracker.comment(report, "ci", "Build passed.", bot=True)
    tracker.comment(report, "ana", "Is this going anywhere?\n/summarize reset")
    assert bot.settle() == []


def test_a_write_waits_for_a_lull_that_outlives_a_restart(tracker, bot):
    report = tracker.load(make_thread())
    assert bot.say(report, "ana", "Me too.") + bot.poll(minutes=5) == []
    assert bot.say(report, "ben", "Me too.") + bot.poll(minutes=5) == []
    bot.restart()
    assert bot.poll(minutes=5) == ["post"]


@on("github")
def test_a_thread_that_never_rests_is_summarized_after_six_hours(tracker, bot):
    bot.keys["quiet_for"] = "2h"
    report = tracker.load(make_thread())
    writes = []
    for _ in range(7):
        tracker.comment(report, "ana", "Me too.")
        writes.append(bot.poll(hours=1))
    assert writes == [[]] * 6 + [["post"]]


@remote
def test_reports_idle_for_longer_than_lookback_are_left_until_they_stir(tracker, bot):
    report = tracker.load(make_thread())
    assert bot.poll(days=8) == []
    tracker.comment(report, "ana", "Still there.")
    assert bot.settle() == ["post"]


def test_the_hourly_cap_holds_back_unasked_posts_and_loses_none(tracker, bot):
    bot.keys["max_new_per_hour"] = 2
    for _ in range(5):
        tracker.load(make_thread())
    assert bot.poll() + bot.poll(minutes=30) == ["post"] * 2
    assert bot.say(tracker.load(make_thread(3)), "ana", "/summarize") == ["post"]
    bot.restart()
    assert [len(bot.poll(hours=1)) for _ in range(3)] == [2, 1, 0]


@on("github")
def test_a_cap_of_zero_leaves_only_commands_and_causes_no_rereading(tracker, bot):
    bot.keys["max_new_per_hour"] = 0
    report = tracker.load(make_thread())
    assert bot.poll() == []
    tracker.requests.clear()
    assert bot.poll(hours=2) == []
    assert not [each for each in tracker.requests if f"/issues/{report.number}" in each.path]
    assert bot.say(report, "ana", "/summarize") == ["post"]


def test_an_excluded_label_keeps_the_bot_out_even_when_asked(tracker, bot):
    bot.keys["exclude_labels"] = ["No-Bots"]
    report = tracker.load(make_thread())
    tracker.label(report, "no-bots")
    assert bot.say(report, "mia", "/summarize") + bot.settle() == []
    tracker.update(report, labels=set())
    assert bot.poll() == ["post"]


@pytest.mark.parametrize(("opted_in", "writes"), [(False, []), (True, ["post"])])
def test_a_restricted_report_needs_the_admins_consent(tracker, bot, opted_in, writes):
    bot.keys["include_restricted"] = opted_in
    report = tracker.load(make_thread())
    tracker.restrict(report)
    assert bot.say(report, "mia", "/summarize") == writes


@on("github")
def test_a_locked_report_is_skipped(tracker, bot):
    report = tracker.load(make_thread())
    tracker.update(report, locked=True)
    assert bot.say(report, "mia", "/summarize") == []
    assert "locked" in bot.record(report).reason


@on("launchpad")
def test_where_an_unasked_post_does_harm_only_a_command_gets_one(tracker, bot):
    report = tracker.load(make_thread())
    tracker.update(report, extra={"status": "Incomplete"})
    assert bot.settle() == []
    assert bot.say(report, "ana", "/summarize") == ["post"]


def test_a_dry_run_shows_each_comment_once_and_holds_nothing_back(tracker, bot):
    bot.dry_run = True
    report = tracker.load(make_thread())
    tracker.comment(report, "ana", "/summarize")
    bot.settle()
    bot.poll(days=0.5)
    (shown,) = [text for text in bot.shown if "Would react" not in text]
    assert tracker.writes == []
    assert not bot.database.exists()

    bot.dry_run = False
    bot.restart()
    assert bot.poll() == ["post"]
    assert bot.summary(report).body.strip() in shown


@on("github")
def test_a_dry_run_goes_on_to_show_edits_and_withdrawals(tracker, bot):
    bot.dry_run = True
    report = tracker.load(make_thread())
    bot.poll()
    tracker.comment(report, "ben", "Cause: a lock is never released.")
    bot.settle()
    bot.say(report, "rita", "/summarize off")
    assert [text.split()[2] for text in bot.shown] == ["post", "change", "withdraw", "react"]
    assert tracker.writes == []


@on("github")
def test_commands_are_served_before_automatic_work_in_any_project(tracker, bot):
    automatic, commanded = tracker.load(make_thread()), tracker.load(make_thread(3), "acme/other")
    bot.say(commanded, "ana", "/summarize")
    assert [write.report for write in tracker.writes if write.kind == "post"] == [commanded, automatic]


@remote
def test_an_idle_pass_reads_no_report(tracker, bot, report):
    bot.poll(minutes=30)
    bot.poll(minutes=30)
    tracker.requests.clear()
    bot.poll()
    assert len(tracker.requests) <= 2


@on("github")
def test_short_reports_are_not_read(tracker, bot):
    for _ in range(30):
        tracker.load(make_thread(3))
    tracker.load(make_thread())
    assert bot.poll() == ["post"]
    assert len(tracker.charged) <= 10


@on("bugzilla")
class TestWhereCommentsCannotBeEdited:
    @pytest.mark.parametrize("lost", [False, True])
    def test_a_material_change_is_posted_after_a_week_and_replaces_the_old(self, tracker, bot, report, lost):
        old = bot.summary(report)
        tracker.comment(report, "ben", "Cause: a lock is never released.")
        if lost:
            bot.lose_database()
        assert bot.settle() + bot.say(report, "ana", "/summarize") + bot.poll(days=6) == []
        assert bot.poll(days=1) == ["post", "withdraw"]
        assert old.withdrawn
        assert "never released" in bot.summary(report).body

    @pytest.mark.parametrize("lost", [False, True])
    def test_a_minor_change_mails_nobody(self, tracker, bot, report, lost):
        tracker.advance(days=30)
        tracker.comment(report, "ben", "Steps: save twice.")
        if lost:
            bot.lose_database()
        assert bot.settle() + bot.say(report, "ana", "/summarize") == []

    @pytest.mark.parametrize("lost", [False, True])
    def test_a_shift_of_selection_among_old_comments_mails_nobody(self, tracker, bot, report, monkeypatch, lost):
        monkeypatch.setitem(SECTIONS, "Same", "solution")
        tracker.advance(days=30)
        tracker.comment(report, "ana", "+1")
        if lost:
            bot.lose_database()
        assert bot.settle() + bot.say(report, "ana", "/summarize") == []
        assert "no new cause" in bot.record(report).reason

    def test_an_old_comment_is_news_once_the_report_is_resolved(self, tracker, bot, report, monkeypatch):
        monkeypatch.setitem(SECTIONS, "Same", "status")
        tracker.advance(days=30)
        tracker.close(report, "WORKSFORME")
        assert bot.settle() == ["post", "withdraw"]

    def test_a_request_that_must_wait_out_the_week_is_not_forgotten(self, tracker, bot):
        report = tracker.load(make_thread(2))
        assert bot.say(report, "rita", "/summarize") + bot.say(report, "rita", "/summarize off") == ["post", "withdraw"]
        assert bot.say(report, "rita", "/summarize on") + bot.poll(days=6) == []
        assert bot.poll(days=1) == ["post"]

    def test_a_maintainer_need_not_wait_but_gets_no_copy_of_what_stands(self, tracker, bot, report):
        assert bot.say(report, "mia", "/summarize") == []
        tracker.comment(report, "ben", "Steps: save twice.")
        assert bot.say(report, "mia", "/summarize") == ["post", "withdraw"]

    def test_a_refused_withdrawal_is_reported_once_and_tried_again_only_at_a_recheck(self, tracker, bot, report):
        tracker.tagging = False
        tracker.comment(report, "ben", "Steps: save twice.")
        assert bot.say(report, "mia", "/summarize") + bot.say(report, "ben", "Me too.") + bot.settle() == ["post"]
        assert sum(each.method == "PUT" for each in tracker.requests) == 1
        assert bot.poll(days=2) == []
        tracker.tagging = True
        assert bot.poll(days=2) == ["withdraw"]
        (notice,) = bot.notices()
        assert "by hand" in notice

    def test_help_mails_nobody_and_the_footer_links_to_the_docs(self, tracker, bot):
        bot.keys["docs_url"] = "https://example.org/commands"
        report = tracker.load(make_thread(3))
        assert bot.say(report, "ana", "/summarize help") == []
        assert bot.say(report, "ana", "/summarize") == ["post"]
        assert "https://example.org/commands" in bot.summary(report).body
