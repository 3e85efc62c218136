"""Reading and writing messages."""

import pytest
from launchpadlib.credentials import Credentials
from launchpadlib.launchpad import Launchpad

from bot.render.comment import render_comment
from connectors.base import ReportId
from connectors.errors import MovedError, RefusedError, UnavailableError
from connectors.launchpad.settings import LaunchpadSettings
from summarizer.summary import Item, Summary
from tests.connectors.costs import spend
from tests.connectors.threads import make_thread


def test_the_comment_must_fit_under_the_fold_and_name_no_references(connector):
    dialect = connector.capabilities.dialect
    assert dialect.max_chars < 3200
    assert (dialect.markup, dialect.cite, dialect.harvests_references) == ("plain", "url", True)


def test_the_description_is_the_current_one(tracker, connector, report):
    tracker.update(report, extra={"description": "It hangs only on network shares."})
    found = connector.read(report)
    assert found.thread.comments[0].body == "It hangs only on network shares."
    assert "every save" not in repr(found)


def test_the_description_has_the_time_of_its_last_change(tracker, connector, report):
    tracker.advance(hours=1)
    assert connector.read(report).thread.comments[0].edited is None
    tracker.edit(report, "0", "It hangs only on network shares.")
    edited = tracker.now
    tracker.advance(minutes=1)
    found = connector.read(report)
    assert (found.thread.comments[0].edited, found.now) == (edited, tracker.now)


@pytest.mark.parametrize("removal", ["hide", "delete"])
def test_the_description_and_the_reporter_outlast_the_first_message(tracker, connector, report, removal):
    tracker.update(report, extra={"description": "It hangs only on network shares."})
    before = connector.read(report)
    getattr(tracker, removal)(report, "0")
    found = connector.read(report)
    assert (found.thread, found.accounts) == (before.thread, before.accounts)
    assert (found.thread.comments[0].url, found.accounts[0]) == (tracker.link(report), "ana")


def test_signing_in_and_writing_take_few_requests(tracker, connect, report):
    connector, spent = spend(tracker, connect, tracker)
    assert spent == 3
    comment, spent = spend(tracker, connector.post, report, "First")
    assert spent == 1
    assert spend(tracker, connector.edit, report, comment, "Second")[1] == 2
    assert spend(tracker, connector.withdraw, report, comment)[1] == 2


def test_a_read_is_five_requests_and_one_more_for_each_300_comments(tracker, connector):
    for replies, requests in [(299, 5), (300, 6)]:
        report = tracker.load(make_thread(replies))
        tracker.requests.clear()
        assert connector.read(report).thread.replies == replies
        assert len(tracker.requests) == requests


@pytest.mark.parametrize(("kind", "restricted"), [("Public Security", False), ("Proprietary", True), ("New", True)])
def test_only_the_two_public_kinds_are_unrestricted(tracker, connector, report, kind, restricted):
    tracker.update(report, extra={"information_type": kind})
    assert connector.read(report).thread.restricted == restricted


@pytest.mark.parametrize("extra", [{"status": "Incomplete"}, {"tasks": {"elsewhere": "Incomplete"}}])
def test_a_bug_that_is_incomplete_anywhere_is_served_only_on_request(tracker, connector, report, extra):
    tracker.update(report, extra=extra)
    assert "Incomplete" in connector.read(report).on_request_only


def test_a_locked_bug_still_takes_comments(tracker, connector, report):
    tracker.update(report, locked=True)
    assert connector.read(report).unwritable is None
    assert connector.post(report, "Summary") == "4"


@pytest.mark.parametrize(
    ("extra", "state", "resolution"),
    [
        ({"status": "Fix Committed"}, "open", None),
        ({"status": "Won't Fix", "tasks": {"elsewhere": "New"}}, "closed", "Won't Fix"),
        ({"status": "Fix Released", "tasks": {"acme/2.0": "Triaged"}}, "closed", "Fix Released"),
        ({"duplicate_of": 7}, "closed", "Duplicate"),
    ],
)
def test_the_state_is_that_of_our_own_task(tracker, connector, report, extra, state, resolution):
    tracker.update(report, extra=extra)
    thread = connector.read(report).thread
    assert (thread.state, thread.resolution) == (state, resolution)


def test_a_bug_in_two_of_our_projects_belongs_to_the_first_and_is_open_while_either_is(tracker, connect, report):
    tracker.update(report, extra={"status": "Invalid", "tasks": {"second": "New"}})
    connector = connect(tracker, projects=["acme", "second"])
    first, second = connector.read(report), connector.read(ReportId("second", report.number))
    assert (first.thread.state, first.unwritable) == ("open", None)
    assert "also affects acme" in second.unwritable


def test_a_url_outside_our_projects_is_read_with_the_account(tracker, connector):
    report = tracker.load(make_thread(), "elsewhere")
    tracker.restrict(report)
    assert connector.read(LaunchpadSettings(**tracker.table()).locate(tracker.link(report))).thread.restricted


def test_a_summary_that_quotes_a_cve_and_a_remote_bug_links_neither(tracker, connector, report):
    text = "It is CVE-2024-12345, as at https://bugs.example.org/show_bug.cgi?id=7 upstream."
    tracker.comment(report, "ben", text)
    summary = Summary(id="hang", items=[Item(section="cause", kind="text", text=text, comment=4)])
    body = render_comment(summary, connector.read(report).thread, connector.capabilities.dialect, count=4)
    extra = tracker.bug(report).extra
    connector.post(report, body)
    assert ("12345" in body, extra["cves"], extra["watches"]) == (True, set(), set())
    connector.post(report, text)
    assert (len(extra["cves"]), len(extra["watches"])) == (1, 1)


@pytest.mark.parametrize(("projects", "home"), [(["acme"], ""), (["acme", "acme-tools"], "acme-tools")])
def test_a_bug_that_left_the_project_can_be_followed(tracker, connect, report, projects, home):
    connector = connect(tracker, projects=projects)
    comment = connector.post(report, "Summary")
    tracker.update(report, extra={"status": None, "tasks": {"acme-tools": "New"}})
    with pytest.raises(MovedError, match="no longer affects acme") as caught:
        connector.read(report)
    found = connector.read(caught.value.to)
    assert (found.id.project, found.lasting_id, found.unwritable) == (home, report.number, None)
    connector.withdraw(found.id, comment)
    assert tracker.bot_comments(report) == []


def test_the_assignee_is_only_a_contributor_and_automatic_accounts_are_no_replies(tracker, connect, report):
    tracker.update(report, assignee="ben")
    tracker.comment(report, "janitor", "Expired.")
    tracker.comment(report, "builder", "Built.")
    found = connect(tracker, bots=["~Builder"]).read(report)
    assert (found.assignees, found.thread.replies) == ({"ben"}, 3)
    assert [comment.number for comment in found.thread.comments if comment.role == "contributor"] == [1]


@pytest.mark.parametrize("body", ["12", "null", '"quoted"', "a&ws.op=deleteContent+%41"])
def test_text_that_looks_like_json_or_a_form_stays_text(tracker, connector, report, body):
    connector.edit(report, connector.post(report, body), body)
    assert [write.body for write in tracker.writes] == [body, body]


@pytest.mark.parametrize("fault", ["stored-drop", "stored-502", "drop"])
def test_an_edit_whose_reply_is_lost_is_sent_once(tracker, connector, report, fault):
    comment = connector.post(report, "First")
    tracker.requests.clear()
    tracker.fail(fault, method="POST")
    with pytest.raises(UnavailableError):
        connector.edit(report, comment, "Second")
    assert [request.method for request in tracker.requests] == ["GET", "POST"]


def test_someone_else_s_comment_is_left_alone(tracker, connector, report):
    for call in (lambda: connector.edit(report, "1", "Ours."), lambda: connector.withdraw(report, "1")):
        with pytest.raises(RefusedError):
            call()
    assert "POST" not in [request.method for request in tracker.requests]


def test_our_writes_are_the_requests_that_launchpadlib_builds_from_the_wadl(tracker, connector, report):
    def writes():
        sent = [(r.path, r.form(), r.headers["Content-Type"]) for r in tracker.requests if r.method == "POST"]
        tracker.requests.clear()
        del tracker.bug(report).posts[-1]
        return sent

    credentials = Credentials.load_from_path(tracker.credentials_file)
    launchpad = Launchpad(credentials, None, None, tracker.url, cache=False, version="devel")
    (task,) = launchpad.projects["acme"].searchTasks(status=["Confirmed"])
    assert [(each.content, each.visible) for each in task.bug.messages][1] == ("Attempt 1 hangs too.", True)
    message = task.bug.newMessage(content="Größe")
    message.editContent(new_content="12")
    message.deleteContent()
    expected = writes()
    comment = connector.post(report, "Größe")
    connector.edit(report, comment, "12")
    connector.withdraw(report, comment)
    assert writes() == expected
