"""The local GitHub is only worth testing against while it speaks as the real one is described to."""

import json

from connectors.github.replies import Issue, IssueComment, as_thread
from tests.servers import github_openapi
from tests.servers.github import REPO, ROUTES
from tests.servers.loopback import Reply

COMMENTS = REPO + "/issues/{issue_number}/comments"
ISSUE = REPO + "/issues/{issue_number}"


def test_the_extract_covers_every_route():
    assert set(json.loads(github_openapi.EXTRACT.read_bytes())["replies"]) == {" ".join(key) for key in ROUTES}


def test_a_trimmed_or_mistyped_comment_is_caught(tracker, report):
    bug = tracker.bug(report)
    comment = tracker.replies.comment(tracker.project, bug, bug.posts[1])
    trimmed = {key: value for key, value in comment.items() if key != "node_id"}
    assert github_openapi.faults("GET", COMMENTS, Reply(200, [comment])) == []
    for wrong in (trimmed, comment | {"id": "7"}, comment | {"user": {"login": "ana"}}):
        assert github_openapi.faults("GET", COMMENTS, Reply(200, [wrong]))


def test_recorded_replies_fit_the_extract_and_are_read(data):
    issue = json.loads((data / "samples" / "github-rest-issue.json").read_bytes())
    comments = json.loads((data / "samples" / "github-rest-comments.json").read_bytes())
    assert github_openapi.faults("GET", ISSUE, Reply(200, issue)) == []
    assert github_openapi.faults("GET", COMMENTS, Reply(200, comments)) == []

    thread = as_thread(Issue.model_validate(issue), [IssueComment.model_validate(each) for each in comments])
    assert (thread.id, thread.state, len(thread.comments)) == ("neovim-10131", "closed", 19)
    assert (thread.comments[1].id, thread.comments[1].role) == ("499482764", "contributor")
