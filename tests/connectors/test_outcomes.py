"""What every connector tells of how a report ended, checked through each real SDK against its local tracker."""

from datetime import timedelta

import pytest

from connectors.errors import RateLimitError, UnavailableError
from tests.connectors.conftest import TRACKERS
from tests.connectors.threads import Poller, make_thread
from tests.servers.loopback import Reply

HISTORY = ("graphql", "history", "attachment", "activity", "linked_merge_proposals", "+git")
"""How the paths end at which the trackers keep it."""

over_http = pytest.mark.parametrize("tracker", [name for name in TRACKERS if name != "folder"], indirect=True)
with_forks = pytest.mark.parametrize("tracker", ["github", "launchpad"], indirect=True)


@pytest.fixture
def report(tracker):
    tracker.advance()
    report = tracker.load(make_thread(20))
    tracker.advance(minutes=1)
    return report


@pytest.fixture
def original(tracker):
    """In a project of its own, since GitHub restricts only whole repositories."""
    return tracker.load(make_thread(), f"{tracker.project}-core")


@pytest.fixture
def read(tracker, connector, report):
    """The thread, as it is read ten minutes later."""

    def read():
        tracker.advance(minutes=10)
        return connector.read(report).thread

    return read


def kinds(thread):
    return [event.kind for event in thread.events]


def links(thread):
    return [(event.kind, event.ref, event.url) for event in thread.events]


def history_requests(tracker):
    return [request for request in tracker.requests if request.path.endswith(HISTORY)]


# Endings


def test_an_untouched_report_has_no_events_and_no_milestone(read):
    thread = read()
    assert (thread.events, thread.milestone) == ((), None)


def test_a_report_is_closed_reopened_fixed_and_found_to_be_a_duplicate(tracker, report, original, read):
    closed_at = tracker.now
    tracker.close(report, "not_planned")
    thread = read()
    assert (thread.state, thread.resolution) == ("closed", tracker.words["not_planned"])
    assert [(e.kind, e.created, e.actor, e.reason) for e in thread.events] == [
        ("closed", closed_at, "mia", thread.resolution)
    ]
    assert thread.events[0].created.utcoffset() == timedelta(0)

    tracker.reopen(report, actor="ana")
    thread = read()
    assert (thread.state, thread.resolution, kinds(thread)) == ("open", None, ["closed", "reopened"])
    assert thread.events[-1].actor == thread.comments[0].author

    fix = tracker.link_fix(report, author="eve", approved=True)
    thread = read()
    assert (thread.state, links(thread)[-1]) == ("open", ("fix_linked", fix.ref, fix.url))
    assert (thread.events[-1].actor, thread.events[-1].role) == ("eve", "maintainer")

    tracker.close(report, "fixed", by_fix=fix)
    thread = read()
    merged = [("fix_merged", fix.ref, fix.url)] if tracker.tells_merges else []
    closed = ("closed", fix.ref, fix.url) if tracker.tells_closer else ("closed", None, None)
    assert links(thread)[3:] == [*merged, closed]
    assert thread.events[-1].reason == thread.resolution == tracker.words["fixed"]

    tracker.reopen(report)
    tracker.advance(minutes=1)
    tracker.mark_duplicate(report, original)
    thread = read()
    assert (thread.state, thread.resolution.lower()) == ("closed", "duplicate")
    assert links(thread)[-2:] == [
        ("reopened", None, None),
        ("duplicate", tracker.cite(report, original), tracker.link(original)),
    ]
    assert "@" not in "".join(event.model_dump_json() for event in thread.events)

    tracker.reopen(report)
    thread = read()
    assert (thread.state, kinds(thread)[-2:]) == ("open", ["duplicate", "reopened"])


def test_a_new_reason_is_a_new_closing(tracker, report, read):
    tracker.close(report, "invalid")
    read()
    tracker.close(report, "fixed")
    assert [event.reason for event in read().events] == [tracker.words["invalid"], tracker.words["fixed"]]


def test_a_milestone_comes_and_goes(tracker, report, read):
    tracker.set_milestone(report, "2.4 RC+1")
    assert read().milestone == "2.4 RC+1"
    tracker.set_milestone(report, None)
    assert read().milestone is None


def test_of_hundreds_of_events_the_latest_are_given(tracker, report, read):
    for _ in range(170):
        tracker.close(report, "invalid")
        tracker.advance(minutes=1)
        reopened_at = tracker.now
        tracker.reopen(report)
        tracker.advance(minutes=1)
    tracker.close(report, "fixed", actor="ben")
    *_, reopened, closed = read().events
    assert (reopened.kind, reopened.created) == ("reopened", reopened_at)
    assert (closed.kind, closed.reason, closed.actor) == ("closed", tracker.words["fixed"], "ben")


@over_http
def test_a_report_that_came_without_its_history_still_ends_closed(tracker, connector):
    thread = connector.read(tracker.load(make_thread(state="closed"))).thread
    assert [(event.kind, event.reason) for event in thread.events] == [("closed", tracker.words["fixed"])]


def test_a_write_keeps_the_events(tracker, connector, report, read):
    tracker.set_milestone(report, "2.4")
    tracker.close(report, by_fix=tracker.link_fix(report))
    before = read()
    connector.post(report, "Summary")
    after = read()
    assert (after.events, after.milestone, kinds(after)[-1]) == (before.events, "2.4", "closed")


# Fixes


@pytest.mark.parametrize(("approved", "role"), [(False, None), (True, "maintainer")])
def test_a_stranger_s_fix_has_a_role_only_once_approved(tracker, report, read, approved, role):
    tracker.link_fix(report, author="eve", approved=approved)
    assert [(event.kind, event.actor, event.role) for event in read().events] == [("fix_linked", "eve", role)]


def test_a_draft_is_no_fix(tracker, report, read):
    tracker.link_fix(report, draft=True)
    assert read().events == ()


def test_a_dropped_fix_is_taken_back_under_the_same_name(tracker, report, read):
    fix = tracker.link_fix(report)
    tracker.advance(minutes=1)
    assert kinds(read()) == ["fix_linked"]
    tracker.drop_fix(report, fix)
    assert links(read()) == [("fix_linked", fix.ref, fix.url), ("fix_dropped", fix.ref, fix.url)]


@with_forks
def test_a_merge_that_leaves_the_report_open_is_told(tracker, report, read):
    fix = tracker.link_fix(report, author="eve")
    read()
    tracker.merge_fix(report, fix)
    thread = read()
    assert (thread.state, [(event.kind, event.actor, event.role) for event in thread.events]) == (
        "open",
        [("fix_linked", "eve", None), ("fix_merged", "mia", "maintainer")],
    )


@with_forks
def test_what_a_stranger_approves_and_merges_in_their_own_fork_is_no_fix(tracker, report, read):
    fix = tracker.link_fix(report, author="eve", foreign=True, approved=True)
    assert read().events == ()
    tracker.merge_fix(report, fix)
    assert read().events == ()
    tracker.close(report, by_fix=fix, actor="eve")
    assert links(read()) == [("closed", None, None)]


# Nothing private is named


def test_a_private_fix_is_not_named_even_if_the_account_sees_it(tracker, report, read):
    getattr(tracker, "groups", set()).add("insiders")
    fix = tracker.link_fix(report, private=True)
    assert read().events == ()
    tracker.close(report, by_fix=fix)
    thread = read()
    assert links(thread) == [("closed", None, None)]
    assert fix.ref not in thread.model_dump_json()


def test_a_restricted_original_is_not_named(tracker, report, original, read):
    tracker.restrict(original)
    tracker.mark_duplicate(report, original)
    assert links(read()) == [("duplicate", None, None)]


@over_http
def test_an_original_that_turns_private_is_soon_no_longer_named(tracker, report, original, read):
    tracker.mark_duplicate(report, original)
    assert read().events[-1].url == tracker.link(original)
    tracker.restrict(original)
    assert links(read()) == [("duplicate", None, None)]


@pytest.mark.parametrize("tracker", ["bugzilla", "launchpad"], indirect=True)
def test_an_original_that_the_account_cannot_see_is_not_named(tracker, report, original, read):
    tracker.mark_duplicate(report, original)
    tracker.update(original, extra={"denied": True})
    assert links(read()) == [("duplicate", None, None)]


# Servers that tell less


@over_http
@pytest.mark.parametrize("status", [403, 404])
def test_without_its_history_a_report_gives_what_its_own_fields_say(tracker, report, read, status):
    tracker.chaos = lambda request: Reply(status) if request.path.endswith(HISTORY) else None
    tracker.set_milestone(report, "2.4")
    tracker.link_fix(report)
    closed_at = tracker.now
    tracker.close(report, "not_planned")
    thread = read()
    assert {request.status for request in history_requests(tracker)} == {status}
    assert [(e.kind, e.created, e.reason) for e in thread.events] == [("closed", closed_at, thread.resolution)]
    assert (thread.state, thread.resolution, thread.milestone) == ("closed", tracker.words["not_planned"], "2.4")


@over_http
@pytest.mark.parametrize("ending", ["fixed", "duplicate"])
@pytest.mark.parametrize(
    ("fault", "error"), [("500", UnavailableError), ("drop", UnavailableError), ("429", RateLimitError)]
)
def test_a_passing_fault_in_any_request_fails_the_read(tracker, report, original, read, ending, fault, error):
    fix = tracker.link_fix(report)
    tracker.close(report, by_fix=fix) if ending == "fixed" else tracker.mark_duplicate(report, original)
    tracker.requests.clear()
    whole = read()
    assert history_requests(tracker)
    for path in [request.path for request in tracker.requests]:
        tracker.chaos = lambda request, path=path: fault if request.path == path else None
        with pytest.raises(error):
            read()
    tracker.heal()
    assert read() == whole


@over_http
def test_reading_a_history_is_no_write(tracker, report, read):
    tracker.close(report, by_fix=tracker.link_fix(report))
    assert kinds(read())[-1] == "closed"
    assert (tracker.writes, {request.method for request in tracker.requests}) == ([], {"GET"})


# Cost


@over_http
@pytest.mark.parametrize("ending", ["open", "fixed", "duplicate"])
def test_an_update_by_a_new_process_stays_within_its_limit(tracker, connector, connect, report, original, ending):
    comment = connector.post(report, "First")
    fixes = [tracker.link_fix(report, author=author) for author in ("eve", "ben", "mia")]
    poll = Poller(tracker, connector, min_replies=15)
    tracker.advance(hours=1)
    poll()
    if ending == "fixed":
        tracker.close(report, by_fix=fixes[-1])
    elif ending == "duplicate":
        tracker.mark_duplicate(report, original)
    tracker.comment(report, "ana", "Thanks.")
    tracker.advance(minutes=10)
    tracker.requests.clear()
    poll.connector = connect(tracker)
    assert list(poll()) == [report]
    assert poll.connector.read(report).thread.events
    if poll.connector.capabilities.can_edit:
        poll.connector.edit(report, comment, "Second")
    else:
        poll.connector.post(report, "Second")
        poll.connector.withdraw(report, comment)
    limit = {"github": 8, "bugzilla": 12, "launchpad": 14}[tracker.table()["kind"]]
    assert sum(request.status != 304 for request in tracker.requests) <= limit


@over_http
def test_an_idle_poll_asks_for_no_history(tracker, connector, report):
    tracker.close(report, by_fix=tracker.link_fix(report))
    poll = Poller(tracker, connector)
    tracker.advance(hours=1)
    poll()
    tracker.requests.clear()
    assert poll() == {}
    assert (len(tracker.requests) <= 2, history_requests(tracker)) == (True, [])


@over_http
def test_a_history_is_remembered_until_its_report_changes(tracker, connector, report, read):
    tracker.close(report, by_fix=tracker.link_fix(report))
    first = read()
    tracker.advance(minutes=1)
    tracker.requests.clear()
    assert (connector.read(report).thread, history_requests(tracker)) == (first, [])
    tracker.reopen(report, actor="ana")
    assert connector.read(report).thread.events[-1].actor == "ana"


@over_http
def test_changes_within_one_second_are_all_seen(tracker, connector, report):
    tracker.close(report)
    assert kinds(connector.read(report).thread) == ["closed"]
    tracker.reopen(report)
    tracker.close(report)
    assert kinds(connector.read(report).thread) == ["closed", "reopened", "closed"]


# Closing is news


@pytest.mark.parametrize("seconds", [0, 60, 86_400])
def test_each_ending_lists_its_report_with_no_new_comment(tracker, connector, report, original, seconds):
    poll = Poller(tracker, connector, min_replies=15)
    connector.post(report, "Summary")
    poll()
    steps = [
        (lambda: tracker.close(report), False),
        (lambda: tracker.close(report, "not_planned"), False),
        (lambda: tracker.reopen(report), True),
        (lambda: tracker.mark_duplicate(report, original), False),
        (lambda: tracker.reopen(report), True),
    ]
    for step, is_open in steps:
        tracker.advance(seconds=seconds)
        step()
        [change] = poll().values()
        # With several projects, Launchpad's listing cannot tell that a bug is closed in all of them.
        assert (change.report, change.open or not is_open) == (report, True)
        assert poll() == {}
