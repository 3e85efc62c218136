"""One comment, nothing private, people win, never stuck."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import timedelta
from threading import Barrier, BrokenBarrierError

import pytest
import structlog

from bot import logs
from bot.store.store import Store
from summarizer.errors import ModelError
from tests.bot.harness import Bot, Crash, editable, make_thread, on, remote, unpurgeable
from tests.servers.loopback import FAULTS, Reply


def fix_of(tracker, report):
    return tracker.bug(report).posts[2].id


# One comment


@remote
@pytest.mark.parametrize("fault", ["502", "drop", "stored-502", "stored-drop"])
def test_a_post_that_fails_in_any_way_ends_as_one_comment(tracker, bot, fault):
    report = tracker.load(make_thread(2))
    tracker.comment(report, "ana", "/summarize")
    tracker.fail(fault, method="POST")
    bot.try_poll()
    bot.poll()
    assert [write.kind for write in tracker.writes].count("post") == 1
    assert "fsync" in bot.summary(report).body


@on("github")
def test_a_post_in_doubt_gets_time_to_land(tracker, bot):
    report = tracker.load(make_thread())
    tracker.fail("502", method="POST")
    assert bot.try_poll()
    assert bot.poll(seconds=5) == []
    tracker.client_posts(report, next(each for each in tracker.requests if each.method == "POST").json()["body"])
    assert bot.settle() == []


@on("github", "bugzilla")
@pytest.mark.parametrize("step", range(1, 9))
def test_a_crash_at_any_step_loses_no_command_and_makes_no_twin(tracker, bot, report, monkeypatch, step):
    tracker.comment(report, "ben", "Cause: a lock is never released.")
    tracker.comment(report, "mia", "/summarize")
    steps = iter(range(step - 1))

    def or_crash(method):
        def call(*args):
            if next(steps, None) is None:
                raise Crash
            return method(*args)

        return call

    with monkeypatch.context() as patch:
        for name in ("save_poll", "save", "save_command", "begin_write", "end_write"):
            patch.setattr(Store, name, or_crash(getattr(Store, name)))
        with pytest.raises(Crash):
            bot.poll()
    bot.restart()
    bot.poll()
    assert "never released" in bot.summary(report).body
    assert sum("never released" in write.body for write in tracker.writes) == 1


def test_two_bots_at_once_on_one_database_post_each_summary_once(tracker, bot, tmp_path):
    reports = [tracker.load(make_thread()) for _ in range(4)]
    other = Bot(tracker, tmp_path)
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(lambda worker: worker.run_pass(), [bot.worker, other.worker]))
    other.restart()
    assert [outcome.errors for outcome in outcomes] == [[], []]
    assert sorted(write.report for write in tracker.writes) == reports


def test_work_that_found_the_lock_taken_is_done_once_the_lock_is_free(tracker, bot, monkeypatch):
    report, store = tracker.load(make_thread()), bot.worker.store
    polled = iter([True])

    def due_while_another_polls(*args):
        if next(polled, False):
            assert another.enter_context(store.lock(report.project))
        return Store.due(store, *args)

    with ExitStack() as another:
        monkeypatch.setattr(store, "due", due_while_another_polls)
        monkeypatch.setattr("bot.run.worker.recover", lambda *_: another.close())
        assert bot.worker.run_pass().errors == []
    assert [write.report for write in tracker.writes] == [report]


@on("github")
@pytest.mark.parametrize("cap", ["max_new_per_hour", "commands_per_tracker_hour"])
def test_processes_on_different_projects_share_the_last_place_under_a_cap(tracker, bot, tmp_path, monkeypatch, cap):
    other, both_counted = Bot(tracker, tmp_path), Barrier(2)
    workers = []
    for each, project in ((bot, "acme/editor"), (other, "acme/server")):
        report = tracker.load(make_thread(15 if cap == "max_new_per_hour" else 3), project)
        if cap != "max_new_per_hour":
            tracker.comment(report, "ana", "/summarize")
        each.keys |= {"projects": [project], cap: 1}
        workers.append(each.worker)

    def side_by_side(method):
        def call(*args):
            counted = method(*args)
            with suppress(BrokenBarrierError):  # The other is kept from counting.
                both_counted.wait(timeout=2)
            return counted

        return call

    count = "automatic_posts" if cap == "max_new_per_hour" else "recent_commands"
    monkeypatch.setattr(Store, count, side_by_side(getattr(Store, count)))
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(lambda worker: worker.run_pass(), workers))
    assert [outcome.errors for outcome in outcomes] == [[], []]
    assert [write.kind for write in tracker.writes].count("post") == 1
    assert bot.poll(hours=1) + other.poll() == ["post"] * (cap == "max_new_per_hour")
    other.restart()


@on("github")
def test_a_process_that_lost_its_lock_writes_nothing(tracker, bot):
    report = tracker.load(make_thread())
    bot.engine.load = lambda method: bot.worker.store.save(bot.record(report))
    assert "taken over" in bot.try_poll()[0]
    assert tracker.writes == []


@remote
def test_a_twin_from_elsewhere_is_withdrawn(tracker, bot, report):
    tracker.client_posts(report, bot.summary(report).body)
    assert bot.poll() + bot.settle() == ["withdraw"]
    assert len(tracker.bot_comments(report)) == 1


@on("bugzilla")
def test_a_command_that_arrives_during_a_post_whose_reply_is_lost_is_still_answered(tracker, bot):
    report = tracker.load(make_thread())

    def meanwhile(request):
        if request.method == "POST":
            tracker.heal()
            tracker.comment(report, "mia", "/summarize pin 5")
            tracker.advance(seconds=2)
            return "stored-drop"
        return None

    tracker.chaos = meanwhile
    assert bot.try_poll()
    assert bot.poll() == ["post", "withdraw"]


# Nothing private


@unpurgeable
@pytest.mark.parametrize("action", ["delete", "hide"])
def test_a_lost_source_leaves_by_the_slow_recheck_and_the_admin_is_told_once(tracker, bot, report, action):
    summary, source = bot.summary(report).id, fix_of(tracker, report)
    getattr(tracker, action)(report, source)
    bot.poll(days=1)
    assert "fsync" not in bot.summary(report).body
    assert bot.poll() + bot.poll(days=1) == []
    (notice,) = bot.notices()
    assert tracker.link(report, source) in notice
    assert summary in notice or tracker.link(report, summary) in notice


@pytest.mark.parametrize("action", ["hide", "edit"])
def test_a_changed_source_leaves_at_the_next_poll_without_a_lull(tracker, bot, report, action):
    getattr(tracker, action)(report, fix_of(tracker, report), *["Never mind."] * (action == "edit"))
    bot.say(report, "ana", "Me too.")
    assert "fsync" not in bot.summary(report).body


@on("bugzilla")
def test_a_replacement_that_fails_is_still_posted_without_the_weekly_wait(tracker, bot, report):
    tracker.hide(report, fix_of(tracker, report))
    tracker.fail("502", method="POST")
    assert bot.try_poll()
    assert tracker.bot_comments(report) == []
    assert bot.poll() == ["post"]


@on("bugzilla")
def test_a_withdrawal_whose_reply_is_lost_is_not_taken_for_a_persons_doing(tracker, bot, report):
    tracker.hide(report, fix_of(tracker, report))
    tracker.fail("stored-drop", method="PUT")
    assert bot.try_poll()
    assert bot.poll() == ["post"]


@on("github")
@pytest.mark.parametrize(("can_push", "writes"), [(True, ["withdraw"]), (False, [])])
def test_on_a_locked_report_a_lost_source_goes_with_the_summary_or_the_admin_is_told(
    tracker, bot, report, can_push, writes
):
    tracker.can_push = can_push
    tracker.delete(report, fix_of(tracker, report))
    tracker.update(report, locked=True)
    assert bot.poll() + bot.poll(days=2) == writes
    assert any("withdrawn by hand" in each for each in bot.notices()) != can_push


@on("github")
def test_the_admin_hears_of_a_source_that_only_an_old_revision_quotes(tracker, bot, report):
    posted = bot.summary(report).created
    bot.say(report, "mia", f"/summarize drop {tracker.link(report, fix_of(tracker, report))}")
    tracker.delete(report, fix_of(tracker, report))
    assert bot.poll(days=1) == []
    assert f"the revision of {posted:%Y-%m-%d %H:%M}" in bot.notices()[0]


@on("github")
def test_a_summary_that_may_not_be_refreshed_is_withdrawn_when_a_source_goes(tracker, bot, report):
    bot.restart(exclude_labels=["no-bots"])
    tracker.label(report, "no-bots")
    assert bot.poll() == []
    tracker.delete(report, fix_of(tracker, report))
    assert bot.poll(days=1) == ["withdraw"]


@remote
def test_the_database_holds_no_text_account_or_secret(tracker, bot, report):
    bot.say(report, "anastasia", "/summarize")
    tracker.fail("drop", times=9)
    assert bot.try_poll()
    bot.restart()
    stored = bot.database.read_bytes()
    assert b"answered" in stored
    assert not [each for each in ("fsync", "hangs", "anastasia", *tracker.secrets) if each.encode() in stored]


@remote
def test_no_fault_brings_a_secret_into_a_log_or_an_error(tracker, bot, report, capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.configure(verbose=True)
    errors = []
    for fault in (*FAULTS, Reply(200, b"<html>"), Reply(401), Reply(302, headers={"Location": "/moved"})):
        for method in ("GET", "POST"):
            tracker.comment(tracker.load(make_thread(2)), "mia", "/summarize")
            tracker.fail(fault, method=method, times=2)
            errors += bot.try_poll(hours=1)
            tracker.heal()
    said = capsys.readouterr().err + "".join(errors)
    structlog.reset_defaults()
    assert len(errors) > len(FAULTS)
    assert not [each for each in (*tracker.secrets, "Traceback") if each in said]


# People win


@pytest.mark.parametrize("action", ["delete", "hide", "rewrite", "replace"])
def test_what_a_person_did_to_the_summary_stands_until_a_maintainer_asks(tracker, bot, report, action):
    summary = bot.summary(report)
    bodies = {"rewrite": summary.body.replace("fsync", "sync"), "replace": "Cause: in my own words."}
    if action in bodies:
        tracker.edit(report, summary.id, bodies[action])
    else:
        getattr(tracker, action)(report, summary.id)
    tracker.comment(report, "ben", "Cause: a lock is never released.")
    assert bot.settle() + bot.say(report, "rita", "/summarize") + bot.poll(days=8) == []
    if action in bodies:
        assert bot.say(report, "mia", "/summarize") + bot.say(report, "mia", "/summarize on") == []
    assert bot.say(report, "mia", "/summarize" + " reset" * (action in bodies))
    assert "never released" in tracker.bot_comments(report)[-1].body
    assert "own words" not in tracker.bot_comments(report)[-1].body


@on("github")
def test_a_hidden_summary_that_was_replaced_is_withdrawn_even_if_the_first_try_fails(tracker, bot, report):
    tracker.hide(report, bot.summary(report).id)
    tracker.comment(report, "mia", "/summarize")
    tracker.fail("502", method="DELETE")
    assert bot.try_poll()
    assert bot.poll() + bot.say(report, "rita", "/summarize off") == ["withdraw"] * 2
    assert bot.say(report, "rita", "/summarize on") == ["post"]


@editable
def test_a_rewrite_stands_with_the_database_lost_and_off_does_not_delete_it(tracker, bot, report):
    bot.say(report, "mia", "/summarize")
    summary = bot.summary(report)
    tracker.edit(report, summary.id, summary.body.replace("fsync", "sync"))
    bot.lose_database()
    assert bot.settle() + bot.say(report, "rita", "/summarize off") == []


def test_a_strangers_copy_of_a_summary_fools_nothing(tracker, bot, report):
    other = tracker.load(make_thread())
    tracker.comment(other, "eve", bot.summary(report).body)
    assert bot.settle() == ["post"]
    assert "eve" not in {each.author for each in bot.engine.requests[-1].thread.comments}
    assert "15 comments" in bot.summary(other).body


def test_two_bots_under_different_accounts_do_not_set_each_other_off(tracker, bot, report, tmp_path_factory):
    tracker.comment(
        report, "eve", "Fix: type this:\n\n    /summarize\n    @rival summarize\n    @summary-bot summarize"
    )
    bot.say(report, "mia", "/summarize\n/summarize help")
    ours, folder = tracker.bot, tmp_path_factory.mktemp("rival")
    tracker.bot = "rival"
    rival = Bot(tracker, folder)
    rival.keys["login"] = tracker.account("rival")
    assert rival.poll() == ["post"]
    for _ in range(2):
        for tracker.bot, each in ((ours, bot), ("rival", rival)):
            assert each.settle() + each.poll(days=8) == []
    rival.restart()


@on("github", "launchpad")
def test_editing_a_command_back_and_forth_costs_no_more_than_its_caps(tracker, bot, report):
    command = tracker.comment(report, "eve", "/summarize")
    writes = bot.poll()
    for turn in range(12):
        tracker.edit(report, command, "/summarize" if turn % 2 else "/summarize help")
        tracker.label(report, f"stirred-{turn}")
        writes += bot.poll()
    assert len(writes) <= 3


# Never stuck


@on("github")
def test_a_failing_report_is_backed_off_while_the_rest_go_on(tracker, bot):
    bad, good = tracker.load(make_thread()), tracker.load(make_thread())
    poison = tracker.comment(bad, "ana", "POISON", created=tracker.now - timedelta(hours=1))
    failed = [bool(bot.try_poll()) for _ in range(9)]
    assert failed == [True, True, False, True, False, False, False, True, False]
    assert bot.summary(good)
    assert (bot.record(bad).failures, bot.record(bad).reason[:6]) == (4, "failed")
    tracker.edit(bad, poison, "Me too.")
    assert bot.settle() == ["post"]


@remote
def test_a_rate_limit_is_waited_out_in_silence_even_across_a_restart(tracker, bot, report):
    tracker.comment(tracker.load(make_thread(2)), "ana", "/summarize")
    tracker.fail("429", method="POST")
    assert "pause" in bot.try_poll()[0]
    tracker.requests.clear()
    bot.restart()
    assert bot.try_poll(seconds=10)
    assert tracker.requests == []
    assert bot.poll(minutes=2) == ["post"]


@remote
def test_a_request_that_hangs_times_out_and_its_work_is_done_later(tracker, bot):
    bot.keys["timeout"] = 1
    tracker.load(make_thread())
    tracker.fail("hang", method="POST")
    assert bot.try_poll()
    assert bot.poll() == ["post"]


@remote
def test_an_absurd_pause_ends_after_a_day(tracker, bot):
    tracker.load(make_thread())
    tracker.fail(Reply(429, headers={"Retry-After": "999999999"}), method="POST")
    assert bot.try_poll()
    assert bot.try_poll(hours=23)
    assert bot.poll(hours=1) == ["post"]


@on("bugzilla")
def test_a_quota_too_small_for_one_round_of_polls_starves_no_project(tracker, bot):
    reports = [tracker.load(make_thread(), f"product-{number}") for number in range(8)]
    tracker.chaos = lambda request: "429" if len(tracker.requests) > 7 else None
    for _ in range(40):
        tracker.requests.clear()
        bot.try_poll()
    assert sorted(write.report for write in tracker.writes) == reports


@on("github")
def test_a_missing_project_holds_up_no_other(tracker, bot):
    tracker.load(make_thread())
    bot.keys["projects"] = ["acme/missing", tracker.project]
    (error,) = bot.try_poll()
    assert "acme/missing" in error
    assert [write.kind for write in tracker.writes] == ["post"]


@on("github")
def test_work_survives_a_model_that_cannot_be_loaded(tracker, bot):
    def broken(method):
        raise ModelError("No weights.")

    tracker.load(make_thread())
    tracker.load(make_thread())
    bot.engine.load = broken
    assert bot.try_poll() == ["No weights."]
    del bot.engine.load
    assert bot.poll() == ["post"] * 2


def test_a_report_that_is_gone_is_then_looked_for_weekly_and_the_admin_is_told_once(tracker, bot, report):
    tracker.remove(report)
    assert bot.poll(days=1) + bot.poll(days=13) + bot.notices() == []
    for days in (1, 7):
        assert bot.poll(days=days) == []
        assert bot.record(report).due_at - bot.now() > timedelta(days=6)
    (notice,) = bot.notices()
    assert "can no longer be read" in notice


@remote
@pytest.mark.parametrize("signalled", [True, False])
def test_a_summary_is_kept_true_on_a_report_that_comes_back_after_months(tracker, bot, report, signalled):
    tracker.close(report)
    bot.settle()
    tracker.remove(report)
    tracker.delete(report, fix_of(tracker, report))
    assert bot.poll(days=1) + bot.poll(days=14) + bot.poll(days=60) + bot.poll(days=7) == []
    if signalled:
        tracker.update(report, gone=False)
    tracker.bug(report).gone = False
    assert bot.poll(days=0 if signalled else 7)
    assert not [each for each in tracker.bot_comments(report) if "fsync" in each.body]


@on("github")
def test_a_stop_finishes_the_write_in_hand_and_leaves_the_rest_for_later(tracker, bot):
    for _ in range(3):
        tracker.load(make_thread())
    tracker.chaos = lambda request: bot.stop.set() if request.method == "POST" else None
    assert bot.poll() == ["post"]
    tracker.heal()
    bot.stop.clear()
    assert bot.poll() == ["post"] * 2


@on("github")
def test_a_long_backlog_gives_way_to_the_next_poll(tracker, bot):
    bot.keys["max_new_per_hour"] = 100
    for _ in range(18):
        tracker.load(make_thread())
    bot.engine.load = lambda method: tracker.advance(minutes=2)
    bot.worker.run_pass(budget=timedelta(minutes=1))
    assert len(tracker.writes) == 16
    assert bot.poll() == ["post"] * 2
