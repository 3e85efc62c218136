"""What only GitHub has of how an issue ended: GraphQL, commits, branches and other repositories."""

import time
from datetime import timedelta

import pytest

from connectors import registry
from connectors.errors import RateLimitError, UnavailableError
from connectors.github.settings import GitHubSettings
from tests.connectors.threads import make_thread
from tests.servers import github_graphql
from tests.servers.github import error
from tests.servers.loopback import Reply


def told(connector, report):
    return [(event.kind, event.actor, event.ref) for event in connector.read(report).thread.events]


def test_a_closing_commit_is_named_by_its_full_sha(tracker, connector, report):
    tracker.close(report, by_fix=(commit := tracker.link_fix(report, commit=True)))
    [event] = connector.read(report).thread.events
    assert (event.kind, event.ref, event.url, len(event.ref)) == ("closed", commit.ref, commit.url, 40)


@pytest.mark.parametrize("where", [{"private": True}, {"foreign": True, "author": "eve"}])
def test_a_commit_in_a_private_repository_or_a_fork_is_not_named(tracker, connector, report, where):
    tracker.close(report, by_fix=tracker.link_fix(report, commit=True, **where))
    assert told(connector, report) == [("closed", "mia", None)]


def test_a_closer_in_a_public_repository_of_the_same_owner_is_named_in_full(tracker, connector, report, monkeypatch):
    monkeypatch.setattr(tracker, "home_of", lambda *_: "acme/core")
    tracker.close(report, by_fix=tracker.link_fix(report))
    assert told(connector, report) == [("closed", "mia", "acme/core#2840")]


def test_a_private_repository_s_issue_names_what_lies_in_that_repository_alone(tracker, connector, report):
    tracker.restrict(report)
    tracker.link_fix(report)
    tracker.link_fix(report, private=True)
    tracker.mark_duplicate(report, tracker.load(make_thread()))
    assert told(connector, report) == [("fix_linked", "mia", "#2840"), ("duplicate", "mia", "#2")]


def test_a_merge_into_a_side_branch_counts_only_if_it_closed_the_issue(tracker, connector, report):
    tracker.merge_fix(report, fix := tracker.link_fix(report, branch="master"))
    assert told(connector, report) == []
    tracker.close(report, by_fix=fix)
    assert [kind for kind, _, ref in told(connector, report) if ref == fix.ref] == [
        "fix_linked",
        "fix_merged",
        "closed",
    ]


def test_a_renamed_repository_s_pull_requests_are_still_its_own(tracker, connector, report):
    tracker.renamed[tracker.project] = "acme/writer"
    tracker.link_fix(report)
    assert told(connector, report) == [("fix_linked", "mia", "#2840")]


def test_an_app_is_named_as_on_its_comments(tracker, connector, report):
    tracker.close(report, "not_planned", actor="stale[bot]")
    assert told(connector, report) == [("closed", "stale[bot]", None)]


def test_without_a_token_nothing_is_asked_of_graphql(tracker, report):
    settings, found = GitHubSettings.for_url(tracker.link(report))
    tracker.close(report, by_fix=tracker.link_fix(report))
    assert told(registry.connect(settings), found) == [("closed", "mia", None)]
    tracker.reopen(report)
    assert told(registry.connect(settings), found) == [("reopened", None, None)]
    assert not [request for request in tracker.requests if "graphql" in request.path]


@pytest.mark.parametrize(("field", "ref"), [("duplicateOf", "#2840"), ("closedByPullRequestsReferences", None)])
def test_an_older_server_gives_what_it_has(tracker, connector, report, field, ref):
    tracker.lacks = {field}
    tracker.close(report, by_fix=tracker.link_fix(report))
    assert told(connector, report)[-1] == ("closed", "mia", ref)
    tracker.mark_duplicate(report, tracker.load(make_thread()))
    assert told(connector, report) == [("duplicate", "mia", None)]


@pytest.mark.parametrize(
    "reply",
    [
        error(401, "This endpoint requires you to be authenticated."),
        error(403, "Resource not accessible by integration"),
        Reply(405, b"<html>Not allowed</html>"),
        Reply(200, {"errors": [{"type": "INSUFFICIENT_SCOPES", "message": "Your token lacks a scope."}]}),
        Reply(200, {"data": None, "errors": [{"type": "FORBIDDEN", "message": "No."}]}),
        Reply(200, {"data": {"repository": None}, "errors": [{"type": "NOT_FOUND", "message": "Could not resolve"}]}),
    ],
)
def test_a_refused_query_leaves_the_issue_s_own_fields(tracker, connector, report, reply):
    tracker.close(report, by_fix=tracker.link_fix(report))
    tracker.fail(reply, path="graphql")
    assert told(connector, report) == [("closed", "mia", None)]


def test_what_a_token_may_see_of_a_partly_refused_query_is_used(tracker, connector, report, monkeypatch):
    tracker.close(report, by_fix=tracker.link_fix(report))
    tracker.reopen(report, actor="ana")
    monkeypatch.setattr(github_graphql, "_fix", lambda *_: None)
    answer, refusal = github_graphql.answer, {"errors": [{"type": "FORBIDDEN", "message": "Resource not accessible"}]}
    monkeypatch.setattr(github_graphql, "answer", lambda *server, **body: answer(*server, **body) | refusal)
    assert told(connector, report) == [("closed", "mia", None), ("reopened", "ana", None)]


@pytest.mark.parametrize("kind", ["RATE_LIMITED", "RATE_LIMIT"])
def test_a_rate_limit_under_status_200_pauses_until_the_reset(tracker, connector, report, kind):
    tracker.advance()
    headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(tracker.now.timestamp()) + 600}
    tracker.fail(Reply(200, {"errors": [{"type": kind, "message": "No."}]}, headers), path="graphql")
    with pytest.raises(RateLimitError) as caught:
        connector.read(report)
    assert caught.value.wait == timedelta(seconds=601)


@pytest.mark.parametrize(
    "body",
    [
        {"data": None, "errors": [{"message": "Something went wrong while executing your query."}]},
        {"data": {"repository": None}, "errors": [{"type": "SERVICE_UNAVAILABLE", "message": "acme/vault is away"}]},
        b"<html>Back soon</html>",
    ],
)
def test_a_passing_fault_under_status_200_fails_the_read(tracker, connector, report, body):
    tracker.fail(Reply(200, body), path="graphql")
    with pytest.raises(UnavailableError) as caught:
        connector.read(report)
    assert "vault" not in str(caught.value)


def test_a_query_is_not_paced_as_a_write(tracker, connect, report, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    connector = connect(tracker, seconds_between_writes=30)
    connector.read(report)
    comment = connector.post(report, "First")
    connector.read(report)
    assert pauses == []
    connector.edit(report, comment, "Second")
    assert len(pauses) == 1
