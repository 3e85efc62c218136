"""Saved issues: that of `gh issue view --json`, in GraphQL's spelling, and python-github-backup's, in REST's."""

import re
from typing import Any

from pydantic import AliasPath, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from connectors.github.replies import Issue, IssueComment, Milestone, User, as_thread
from summarizer.errors import InputError
from summarizer.thread import Event, Moment, Thread

FIELDS = "number,url,title,state,stateReason,closedAt,milestone,author,createdAt,body,reactionGroups,comments"
COMMAND = f"gh issue view NUMBER --json {FIELDS}"

_REACTIONS = {"THUMBS_UP": "+1", "THUMBS_DOWN": "-1"}
# The export marks an App only as an issue's author. On comments it gives a bare login, so know GitHub's own.
_GITHUBS_BOTS = ("github-actions", "dependabot")


class _Exported(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Author(BaseModel):
    login: str = ""
    name: str | None = None
    is_bot: bool = False


class _Reaction(_Exported):
    content: str
    count: int = Field(default=0, validation_alias=AliasPath("users", "totalCount"))


class _Post(_Exported):
    body: str | None
    url: str = ""
    author: _Author | None = None
    author_association: str | None = None
    created_at: Moment | None = None
    reaction_groups: list[_Reaction] | None = None


class _Comment(_Post):
    created_at: Moment
    is_minimized: bool = False


class _Pull(BaseModel):
    url: str = ""


class _Issue(_Post):
    title: str
    comments: list[_Comment]
    number: int = 0
    state: str = "OPEN"
    state_reason: str | None = None
    updated_at: Moment | None = None
    closed_at: Moment | None = None
    milestone: Milestone | None = None
    closed_by_pull_requests_references: list[_Pull] | None = None


class _Backup(Issue):
    comment_data: list[IssueComment]


def is_export(record: dict[str, Any]) -> bool:
    """Whether a JSON object is a backup or came from `gh`, whichever fields were asked for."""
    if "tracker" in record:
        return False
    comments = record.get("comments")
    first = comments[0] if isinstance(comments, list) and comments and isinstance(comments[0], dict) else {}
    return "createdAt" in first or not record.keys().isdisjoint({"body", "createdAt", "stateReason", "comment_data"})


def thread_from_export(record: dict[str, Any]) -> Thread:
    """Raises `InputError` if the title, the body or the comments were not exported."""
    if "comment_data" in record:
        backup = _Backup.model_validate(record)
        return as_thread(backup, backup.comment_data)
    try:
        export = _Issue.model_validate(record)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        raise InputError(f"The export is unusable ({faults}). Use: {COMMAND}") from None
    replies = [_as_reply(comment, position) for position, comment in enumerate(export.comments, start=1)]
    issue = _as_issue(export)
    return as_thread(issue, replies, fixes=_as_fixes(export, issue))


def _as_fixes(export: _Issue, issue: Issue) -> list[Event]:
    """Despite its name, the list holds open pull requests too, and tells neither their state nor who may see them."""
    ours = re.compile(rf"{re.escape(issue.repository_url)}/pull/(\d+)", re.IGNORECASE)
    when = (issue.closed_at if issue.state == "closed" else None) or issue.updated_at
    found = (ours.fullmatch(pull.url) for pull in export.closed_by_pull_requests_references or ())
    return [Event(kind="fix_linked", created=when, ref=f"#{each[1]}", url=each[0]) for each in found if each]


def _as_issue(export: _Issue) -> Issue:
    url = export.url or next((comment.url.partition("#")[0] for comment in export.comments), "")
    created = export.created_at or next((comment.created_at for comment in export.comments), 0)
    found = re.search(r"(.*)/(?:issues|pull)/(\d+)$", url)
    return Issue.model_validate(
        _shared_fields(export)
        | {
            "html_url": url,
            "repository_url": found[1] if found else "",
            "number": found[2] if found else export.number,
            "created_at": created,
            "updated_at": export.updated_at or max((each.created_at for each in export.comments), default=created),
            "closed_at": export.closed_at,
            "milestone": export.milestone,
            "title": export.title,
            "state": "open" if export.state.upper() == "OPEN" else "closed",
            "state_reason": (export.state_reason or "").lower() or None,
            "comments": len(export.comments),
        }
    )


def _as_reply(comment: _Comment, position: int) -> IssueComment:
    found = re.search(r"#issuecomment-(\d+)$", comment.url)
    return IssueComment(
        id=int(found[1]) if found else position,
        issue_url="",
        minimized={} if comment.is_minimized else None,
        **_shared_fields(comment),
    )


def _shared_fields(post: _Post) -> dict[str, Any]:
    groups = post.reaction_groups or []
    return {
        "html_url": post.url,
        "created_at": post.created_at,
        "updated_at": post.created_at,
        "user": _as_user(post.author) if post.author and post.author.login else None,
        "body": post.body,
        "author_association": post.author_association,
        "reactions": {_REACTIONS.get(group.content, group.content.lower()): group.count for group in groups},
    }


def _as_user(author: _Author) -> User:
    is_bot = author.is_bot or author.login in _GITHUBS_BOTS or author.login.endswith("[bot]")
    return User(login=author.login.removeprefix("app/"), name=author.name, type="Bot" if is_bot else "User")
