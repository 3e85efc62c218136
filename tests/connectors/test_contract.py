"""What the bot may assume of every connector, checked through each real SDK against its local tracker.

`test_contract_commands.py` does the same for each command.
"""

import logging
import traceback
from datetime import timedelta

import pytest

from connectors.errors import GoneError, RateLimitError, RefusedError, TrackerError, UnavailableError
from connectors.files import read_threads
from tests.connectors.conftest import TRACKERS
from tests.connectors.threads import LONG_AGO, Poller, make_thread

AWKWARD = 'Größe 変更 🙂 "quoted" <b>&amp;</b> 100% a+b=c \\n\n\n  indented `code`'

over_http = pytest.mark.parametrize("tracker", [name for name in TRACKERS if name != "folder"], indirect=True)


@pytest.fixture
def report(tracker):
    return tracker.load(make_thread())


def bodies(report):
    return [comment.body for comment in report.thread.comments]


def needs(connector, capability):
    if not getattr(connector.capabilities, capability):
        pytest.skip(f"this tracker lacks {capability}")


# Finding


def test_the_account_is_named_as_in_reports_and_its_handle_is_no_address(tracker, connector):
    assert connector.login == tracker.account(tracker.bot)
    assert connector.handle
    assert "@" not in connector.handle


def test_an_empty_project_lists_nothing(tracker, connector):
    poll = Poller(tracker, connector)
    assert poll() == {}
    assert poll() == {}


def test_first_sight_lists_a_long_report(tracker, connector):
    report = tracker.load(make_thread(20))
    change = Poller(tracker, connector, min_replies=20)()[report]
    assert change.open
    assert change.replies is None or change.replies >= 20
    assert change.updated.utcoffset() == timedelta(0)
    assert abs(change.updated - tracker.now) < timedelta(minutes=1)


def test_first_sight_ignores_reports_that_were_idle_since(tracker, connector, report):
    poll = Poller(tracker, connector)
    tracker.advance(days=9)
    poll.since = tracker.now - timedelta(days=7)
    assert poll() == {}
    assert poll() == {}
    tracker.comment(report, "ana", "Still happens.")
    assert list(poll()) == [report]


def test_a_poll_at_which_nothing_changed_lists_nothing(tracker, connector, connect, report):
    poll = Poller(tracker, connector)
    assert list(poll()) == [report]
    assert poll() == {}
    tracker.advance(hours=1)
    poll.connector = connect(tracker)
    assert poll() == {}


@pytest.mark.parametrize("seconds", [0, 1, 3600])
def test_a_new_comment_lists_its_report_alone_however_soon_it_comes(tracker, connector, seconds):
    tracker.advance()
    _, report = tracker.load(make_thread()), tracker.load(make_thread())
    poll = Poller(tracker, connector)
    poll()
    tracker.advance(seconds=seconds)
    tracker.comment(report, "ana", "Still happens.")
    assert list(poll()) == [report]
    assert poll() == {}


def test_an_old_cursor_lists_the_same_change_again(tracker, connector, report):
    poll = Poller(tracker, connector)
    poll()
    before_the_crash = poll.cursor
    tracker.advance(minutes=1)
    tracker.comment(report, "ana", "Still happens.")
    poll()
    poll.cursor = before_the_crash
    assert list(poll()) == [report]


@pytest.mark.parametrize("command", ["/summarize", "Too long.\n/SUMMARISE short", "@{} summarize"])
def test_a_command_lists_even_a_short_report(tracker, connector, report, command):
    poll = Poller(tracker, connector, min_replies=15)
    poll()
    tracker.advance(minutes=1)
    tracker.comment(report, "ben", command.format(connector.handle))
    assert poll()[report].commanded


def test_a_fresh_command_is_found_on_first_sight(tracker, connector, report):
    tracker.comment(report, "ben", "/summarize")
    assert Poller(tracker, connector, min_replies=15)()[report].commanded


def test_closing_is_a_change(tracker, connector, report):
    poll = Poller(tracker, connector)
    poll()
    tracker.advance(minutes=1)
    tracker.close(report)
    assert list(poll()) == [report]
    assert connector.read(report).thread.state == "closed"


def test_a_listing_of_many_pages_is_whole(tracker, connector):
    reports = {tracker.load(make_thread(1), updated=tracker.now - timedelta(hours=n // 3)) for n in range(130)}
    poll = Poller(tracker, connector)
    assert set(poll()) == reports
    assert poll() == {}


def test_the_cursor_holds_no_text_and_no_secret(tracker, connector, report):
    tracker.comment(report, "ben", "/summarize the zeppelin")
    poll = Poller(tracker, connector)
    poll()
    for private in ("zeppelin", "hangs", *tracker.env.values()):
        assert private not in poll.cursor


# Reading


def test_a_report_is_read_whole(tracker, connector):
    thread = make_thread()
    report = tracker.load(thread)
    tracker.label(report, "regression")
    found = connector.read(report)
    assert (found.id, found.thread.title, found.thread.state) == (report, thread.title, "open")
    assert [(c.number, c.body, c.created) for c in found.thread.comments] == [
        (c.number, c.body, c.created) for c in thread.comments
    ]
    assert [c.id for c in found.thread.comments] == [post.id for post in tracker.bug(report).posts]
    assert found.accounts == {c.number: tracker.account(c.author) for c in thread.comments}
    assert found.thread.url == tracker.link(report)
    assert "regression" in found.labels
    assert (found.own, found.thread.restricted, found.unwritable, found.on_request_only) == ((), False, None, None)


def test_each_reply_has_its_own_link_and_no_author_is_an_address(tracker, connector, report):
    for comment in connector.read(report).thread.comments[1:]:
        assert comment.url == tracker.link(report, comment.id)
        assert "@" not in comment.author


def test_a_report_without_replies_is_read(tracker, connector):
    assert bodies(connector.read(tracker.load(make_thread(0)))) == ["The editor hangs on every save."]


def test_a_thread_of_many_pages_is_whole(tracker, connector):
    thread = make_thread(320)
    assert bodies(connector.read(tracker.load(thread))) == [comment.body for comment in thread.comments]


@pytest.mark.parametrize("action", ["hide", "delete"])
def test_removed_text_is_gone_and_the_other_comments_keep_their_ids(tracker, connector, report, action):
    removed = tracker.comment(report, "ben", "My password is zeppelin.")
    later = tracker.comment(report, "cho", "Still happens.")
    assert "zeppelin" in repr(connector.read(report))
    getattr(tracker, action)(report, removed)
    found = connector.read(report)
    assert "zeppelin" not in repr(found)
    assert (len(found.thread.comments), found.thread.comments[-1].id) == (5, later)


def test_gaps_in_comment_numbers_lose_nothing(tracker, connector):
    comments = [comment for comment in make_thread(6).comments if comment.number not in (2, 3)]
    found = connector.read(tracker.load(make_thread(comments=comments)))
    assert bodies(found) == [comment.body for comment in comments]
    assert list(found.accounts) == [comment.number for comment in found.thread.comments]


def test_a_deleted_user_s_comment_stays(tracker, connector, report):
    tracker.comment(report, None, "Still happens.")
    found = connector.read(report)
    assert found.thread.comments[-1].body == "Still happens."
    assert found.thread.comments[-1].author
    assert found.own == ()


def test_an_edit_is_read_afresh(tracker, connector, report):
    comment = connector.read(report).thread.comments[1]
    tracker.edit(report, comment.id, "That was my own mistake.")
    assert bodies(connector.read(report))[1] == "That was my own mistake."


def test_a_report_that_turns_private_is_restricted(tracker, connector, report):
    assert not connector.read(report).thread.restricted
    tracker.restrict(report)
    assert connector.read(report).thread.restricted


def test_a_deleted_report_is_gone(tracker, connector, report):
    connector.read(report)
    tracker.remove(report)
    with pytest.raises(GoneError):
        connector.read(report)
    with pytest.raises(GoneError):
        connector.post(report, "Summary")


def test_a_stranger_is_no_maintainer(tracker, connector, report):
    found = connector.read(report)
    assert not connector.is_maintainer(tracker.project, tracker.account("ben"))
    assert tracker.account("ben") not in found.assignees


# Writing


def test_a_post_is_found_again_by_a_new_process(tracker, connector, connect, report):
    comment = connector.post(report, AWKWARD)
    assert [(post.id, post.body) for post in tracker.bot_comments(report)] == [(comment, AWKWARD)]
    found = connect(tracker).read(report)
    assert [(own.id, own.body, own.hidden, own.withdrawn) for own in found.own] == [(comment, AWKWARD, False, False)]
    assert found.own[0].created > LONG_AGO
    assert found.thread.comments[-1].id == comment
    assert found.accounts[found.thread.comments[-1].number] == connector.login


def test_a_stranger_s_copy_of_a_post_is_not_ours(tracker, connector, report):
    comment = connector.post(report, "Summary <!-- marker -->")
    tracker.comment(report, "ben", "Summary <!-- marker -->")
    assert [own.id for own in connector.read(report).own] == [comment]


def test_a_post_of_the_greatest_size_is_taken(tracker, connector, report):
    body = "x" * connector.capabilities.dialect.max_chars
    connector.post(report, body)
    assert connector.read(report).own[0].body == body


def test_an_edit_replaces_the_text_in_place(tracker, connector, report):
    needs(connector, "can_edit")
    comment = connector.post(report, "First")
    connector.edit(report, comment, AWKWARD)
    assert [(own.id, own.body) for own in connector.read(report).own] == [(comment, AWKWARD)]
    assert [post.body for post in tracker.bot_comments(report)] == [AWKWARD]


def test_editing_a_deleted_comment_posts_nothing(tracker, connector, report):
    needs(connector, "can_edit")
    comment = connector.post(report, "First")
    tracker.delete(report, comment)
    with pytest.raises((GoneError, RefusedError)):
        connector.edit(report, comment, "Second")
    assert tracker.bot_comments(report) == []


def test_withdrawing_is_safe_to_repeat(tracker, connector, report):
    comment = connector.post(report, "Summary")
    connector.withdraw(report, comment)
    connector.withdraw(report, comment)
    assert tracker.bot_comments(report) == []
    assert all(own.hidden or own.withdrawn for own in connector.read(report).own)


@pytest.mark.parametrize("action", ["hide", "delete"])
def test_a_post_that_someone_removed_does_not_stand(tracker, connector, report, action):
    getattr(tracker, action)(report, connector.post(report, "Summary"))
    found = connector.read(report)
    assert all(own.hidden for own in found.own)
    assert "Summary" not in bodies(found)


@pytest.mark.parametrize("position", [0, 2])
def test_acknowledging_is_safe_to_repeat(tracker, connector, report, position):
    needs(connector, "can_react")
    comment = connector.read(report).thread.comments[position].id
    connector.acknowledge(report, comment)
    connector.acknowledge(report, comment)
    assert [(write.kind, write.comment) for write in tracker.writes] == [("react", comment)]


def test_finding_and_reading_write_nothing(tracker, connector, report):
    Poller(tracker, connector)()
    connector.read(report)
    assert tracker.writes == []


# Faults


@over_http
@pytest.mark.parametrize("fault", ["stored-502", "stored-drop"])
def test_a_post_whose_reply_is_lost_is_sent_once_and_found_again(tracker, connector, report, fault):
    tracker.fail(fault, method="POST")
    with pytest.raises(UnavailableError):
        connector.post(report, "Summary")
    assert len(tracker.bot_comments(report)) == 1
    assert [own.body for own in connector.read(report).own] == ["Summary"]


@over_http
@pytest.mark.parametrize("fault", ["500", "502", "503", "drop"])
def test_a_failed_post_is_not_retried(tracker, connector, report, fault):
    tracker.fail(fault, method="POST")
    with pytest.raises(UnavailableError):
        connector.post(report, "Summary")
    assert tracker.writes == []


@over_http
@pytest.mark.parametrize("fault", ["500", "502", "503", "drop"])
def test_an_outage_is_a_passing_fault_and_loses_no_change(tracker, connector, report, fault):
    poll = Poller(tracker, connector)
    tracker.chaos = lambda request: fault
    for call in (poll, lambda: connector.read(report)):
        with pytest.raises(UnavailableError):
            call()
    tracker.heal()
    assert list(poll()) == [report]


@over_http
def test_a_rate_limit_is_reported_with_its_pause_and_not_slept_through(tracker, connector, report):
    tracker.chaos = lambda request: "429"
    for call in (Poller(tracker, connector), lambda: connector.read(report), lambda: connector.post(report, "Summary")):
        tracker.requests.clear()
        with pytest.raises(RateLimitError) as caught:
            call()
        assert caught.value.wait == timedelta(seconds=30)
        assert len(tracker.requests) == 1


@over_http
def test_a_server_that_is_down_is_a_passing_fault(tracker, connector, connect, report):
    tracker.stop()
    for call in (lambda: connector.read(report), lambda: connect(tracker)):
        with pytest.raises(UnavailableError):
            call()


@over_http
@pytest.mark.parametrize("fault", ["500", "429", "drop"])
def test_no_secret_reaches_an_error_or_a_log(tracker, connector, report, fault, caplog):
    caplog.set_level(logging.INFO)
    tracker.chaos = lambda request: fault
    with pytest.raises(TrackerError) as caught:
        connector.read(report)
    shown = "".join(traceback.format_exception(caught.value)) + caplog.text + repr(connector)
    assert caught.value.__cause__ is None
    assert not [secret for secret in tracker.env.values() if secret in shown]


# Real threads


def test_real_threads_come_back_as_they_went_in(tracker, connector, data):
    kind = tracker.table()["kind"]
    threads = [t for t in read_threads(data / "threads" / "keyed.jsonl") if kind in (t.tracker, "folder")][:5]
    assert threads
    for thread in threads:
        found = connector.read(tracker.load(thread))
        assert [body.split() for body in bodies(found)] == [comment.body.split() for comment in thread.comments]


def test_the_accounts_summaries_are_found_on_reports_of_any_age_and_state(tracker, connector):
    ours, theirs = tracker.load(make_thread()), tracker.load(make_thread())
    connector.post(ours, "Quoted with care")
    tracker.comment(theirs, "eve", "Quoted with care")
    tracker.close(ours)
    tracker.advance(days=400)
    assert list(connector.find_summaries([tracker.project], "Quoted with care")) == [(tracker.project, [ours])]
