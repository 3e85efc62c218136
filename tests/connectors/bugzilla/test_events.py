"""What only Bugzilla has of how a bug ended: logins, review flags and custom fields."""

from datetime import UTC, datetime

import pytest

from tests.connectors.costs import spend
from tests.servers.loopback import Reply

NO_HISTORY = Reply(404, {"error": True, "code": 32614, "message": "There is no REST resource."})


def with_fields(monkeypatch, tracker, shape, **fields):
    plain = getattr(tracker, shape)
    monkeypatch.setattr(tracker, shape, lambda *arguments: plain(*arguments) | fields)


def test_an_actor_does_not_pass_for_a_commenter_of_the_same_short_name(tracker, connector, report):
    tracker.close(report, actor="ana@elsewhere.test")
    thread = connector.read(report).thread
    assert (thread.comments[0].author, thread.events[0].actor) == ("ana", "ana(2)")


@pytest.mark.parametrize(
    ("flag", "told"),
    [
        (("review", "+", "eve"), [("fix_linked", None)]),
        (("review", "?", "ben"), [("fix_linked", None)]),
        (("feedback", "+", "ben"), [("fix_linked", None)]),
        (("review", "+", "ben"), [("fix_linked", "maintainer")]),
        (("review", "-", "ben"), [("fix_linked", None), ("fix_dropped", None)]),
    ],
)
def test_only_someone_else_s_review_backs_or_rejects_a_patch(tracker, connector, report, monkeypatch, flag, told):
    name, status, setter = flag
    flags = [{"name": name, "status": status, "setter": tracker.account(setter)}]
    with_fields(monkeypatch, tracker, "_attachment_json", flags=flags)
    tracker.link_fix(report, author="eve")
    assert [(event.kind, event.role) for event in connector.read(report).thread.events] == told


def test_a_screenshot_is_no_fix_and_is_not_downloaded(tracker, connector, report, monkeypatch):
    with_fields(monkeypatch, tracker, "_attachment_json", is_patch=0, content_type="image/png")
    tracker.link_fix(report)
    found, spent = spend(tracker, connector.read, report)
    assert (found.thread.events, spent, tracker.requests[-1].query["exclude_fields"]) == ((), 4, "data")


def test_without_history_a_duplicate_still_names_its_original(tracker, connector, report):
    tracker.mark_duplicate(report, tracker.load(connector.read(report).thread))
    tracker.fail(NO_HISTORY, path="history")
    assert [(event.kind, event.ref) for event in connector.read(report).thread.events] == [("duplicate", "bug 2")]


@pytest.mark.parametrize("value", ["2024-05-01T08:00:00Z", "last spring", None])
def test_without_history_the_time_is_cf_last_resolved_if_that_is_one(tracker, connector, report, monkeypatch, value):
    with_fields(monkeypatch, tracker, "_bug_json", cf_last_resolved=value)
    tracker.close(report)
    tracker.fail(NO_HISTORY, path="history")
    [event] = connector.read(report).thread.events
    assert event.created == (
        datetime(2024, 5, 1, 8, tzinfo=UTC) if "2024" in str(value) else tracker.bug(report).updated
    )


@pytest.mark.parametrize("placeholder", ["---", "--", " ", "Unspecified"])
def test_a_placeholder_is_no_milestone(tracker, connector, report, placeholder):
    tracker.set_milestone(report, placeholder)
    assert connector.read(report).thread.milestone is None
