"""Finding changed bugs, and what that costs in requests."""

from datetime import timedelta

import pytest

from connectors.bugzilla import polling
from tests.connectors.costs import cost
from tests.connectors.threads import Poller, make_thread
from tests.servers.bugzilla import Refusal


@pytest.fixture
def poll(tracker, connector):
    tracker.advance()
    return Poller(tracker, connector, min_replies=15)


def test_a_first_pass_over_500_bugs_is_two_requests_and_an_idle_pass_is_one(tracker, poll):
    for _ in range(499):
        tracker.load(make_thread(14))
    long = tracker.load(make_thread(15))
    assert cost(tracker, poll) == ([long], 2)
    assert cost(tracker, poll) == ([], 2)  # Still the second in which the bug changed.
    tracker.advance(minutes=1)
    poll()
    for _ in range(7):
        tracker.advance(minutes=1)
        assert cost(tracker, poll) == ([], 1)


def test_a_mass_change_is_listed_whole_and_then_forgotten(tracker, poll, monkeypatch):
    monkeypatch.setattr(polling, "PAGE", 10)
    monkeypatch.setattr(polling, "BUGS_AT_ONCE", 7)
    reports = [tracker.load(make_thread(15)) for _ in range(30)]
    tracker.advance(minutes=6)
    assert list(poll()) == reports
    assert cost(tracker, poll) == ([], 1)
    assert len(poll.cursor) < 100


def test_a_change_that_is_committed_late_is_found(tracker, poll):
    stamped = tracker.now
    tracker.advance(minutes=2)
    tracker.load(make_thread(15))
    poll()
    late = tracker.load(make_thread(15), updated=stamped)
    assert list(poll()) == [late]


def test_only_a_new_command_that_everyone_sees_counts(tracker, poll, report):
    tracker.groups.add("insiders")
    tracker.comment(report, "ben", "/summarize")
    assert poll()[report].commanded
    for hidden, text in [(False, "Thanks."), (True, "/summarize")]:
        tracker.advance(hours=1)
        poll()
        tracker.comment(report, "ben", text, hidden=hidden)
        assert not poll()[report].commanded


def test_a_bug_restricted_in_mid_poll_loses_no_other_s_command(tracker, poll, report):
    tracker.comment(report, "ben", "/summarize")
    tracker.fail(Refusal(102, "You may not access bug #2.").reply, path="/comment")
    assert poll()[report].commanded


def test_a_closed_bug_is_listed_as_closed_with_a_count_where_there_is_one(tracker, poll):
    report = tracker.load(make_thread(20, state="closed"))
    change = poll()[report]
    assert (change.open, change.replies) == (False, 20 if tracker.mozilla else None)


def test_a_product_s_name_stays_text_in_the_search(tracker, poll):
    poll.project = "C++ & Tools, 100%#é&product=acme"
    tracker.load(make_thread(15))
    report = tracker.load(make_thread(15), poll.project)
    assert list(poll()) == [report]
    assert poll.connector.read(report).id == report


def test_a_near_miss_of_a_command_counts(tracker, poll, report):
    tracker.comment(report, "ben", "/sumarize")
    assert poll()[report].commanded


def test_a_first_poll_by_a_clock_that_is_weeks_ahead_loses_no_command(tracker, poll, report):
    poll.since = tracker.now + timedelta(days=23)
    for _ in range(2):
        tracker.comment(report, "ben", "/summarize")
        tracker.advance(hours=1)
        assert poll()[report].commanded
