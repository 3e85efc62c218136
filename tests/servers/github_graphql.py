"""The local GitHub's GraphQL. It answers only what a query selects, and fails a query that names an unknown field."""

import re
from collections import deque

from connectors.base import ReportId
from tests.servers.base import Revision
from tests.servers.github_replies import stamp, state_reason

_TOKEN = re.compile(r"\.\.\.|\w+:?|[{}]|\([^)]*\)")


class _Undefined(Exception):
    pass


class _Forbidden(Exception):
    """A field that cannot be null is not for this token, so the whole item of the list is null."""


def answer(server, query, variables):
    """The body of the reply. `server.lacks` names the fields that this server does not have."""
    tokens = deque(_TOKEN.findall(query))
    fragments, operation = {}, None
    while tokens:
        head = []
        while tokens[0] != "{":
            head.append(tokens.popleft())
        if head[:1] == ["fragment"]:
            fragments[head[1]] = head[3], _selections(tokens)
        else:
            operation = _selections(tokens)
    root = {"viewer": {"login": server.bot}, "repository": lambda _: _repository(server, **variables)}
    root["nodes"] = lambda _: _nodes(server, **variables)
    try:
        if unknown := server.lacks & set(_TOKEN.findall(query)):
            raise _Undefined(min(unknown))
        return {"data": _select(root, operation, fragments)}
    except _Undefined as field:
        return {"errors": [{"message": f"Field '{field}' doesn't exist", "extensions": {"code": "undefinedField"}}]}


def _selections(tokens):
    """Each is an alias, a name, its arguments and its selections. A fragment's name is "...", its argument its type."""
    found = []
    tokens.popleft()
    while (name := tokens.popleft()) != "}":
        alias, name = (name[:-1], tokens.popleft()) if name.endswith(":") else (name, name)
        arguments = tokens.popleft() if name == "..." or tokens[0].startswith("(") else ""
        if arguments == "on":
            arguments = tokens.popleft()
        found.append((alias, name, arguments, _selections(tokens) if tokens[0] == "{" else None))
    return found


def _select(value, selections, fragments):
    if isinstance(value, list):
        return [_item(each, selections, fragments) for each in value]
    if value is None or selections is None:
        return value
    chosen = {}
    for alias, name, arguments, inner in selections:
        if name == "...":
            kind, inner = (arguments, inner) if inner else fragments[arguments]
            chosen |= _select(value, inner, fragments) if kind == value["__typename"] else {}
        elif name in value.get("forbidden", ()):
            raise _Forbidden
        elif name not in value:
            raise _Undefined(name)
        else:
            chosen[alias] = _select(value[name](arguments) if callable(value[name]) else value[name], inner, fragments)
    return chosen


def _item(value, selections, fragments):
    try:
        return _select(value, selections, fragments)
    except _Forbidden:
        return None


def _connection(nodes, arguments):
    end, size = re.search(r"(first|last): (\d+)", arguments).groups()
    assert int(size) <= 100
    return {"nodes": nodes[: int(size)] if end == "first" else nodes[-int(size) :]}


def _nodes(server, ids):
    assert len(ids) <= 100
    if ids[0].startswith("N_"):
        return [_comment(server, each.removeprefix("N_")) for each in ids]

    def last(project, pull):
        def connection(arguments):
            assert "orderBy: {field: UPDATED_AT, direction: DESC}" in arguments
            bugs = (bug for bug in server.bugs.values() if bug.id.project == project and not bug.gone)
            times = sorted((bug.updated for bug in bugs if bool(bug.extra.get("pull")) == pull), reverse=True)
            return _connection([{"updatedAt": stamp(each)} for each in times], arguments)

        return connection

    return [
        {"__typename": "Repository", "issues": last(project, False), "pullRequests": last(project, True)}
        | {"forbidden": server.forbidden.get(project, ())}
        for project in (each.removeprefix("R_") for each in ids)
    ]


def _comment(server, comment):
    bug, post = next((bug, post) for bug in server.bugs.values() for post in bug.posts if post.id == comment)
    texts = [*server.revisions[bug.id, comment], Revision(post.body, post.edited)] if post.edited else []
    edits = [{"editedAt": stamp(each.written), "diff": each.body or None} for each in reversed(texts)]
    return {"__typename": "IssueComment", "userContentEdits": lambda arguments: _connection(edits, arguments)}


def _repository(server, owner, name, number):
    project = next(each for each in server.projects if server.renamed.get(each, each) == f"{owner}/{name}")
    bug = server.bugs[ReportId(project, str(number))]

    def pulls(arguments):
        listed = [fix for fix in bug.fixes if not fix.commit]
        listed = [fix for fix in listed if fix.state == "open" or "includeClosedPrs: true" in arguments]
        return _connection([_fix(server, bug, fix) for fix in listed], arguments)

    def timeline(arguments):
        if "COMMENT_DELETED_EVENT" in arguments:
            return _connection([_deletion(server, post) for post in bug.posts if post.deleted], arguments)
        return _connection([_turn(server, bug, turn) for turn in bug.turns], arguments)

    original = bug.duplicate_of
    issue = {
        "lastEditedAt": bug.posts[0].edited and stamp(bug.posts[0].edited),
        "timelineItems": timeline,
        "closedByPullRequestsReferences": pulls,
        "duplicateOf": original
        and {
            "number": int(original.number),
            "url": server.link(original),
            "repository": _place(server, original.project),
        },
    }
    return {"issue": issue}


def _place(server, project, private=False):
    return {
        "nameWithOwner": server.renamed.get(project, project),
        "isPrivate": private or server.repositories[project]["private"],
    }


def _actor(login):
    return login and {"__typename": "Bot" if login.endswith("[bot]") else "User", "login": login.removesuffix("[bot]")}


def _deletion(server, post):
    actor = _actor(server.bot if post.withdrawn else server.lead)
    return {"__typename": "CommentDeletedEvent", "actor": actor, "deletedCommentAuthor": _actor(post.author)}


def _turn(server, bug, turn):
    event = {"__typename": "ReopenedEvent", "createdAt": stamp(turn.at), "actor": _actor(turn.actor)}
    if turn.kind == "reopened":
        return event
    closer = turn.fix and _fix(server, bug, turn.fix)
    return event | {"__typename": "ClosedEvent", "stateReason": state_reason(turn.resolution).upper(), "closer": closer}


def _fix(server, bug, fix):
    common = {"url": fix.url, "repository": _place(server, server.home_of(bug.id, fix), fix.private)}
    if fix.commit:
        return common | {"__typename": "Commit", "oid": fix.ref}
    association = "OWNER" if fix.foreign else "MEMBER" if server.is_maintainer(fix.author) else "NONE"
    association = "CONTRIBUTOR" if fix.author in server.roles else association
    return common | {
        "__typename": "PullRequest",
        "number": fix.number,
        "baseRefName": fix.branch,
        "createdAt": stamp(fix.created),
        "author": _actor(fix.author),
        "authorAssociation": association,
        "isDraft": fix.draft,
        "reviewDecision": "APPROVED" if fix.approved else None,
        "state": {"open": "OPEN", "merged": "MERGED", "dropped": "CLOSED"}[fix.state],
        "closedAt": fix.ended and stamp(fix.ended),
        "mergedBy": _actor(fix.merger),
    }
