import json

import pytest

from connectors.files import read_threads
from connectors.github.export import is_export, thread_from_export
from summarizer.errors import InputError
from tests.connectors.threads import make_thread

URL = "https://github.com/acme/editor/issues/12"


def reply(number, **fields):
    return {
        "id": f"IC_kwDO{number}",
        "author": {"login": "ben"},
        "authorAssociation": "NONE",
        "body": f"Reply {number}",
        "createdAt": f"2024-03-0{number}T10:00:00Z",
        "includesCreatedEdit": False,
        "isMinimized": False,
        "minimizedReason": "",
        "reactionGroups": [],
        "url": f"{URL}#issuecomment-{900 + number}",
        "viewerDidAuthor": False,
    } | fields


EXPORT = {
    "author": {"id": "U_1", "is_bot": False, "login": "ana", "name": "Ana B."},
    "body": "It hangs.",
    "createdAt": "2024-03-01T09:00:00Z",
    "number": 12,
    "state": "CLOSED",
    "stateReason": "NOT_PLANNED",
    "title": "Hang on save",
    "url": URL,
    "comments": [
        reply(1, authorAssociation="MEMBER", reactionGroups=[{"content": "THUMBS_UP", "users": {"totalCount": 3}}]),
        reply(2, isMinimized=True, minimizedReason="spam"),
        reply(3, author=None),
        reply(4, author={"login": "github-actions"}),
    ],
}


def only(*keys):
    return {key: EXPORT[key] for key in keys}


def test_an_export_becomes_a_thread(tmp_path):
    (tmp_path / "12.json").write_text(json.dumps(EXPORT), encoding="utf-16")
    [thread] = read_threads(tmp_path / "12.json")
    assert (thread.id, thread.url, thread.state, thread.resolution) == ("editor-12", URL, "closed", "not_planned")
    assert [(c.number, c.id, c.author, c.role, c.bot, c.reactions) for c in thread.comments] == [
        (0, "issue-12", "ana", None, False, {}),
        (1, "901", "ben", "maintainer", False, {"+1": 3}),
        (3, "903", "ghost", None, False, {}),
        (4, "904", "github-actions", None, True, {}),
    ]
    assert (thread.comments[0].name, thread.comments[0].body) == ("Ana B.", "It hangs.")


def test_title_body_and_comments_are_enough():
    thread = thread_from_export(only("title", "body", "comments"))
    assert (thread.id, thread.url, thread.state, len(thread.comments)) == ("editor-12", URL, "open", 4)
    assert len(thread_from_export(only("title", "body") | {"comments": []}).comments) == 1


@pytest.mark.parametrize("missing", ["title", "body", "comments"])
def test_a_missing_field_is_named_with_the_command_to_run(missing):
    record = only(*EXPORT.keys() - {missing})
    assert is_export(record)
    with pytest.raises(InputError, match=f"{missing}: Field required.*gh issue view NUMBER --json"):
        thread_from_export(record)


def test_a_thread_file_is_no_export_even_with_odd_keys():
    record = make_thread().model_dump(mode="json")
    assert is_export(only("comments"))
    assert not is_export(record | {"body": "extra"})
    assert not is_export({"comments": record["comments"]})
    assert not is_export({"comments": 7})


def test_an_export_tells_when_it_was_closed_its_milestone_and_its_own_pull_requests():
    pulls = [{"number": 7, "url": f"https://github.com/{name}/pull/7"} for name in ("acme/editor", "acme/vault")]
    more = {"closedAt": "2024-04-01T09:00:00Z", "milestone": {"number": 3, "title": "2.4", "dueOn": None}}
    thread = thread_from_export(EXPORT | more | {"stateReason": "COMPLETED", "closedByPullRequestsReferences": pulls})
    assert [(e.kind, e.reason, e.role, e.ref, e.url) for e in thread.events] == [
        ("fix_linked", None, None, "#7", pulls[0]["url"]),
        ("closed", "completed", None, None, None),
    ]
    assert (thread.milestone, f"{thread.events[-1].created:%F}") == ("2.4", "2024-04-01")


@pytest.mark.parametrize(
    ("state", "reason", "kinds"),
    [("CLOSED", "DUPLICATE", ["duplicate"]), ("OPEN", "REOPENED", ["reopened"]), ("OPEN", "", [])],
)
def test_an_export_without_a_time_of_closing_takes_that_of_its_last_comment(state, reason, kinds):
    thread = thread_from_export(EXPORT | {"state": state, "stateReason": reason, "closedAt": None, "milestone": None})
    assert [(event.kind, event.created) for event in thread.events] == [(k, thread.comments[-1].created) for k in kinds]


def saved(tmp_path, value):
    (path := tmp_path / "12.json").write_text(json.dumps(value))
    return list(read_threads(path))


@pytest.fixture
def rest(tracker, report):
    """An issue and its comments, as the REST API gives them."""
    tracker.hide(report, tracker.comment(report, "eve", "Buy now."))
    tracker.comment(report, "dee", "Fixed on main.", role="maintainer", reactions={"+1": 2})
    bug, replies = tracker.bug(report), tracker.replies
    return replies.issue(report.project, bug), [replies.comment(report.project, bug, post) for post in bug.posts[1:]]


def test_a_backup_reads_as_the_issue_on_the_server_does(connector, report, rest, tmp_path):
    issue, comments = rest
    assert saved(tmp_path, issue | {"comment_data": comments, "event_data": []}) == [connector.read(report).thread]
    with pytest.raises(InputError, match=r"comment_data\[0\].html_url is missing"):
        saved(tmp_path, issue | {"comment_data": [{}]})


def test_any_other_saved_reply_is_named_once_with_what_to_give_instead(rest, tmp_path):
    issue, comments = rest
    bug = {"id": 1, "summary": "Hang", "product": "Editor", "component": "Core", "creator": "ana"}
    comment = {"id": 1, "bug_id": 1, "creator": "ana", "text": "It hangs."}
    for value, words in [
        (issue, "an issue from GitHub's REST API, without its comments.*gh issue view"),
        (comments, "a comment from GitHub's REST API, without its issue.*gh issue view.*4 more"),
        (issue | {"pull_request": {}, "comment_data": comments}, "pull request"),
        ({"total_count": 1, "incomplete_results": False, "items": [issue]}, "GitHub's search.*gh issue view"),
        ({"message": "Not Found", "documentation_url": "https://docs.github.com/rest"}, "error message from GitHub"),
        ({"bugs": [bug], "faults": []}, "Bugzilla's REST API.*ctype=xml"),
        ({"bugs": {"1": {"comments": [comment]}}, "comments": {}}, "Bugzilla's REST API.*ctype=xml"),
        (bug | {"comments": [comment]}, "Bugzilla's REST API.*ctype=xml"),
        ([comment, comment], "Bugzilla's REST API.*ctype=xml"),
        ({"error": True, "code": 101, "documentation": "", "message": "No such bug"}, "Bugzilla's REST API"),
    ]:
        with pytest.raises(InputError, match=f"^[^\\n]*{words}[^\\n]*$"):
            saved(tmp_path, value)
