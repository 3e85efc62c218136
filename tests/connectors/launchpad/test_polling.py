"""Finding changed bugs, and what that costs in requests."""

from datetime import timedelta

import pytest

from tests.connectors.costs import cost
from tests.connectors.threads import Poller, make_thread
from tests.servers.loopback import Reply


@pytest.fixture
def poll(tracker, connector):
    tracker.advance()
    return Poller(tracker, connector, min_replies=15)


def test_a_first_pass_over_500_bugs_stops_at_the_first_short_one(tracker, poll):
    earlier = tracker.now - timedelta(days=2)
    for _ in range(499):
        tracker.load(make_thread(14), updated=earlier)
    long = tracker.load(make_thread(15), updated=earlier)
    found, requests = cost(tracker, poll)
    assert (found[0], requests) == (long, 5)
    assert cost(tracker, poll) == ([], 1)


def test_an_idle_pass_is_two_requests_just_after_a_mass_change_and_then_one(tracker, poll):
    reports = {tracker.load(make_thread(0)) for _ in range(320)}
    assert set(poll()) == reports
    assert cost(tracker, poll) == ([], 2)
    tracker.advance(minutes=6)
    assert cost(tracker, poll) == ([], 2)
    assert cost(tracker, poll) == ([], 1)
    assert len(poll.cursor) < 100


def test_a_changed_bug_costs_one_request_and_one_more_if_it_has_new_comments(tracker, poll, report):
    poll()
    tracker.label(report, "regression")
    assert cost(tracker, poll) == ([report], 2)
    tracker.comment(report, "ben", "Still happens.")
    assert cost(tracker, poll) == ([report], 3)


def test_closed_bugs_duplicates_and_newer_statuses_are_listed(tracker, poll):
    reports = [tracker.load(make_thread(15)) for _ in range(4)]
    for report, extra in zip(
        reports, [{"status": "Expired"}, {"status": "Does Not Exist"}, {"duplicate_of": 9}, {}], strict=True
    ):
        tracker.update(report, extra=extra)
    found = poll()
    assert [(found[report].open, found[report].replies) for report in reports] == [(False, 15)] * 3 + [(True, 15)]


@pytest.mark.parametrize("project", ["ubuntu", "ubuntu/+source/gtk+3.0"])
def test_a_package_s_bug_is_listed_once_and_read(tracker, connect, project):
    loaded = tracker.load(make_thread(), "ubuntu/+source/gtk+3.0")
    tracker.update(loaded, extra={"tasks": {"ubuntu/+source/vim": "New", "ubuntu/noble/+source/gtk+3.0": "New"}})
    tracker.projects.append("ubuntu")
    poll = Poller(tracker, connect(tracker, projects=[project]))
    poll.project = project
    (report,) = poll()
    assert poll.connector.read(report).thread.replies == 3


@pytest.mark.parametrize("seen_before", [False, True])
def test_a_change_that_is_committed_late_is_found(tracker, poll, seen_before):
    start = tracker.now
    late = tracker.load(make_thread(), updated=start if seen_before else start - timedelta(days=30))
    for minutes in (1, 3):
        tracker.load(make_thread(), updated=start + timedelta(minutes=minutes))
    tracker.advance(minutes=3)
    poll()
    tracker.comment(late, "ben", "/summarize")
    tracker.bug(late).updated = start + timedelta(minutes=2)
    assert [(report, change.commanded) for report, change in poll().items()] == [(late, True)]


def test_only_a_new_command_that_everyone_sees_counts(tracker, poll, report):
    tracker.comment(report, "ben", "/summarize")
    assert poll()[report].commanded
    for hidden, text in [(False, "Thanks."), (True, "/summarize")]:
        tracker.comment(report, "ben", text, hidden=hidden)
        assert not poll()[report].commanded


def test_a_command_is_found_behind_many_comments_or_with_a_mail_s_earlier_date(tracker, poll, report):
    poll()
    tracker.advance(minutes=10)
    poll()
    tracker.comment(report, "ben", "/summarize", created=tracker.now - timedelta(minutes=30))
    assert poll()[report].commanded
    for text in ["/summarize", *["Still happens."] * 30]:
        tracker.comment(report, "ben", text)
    assert poll()[report].commanded


def test_a_bug_made_private_in_mid_poll_does_not_stop_the_poll(tracker, poll):
    poll()
    public, private = tracker.load(make_thread()), tracker.load(make_thread())
    tracker.fail(Reply(404), path=f"bugs/{private.number}")
    assert list(poll()) == [public]


def test_a_near_miss_of_a_command_counts(tracker, poll, report):
    tracker.comment(report, "ben", "/sumarize")
    assert poll()[report].commanded


def test_a_first_poll_by_a_clock_that_is_weeks_ahead_loses_no_command(tracker, poll, report):
    poll.since = tracker.now + timedelta(days=23)
    for _ in range(2):
        tracker.comment(report, "ben", "/summarize")
        tracker.advance(hours=1)
        assert poll()[report].commanded
