"""How many requests each kind of pass costs. Signing in is included wherever a new process would pay for it."""

from datetime import timedelta
from pathlib import Path

import pytest

from tests.connectors.threads import Poller, make_thread


@pytest.fixture
def poll(tracker, connector):
    tracker.inspect = None
    tracker.advance()
    return Poller(tracker, connector, min_replies=15)


def test_an_idle_pass_costs_no_quota(tracker, poll, report):
    poll()
    for _ in range(3):
        tracker.advance(hours=1)
        tracker.comment(report, "ana", "Again.")
        poll()
        tracker.requests.clear()
        assert poll() == {}
        assert [request.status for request in tracker.requests] == [304, 304]


def test_an_idle_pass_of_a_new_process_costs_only_the_sign_in(tracker, poll, connect, report):
    poll()
    tracker.requests.clear()
    poll.connector = connect(tracker)
    poll()
    assert [request.path for request in tracker.charged] == ["/api/v3/user"]


def test_moving_the_listing_s_start_costs_two_requests_once(tracker, poll, report):
    poll()
    tracker.advance(days=40)
    tracker.comment(report, "ana", "Again.")
    poll()
    tracker.requests.clear()
    assert (poll(), poll()) == ({}, {})
    assert [request.status for request in tracker.requests] == [200, 200, 304, 304]


@pytest.mark.parametrize(("minutes_apart", "requests"), [(16, 15), (0, 16)])
def test_a_first_pass_over_500_issues_one_of_them_long(tracker, poll, minutes_apart, requests):
    for n in range(499):
        start = tracker.now - timedelta(days=1, minutes=5 + n * minutes_apart)
        tracker.load(make_thread(3, start), updated=start + timedelta(minutes=3))
    tracker.load(make_thread(150))
    changes = poll()
    [long] = [report for report, change in changes.items() if change.replies >= 15]
    poll.connector.read(long)
    poll.connector.post(long, "Summary")
    assert len(changes) == 500
    assert len(tracker.requests) == requests <= 25


def test_one_updated_issue_costs_seven_requests_and_six_of_quota(tracker, poll):
    report = tracker.load(make_thread(97))
    poll()
    comment = poll.connector.post(report, "First")
    tracker.advance(hours=1)
    tracker.comment(report, "ana", "Fixed in 2.4.1.")
    tracker.requests.clear()
    [changed] = poll()
    poll.connector.read(changed)
    poll.connector.edit(changed, comment, "Second")
    assert (len(tracker.requests), len(tracker.charged)) == (7, 6)


def test_the_docs_count_the_dearest_idle_pass_which_is_one_with_a_new_token(tracker, poll, connect, report):
    tracker.bot = "github-actions[bot]"
    for tracker.token in ("ghs_first", "ghs_second"):
        tracker.tokens[tracker.token] = "installation"
        tracker.requests.clear()
        poll.connector = connect(tracker)
        poll()
    page = (Path(__file__).parents[3] / "docs" / "quota.md").read_text(encoding="utf-8")
    rows = [line.split("|") for line in page.splitlines() if line.startswith("| An idle") and line.count("|") == 6]
    assert max(int(row[3]) for row in rows) == len(tracker.charged)


def test_an_idle_poll_with_a_new_token_costs_two(tracker, poll, connect, app, report):
    poll.connector = connect(tracker, **app)
    poll()
    poll.connector = connect(tracker, **app)
    tracker.requests.clear()
    assert (poll(), poll()) == ({}, {})
    assert [request.status for request in tracker.requests if "/issues" in request.path] == [200, 200, 304, 304]
