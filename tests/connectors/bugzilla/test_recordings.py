"""The connector and the local server, each against replies recorded from real Bugzillas."""

import json

import pytest
import requests

from connectors.base import ReportId
from connectors.errors import AccessError, GoneError, RefusedError
from tests.connectors.threads import Poller, make_thread
from tests.servers.bugzilla import KEY, STOCK_5_0, STOCK_5_2, BugzillaServer
from tests.servers.loopback import Reply

BUG = ReportId("TestProduct", "1")


@pytest.fixture(params=[("5.0.4", STOCK_5_0), ("5.2", STOCK_5_2)], ids=lambda pair: pair[0])
def tracker(request, data):
    folder, version = request.param
    with BugzillaServer(version) as server:
        server.bot = "bot"
        server.recorded = {
            path.stem: json.loads(path.read_bytes())
            for path in (data / "samples" / "bugzilla-replies" / folder).glob("*.json")
        }
        yield server


def replay(tracker, *names):
    for name in names:
        tracker.fail(Reply(tracker.recorded[name]["status"], tracker.recorded[name]["body"]))


def assert_same_shape(ours, real):
    """Every field of ours is in the real reply, with the same type."""
    assert type(ours) is type(real)
    if isinstance(ours, dict):
        assert ours.keys() <= real.keys()
        for key in ours:
            assert_same_shape(ours[key], real[key])
    elif isinstance(ours, list) and ours and real:
        assert_same_shape(ours[0], real[0])


@pytest.mark.parametrize(
    "name",
    [
        *("version", "extensions", "bug", "comments-anonymous", "comments-ordinary", "post-comment"),
        *("put-comment-tags", "error-access-denied", "error-bad-key", "error-edit-comment"),
        *("error-editcomments-absent", "error-login-required", "error-no-such-bug", "error-too-long"),
        *("error-whoami-absent", "search"),
    ],
)
def test_the_local_server_answers_in_the_recorded_shape(tracker, name):
    tracker.bug(tracker.load(make_thread(9), BUG.project)).posts[1].id = "7"
    tracker.bug(tracker.load(make_thread())).extra["denied"] = True
    real, asked = tracker.recorded[name], tracker.recorded[name]["request"]
    key = {"anonymous": None, "bad key": "bad"}.get(asked["as"], KEY)
    reply = requests.request(
        asked["method"],
        tracker.url + asked["path"],
        params=asked["query"] | {"Bugzilla_api_key": key, "order": "bug_id"},
        json={"comment": "x" * (70_000 if name == "error-too-long" else 1), "add": ["obsolete"]},
        timeout=5,
    )
    assert reply.status_code == real["status"]
    assert_same_shape(reply.json(), real["body"])
    if name.startswith("error"):
        assert reply.json()["code"] == real["body"]["code"]
    elif name in ("version", "extensions", "put-comment-tags"):
        assert reply.json() == real["body"]


@pytest.mark.parametrize("comments", ["comments-anonymous", "comments-ordinary", "comments-insider"])
def test_every_account_reads_the_same_thread(tracker, connector, comments):
    replay(tracker, comments, "bug")
    found = connector.read(BUG)
    assert [comment.number for comment in found.thread.comments] == [0, 1, 3, 4, 6, 7]
    assert (found.thread.comments[0].author, found.thread.comments[0].known_as) == ("alice", "Alice")
    assert [(own.id, own.withdrawn) for own in found.own] == [("6", False), ("7", True), ("8", False), ("9", False)]
    assert (found.thread.state, found.thread.restricted, found.assignees) == ("open", False, {"admin@example.test"})


def test_a_recorded_duplicate_notice_is_automatic(tracker, connector):
    replay(tracker, "comments-after-duplicate", "bug")
    assert [comment.number for comment in connector.read(BUG).thread.comments if comment.bot] == [8]


@pytest.mark.parametrize(("name", "restricted"), [("bug-duplicate", False), ("bug-restricted", True)])
def test_a_recorded_bug_gives_its_resolution_and_whether_it_is_restricted(tracker, connector, name, restricted):
    tracker.fail(Reply(200, {"bugs": {"2": {"comments": []}}}))
    replay(tracker, name)
    found = connector.read(ReportId(BUG.project, "2"))
    assert (found.thread.state, found.thread.resolution, found.thread.restricted) == ("closed", "DUPLICATE", restricted)


def test_a_recorded_search_lists_its_bug(tracker, connector):
    replay(tracker, "search", "comments-ordinary")
    assert [(report.number, change.open) for report, change in Poller(tracker, connector)().items()] == [("1", True)]


def test_recorded_writes_succeed(tracker, connector):
    report = tracker.load(make_thread())
    replay(tracker, "post-comment")
    assert connector.post(report, "Summary") == "7"
    tracker.fail(Reply(200, tracker.recorded["put-comment-tags"]["body"]), method="PUT")
    connector.withdraw(report, tracker.comment(report, "bot", "Summary"))
    assert tracker.requests[-1].json() == {"add": ["obsolete"]}


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("access-denied", GoneError),
        ("no-such-bug", GoneError),
        ("bad-key", AccessError),
        ("login-required", AccessError),
        ("not-insider", RefusedError),
        ("too-long", RefusedError),
        ("editcomments-absent", RefusedError),
    ],
)
def test_recorded_errors_are_understood(tracker, connector, name, error):
    replay(tracker, f"error-{name}")
    with pytest.raises(error):
        connector.post(BUG, "Summary")


def test_a_recorded_duplicate_tells_who_marked_it_and_of_which_bug(tracker, connector):
    tracker.fail(Reply(200, {"bugs": {"2": {"comments": []}}}))
    replay(tracker, "bug-duplicate", "history", "bug")
    thread = connector.read(ReportId(BUG.project, "2")).thread
    assert [(event.kind, event.actor, event.ref) for event in thread.events] == [("duplicate", "admin", "bug 1")]
    assert thread.milestone is None


def test_the_local_server_s_history_has_the_recorded_shape(tracker):
    tracker.mark_duplicate(tracker.load(make_thread()), tracker.load(make_thread()))
    reply = requests.get(f"{tracker.url}/rest/bug/1/history", timeout=5)
    assert_same_shape(reply.json(), tracker.recorded["history"]["body"])
