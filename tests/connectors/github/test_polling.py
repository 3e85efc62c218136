from datetime import timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors import registry
from connectors.errors import AccessError
from connectors.github.settings import GitHubSettings
from tests.connectors.threads import Poller, make_thread
from tests.servers.github import GitHubServer


@pytest.fixture
def poll(tracker, connector):
    tracker.advance()
    return Poller(tracker, connector)


@pytest.mark.parametrize(
    ("author", "body", "listed"),
    [
        ("ana", "Thanks.\n /Sumarize", True),
        ("ana", "@summary-bot summarize", True),
        ("ana", "To summarize: it works.", False),
        ("review[bot]", "/summarize", False),
    ],
)
def test_a_pull_request_is_listed_only_for_what_looks_like_a_command(tracker, poll, author, body, listed):
    pull = tracker.load(make_thread())
    tracker.update(pull, extra={"pull": True})
    tracker.comment(pull, author, body)
    assert [(each.report, each.commanded, each.open) for each in poll().values()] == [(pull, True, False)] * listed


def test_a_clock_that_runs_ahead_starts_no_cursor_in_the_future(tracker, poll, report):
    poll.since = tracker.now + timedelta(days=23)
    tracker.comment(report, "ana", "/summarize")
    assert poll()[report].commanded
    assert poll() == {}


def test_a_repository_may_be_called_pull(tracker, poll):
    poll.project = "acme/pull"
    report = tracker.load(make_thread(), poll.project)
    tracker.comment(report, "ana", "/summarize")
    assert poll()[report].commanded


def test_a_listing_gives_the_state_and_the_count(tracker, poll):
    report = tracker.load(make_thread(4, state="closed"))
    change = poll()[report]
    assert (change.open, change.replies, change.commanded) == (False, 4, False)


def test_an_edit_is_found_although_the_issue_seems_unchanged(tracker, poll, report):
    poll()
    tracker.advance(hours=1)
    tracker.edit(report, tracker.bug(report).posts[1].id, "/summarize")
    assert poll()[report].commanded
    assert poll() == {}


def test_a_command_in_the_description_is_found(tracker, poll, report):
    tracker.edit(report, tracker.bug(report).posts[0].id, "It hangs.\n/summarize")
    assert poll()[report].commanded


def test_a_row_that_shows_up_late_is_not_missed(tracker, poll, report):
    poll()
    late = tracker.load(make_thread(), updated=tracker.now - timedelta(minutes=2))
    assert list(poll()) == [late]


def test_a_row_from_the_future_does_not_blind_the_cursor(tracker, poll):
    tracker.load(make_thread(), updated=tracker.now + timedelta(days=365))
    poll()
    report = tracker.load(make_thread())
    assert list(poll()) == [report]


def test_since_goes_out_in_utc(tracker, poll):
    report = tracker.load(make_thread(), updated=poll.since + timedelta(minutes=1))
    poll.since = poll.since.astimezone(timezone(timedelta(hours=5)))
    assert list(poll()) == [report]


def test_a_backlog_deeper_than_github_pages_is_whole(tracker, poll, report):
    tracker.inspect = None
    poll()
    commanded = tracker.load(make_thread())
    tracker.comment(commanded, "ana", "/summarize")
    for _ in range(1250):
        tracker.advance(seconds=1)
        tracker.comment(report, "ben", "+1")
    assert {key: change.commanded for key, change in poll().items()} == {commanded: True, report: False}


def test_an_issue_that_changes_between_pages_pushes_no_other_out(tracker, poll):
    tracker.inspect = None
    reports = [tracker.load(make_thread(0), updated=tracker.now - timedelta(minutes=300 - n)) for n in range(300)]
    busy = iter(reports)
    tracker.chaos = lambda request: tracker.update(next(busy), title="Retitled")
    found = set(poll())
    tracker.heal()
    assert found | set(poll()) == set(reports)


@pytest.mark.parametrize(("change", "message"), [("projects", "does not exist"), ("has_issues", "turned off")])
def test_a_repository_without_issues_to_read_is_the_admin_s_to_fix(tracker, poll, change, message):
    if change == "projects":
        tracker.projects.clear()
    else:
        tracker.repositories[tracker.project]["has_issues"] = False
    with pytest.raises(AccessError, match=message):
        poll()


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 299, 301, 40 * 86_400]), st.integers(0, 2), st.booleans()), max_size=8)
)
def test_a_poll_lists_exactly_the_issues_commented_on_since_the_last(steps):
    with GitHubServer() as tracker:
        tracker.advance()
        reports = [tracker.load(make_thread(0)) for _ in range(3)]
        anonymous = GitHubSettings.model_validate(tracker.table() | {"token_env": None})
        poll, changed = Poller(tracker, registry.connect(anonymous)), set(reports)
        for seconds, index, polls in steps:
            tracker.advance(seconds=seconds)
            poll.since = tracker.now - timedelta(days=1000)
            tracker.comment(reports[index], "ana", "Again.")
            changed.add(reports[index])
            if polls:
                assert set(poll()) == changed
                changed = set()
        assert set(poll()) == changed
