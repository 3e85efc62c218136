"""The parts of GitHub's REST replies that we read, and the `Thread` that they make."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import Literal

from pydantic import BaseModel, Field

from connectors.base import OwnComment
from connectors.history import ending_in
from summarizer.thread import Comment, Event, Moment, Thread

GHOST = "ghost"
"""GitHub's own name for a deleted user."""
BOT_SUFFIX = "[bot]"

ROLES: dict[str | None, Literal["maintainer", "contributor"]] = {
    "OWNER": "maintainer",
    "MEMBER": "maintainer",
    "COLLABORATOR": "maintainer",
    "CONTRIBUTOR": "contributor",
}


class User(BaseModel):
    login: str
    id: int | None = Field(default=None, exclude=True)
    type: str = "User"
    name: str | None = None


class Label(BaseModel):
    name: str = ""


class Milestone(BaseModel):
    title: str


class Repository(BaseModel):
    url: str
    full_name: str
    node_id: str = ""
    default_branch: str = ""
    private: bool
    visibility: str = "public"
    archived: bool = False
    disabled: bool = False
    has_issues: bool = True


class Post(BaseModel):
    """What an issue and a comment share."""

    html_url: str
    created_at: Moment
    updated_at: Moment
    user: User | None = None
    body: str | None = None
    author_association: str | None = None
    reactions: Mapping[str, int | str] | None = Field(default=None, exclude=True)

    @property
    def author(self) -> str:
        return self.user.login if self.user else GHOST

    @property
    def by_bot(self) -> bool:
        return self.user is not None and self.user.type == "Bot"


class IssueComment(Post):
    id: int
    node_id: str = ""
    issue_url: str
    minimized: Mapping[str, object] | None = None

    @property
    def hidden(self) -> bool:
        return self.minimized is not None

    @property
    def edited(self) -> Moment | None:
        return self.updated_at if self.updated_at > self.created_at else None

    @property
    def issue_number(self) -> str:
        return self.issue_url.rpartition("/")[2]

    @property
    def on_pull(self) -> bool:
        return self.html_url.split("/")[-2:-1] == ["pull"]

    def as_own(self) -> OwnComment:
        return OwnComment(
            str(self.id),
            self.body or "",
            self.created_at,
            self.html_url,
            self.edited,
            self.hidden,
            locator=self.node_id,
        )


class Issue(Post):
    number: int
    title: str
    state: Literal["open", "closed"]
    state_reason: str | None = None
    closed_at: Moment | None = None
    closed_by: User | None = None
    milestone: Milestone | None = None
    locked: bool = False
    comments: int
    labels: tuple[Label | str, ...] = ()
    repository_url: str
    pull_request: Mapping[str, object] | None = None
    pinned_comment: Mapping[str, object] | None = Field(default=None, exclude=True)

    @property
    def pin_free(self) -> bool:
        """A server that does not say which comment is pinned may have someone's pin."""
        return "pinned_comment" in self.model_fields_set and self.pinned_comment is None

    @property
    def closing(self) -> Event | None:
        actor = self.closed_by.login if self.closed_by else None
        return (
            as_closing(self.state_reason, self.closed_at or self.updated_at, actor) if self.state == "closed" else None
        )


def owner_of(project: str) -> str:
    return project.partition("/")[0].lower()


def description_id(number: int | str) -> str:
    """Issues and comments are numbered apart, so a description needs an id that no comment can have."""
    return f"issue-{number}"


def lasting_id(issue: Issue) -> str:
    """A transfer gives an issue a new id, and keeps who filed it when. Issues that a bot filed at once share that."""
    origin = issue.user and issue.user.id, issue.created_at.timestamp()
    return blake2b(repr(origin).encode(), digest_size=12).hexdigest()


def as_closing(reason: str | None, when: datetime, actor: str | None) -> Event:
    reason = reason.lower() if reason else None
    return Event(kind="duplicate" if reason == "duplicate" else "closed", created=when, actor=actor, reason=reason)


def as_thread(
    issue: Issue,
    replies: Sequence[IssueComment],
    turns: Sequence[Event] = (),
    fixes: Sequence[Event] = (),
    edited: datetime | None = None,
) -> Thread:
    """Number the replies by position, and leave a gap for each minimized one. `turns` are closings and reopenings."""
    if closing := issue.closing:
        turns = ending_in(turns, closing)
    elif turns or issue.state_reason == "reopened":
        turns = ending_in(turns, Event(kind="reopened", created=issue.updated_at))
    comments = [_as_comment(issue, 0, description_id(issue.number), edited)]
    comments += [
        _as_comment(reply, number, str(reply.id), reply.edited)
        for number, reply in enumerate(replies, start=1)
        if not reply.hidden
    ]
    repository = issue.repository_url.rpartition("/")[2]
    return Thread(
        id=f"{repository}-{issue.number}" if repository else str(issue.number),
        tracker="github",
        url=issue.html_url,
        title=issue.title,
        state=issue.state,
        resolution=issue.state_reason if issue.state == "closed" else None,
        comments=tuple(comments),
        milestone=issue.milestone.title if issue.milestone else None,
        events=(*fixes, *turns),
    )


def _as_comment(post: Post, number: int, identifier: str, edited: Moment | None) -> Comment:
    counts = (post.reactions or {}).items()
    return Comment(
        number=number,
        id=identifier,
        author=post.author,
        name=post.user.name or None if post.user else None,
        created=post.created_at,
        edited=edited,
        url=post.html_url,
        body=post.body or "",
        role=ROLES.get(post.author_association),
        bot=post.by_bot,
        reactions={name: n for name, n in counts if isinstance(n, int) and n and name != "total_count"},
    )
