"""How an issue was closed, reopened and fixed. Only GraphQL tells what closed it, and which pull requests fix it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from pydantic import AliasPath, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from connectors.errors import AccessError, GoneError, RefusedError
from connectors.github.api import Api
from connectors.github.replies import BOT_SUFFIX, ROLES, Issue, Repository, as_closing, owner_of
from connectors.history import ending_in
from summarizer.thread import Event, Moment

QUERY = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) {
      lastEditedAt
      timelineItems(last: 100, itemTypes: [CLOSED_EVENT, REOPENED_EVENT]) {
        nodes {
          __typename
          ... on ReopenedEvent { createdAt actor { __typename login } }
          ... on ClosedEvent {
            createdAt actor { __typename login } stateReason
            closer { __typename ...Fix ... on Commit { oid url repository { nameWithOwner isPrivate } } }
          }
        }
      }
      deletions: timelineItems(last: 100, itemTypes: [COMMENT_DELETED_EVENT]) {
        nodes { ... on CommentDeletedEvent { actor { __typename login } deletedCommentAuthor { __typename login } } }
      }
      closedByPullRequestsReferences(last: 100, includeClosedPrs: true) { nodes { ...Fix } }
      %s
    }
  }
}
fragment Fix on PullRequest {
  number url repository { nameWithOwner isPrivate } baseRefName
  createdAt author { __typename login } authorAssociation isDraft reviewDecision
  state closedAt mergedBy { __typename login }
}
"""
DUPLICATE_OF = "duplicateOf { number url repository { nameWithOwner isPrivate } }"


class _Node(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    kind: str = Field(default="", validation_alias="__typename")


class _Actor(_Node):
    login: str


class _Place(_Node):
    name_with_owner: str
    is_private: bool
    """True of an internal repository too."""


class _Linked(_Node):
    """An issue, a pull request or a commit. A project can close an issue too, and comes with none of this."""

    number: int | None = None
    oid: str | None = None
    url: str | None = None
    repository: _Place | None = None


class _Pull(_Linked):
    created_at: Moment
    state: str
    base_ref_name: str
    is_draft: bool
    author: _Actor | None = None
    author_association: str | None = None
    review_decision: str | None = None
    closed_at: Moment | None = None
    merged_by: _Actor | None = None


class _Turn(_Node):
    created_at: Moment
    actor: _Actor | None = None
    state_reason: str | None = None
    closer: _Pull | _Linked | None = Field(default=None, union_mode="left_to_right")


class _Deletion(_Node):
    actor: _Actor | None = None
    deleted_comment_author: _Actor | None = None


class History(_Node):
    """Whatever the token may not see is null."""

    turns: list[_Turn | None] | None = Field(default=None, validation_alias=AliasPath("timelineItems", "nodes"))
    pulls: list[_Pull | None] | None = Field(
        default=None, validation_alias=AliasPath("closedByPullRequestsReferences", "nodes")
    )
    duplicate_of: _Linked | None = None
    last_edited_at: Moment | None = None
    """Of the description."""
    deletions: list[_Deletion | None] | None = Field(default=None, validation_alias=AliasPath("deletions", "nodes"))

    def lost_comment_by(self, login: str) -> bool:
        """Whether someone else deleted one. `login` is in lower case."""
        pairs = ((_login(each.deleted_comment_author), _login(each.actor)) for each in self.deletions or () if each)
        return any(author and author.lower() == login and actor != author for author, actor in pairs)


class _Answer(BaseModel):
    history: History | None = Field(default=None, validation_alias=AliasPath("data", "repository", "issue"))


def fetch_history(api: Api, repository: Repository, issue: Issue) -> History:
    """Empty if the server has no GraphQL, lacks a field or refuses. A passing fault is raised."""
    if api.anonymous or issue.pull_request is not None:
        return History()
    owner, _, name = repository.full_name.partition("/")
    # One unknown field fails the whole query, and only a server that closes issues as duplicates has this one.
    query = QUERY % (DUPLICATE_OF if issue.state_reason == "duplicate" else "")
    with suppress(AccessError, GoneError, RefusedError):
        return api.parse(api.query(query, owner=owner, name=name, number=issue.number), _Answer).history or History()
    return History()


def as_events(history: History, repository: Repository, issue: Issue) -> tuple[list[Event], list[Event]]:
    """The closings and reopenings, and the events of the fixes."""
    turns = list(filter(None, history.turns or ()))
    events = [_as_turn(turn, repository) for turn in turns]
    if (last := issue.closing) and last.kind == "duplicate":
        events = ending_in(events, last.model_copy(update=_link(history.duplicate_of, repository)))
    closers = {turn.closer.url: turn.closer for turn in turns if isinstance(turn.closer, _Pull)}
    # A merge into some other branch may never be released.
    linked = {
        pull.url: pull for pull in history.pulls or () if pull and pull.base_ref_name == repository.default_branch
    }
    # Elsewhere anyone can be the owner, approve and merge.
    ours = [pull for pull in (linked | closers).values() if _is_in(pull, repository) and not pull.is_draft]
    return events, [event for pull in ours for event in _as_fix(pull, repository)]


def _as_turn(turn: _Turn, repository: Repository) -> Event:
    if turn.kind == "ReopenedEvent":
        return Event(kind="reopened", created=turn.created_at, actor=_login(turn.actor))
    event = as_closing(turn.state_reason, turn.created_at, _login(turn.actor))
    # A reporter can close their own issue with a commit to their own fork, which fixes nothing here.
    place = turn.closer.repository if turn.closer else None
    if event.kind == "closed" and place and owner_of(place.name_with_owner) == owner_of(repository.full_name):
        return event.model_copy(update=_link(turn.closer, repository))
    return event


def _as_fix(pull: _Pull, repository: Repository) -> Iterator[Event]:
    backed = ROLES.get(pull.author_association) == "maintainer" or pull.review_decision == "APPROVED"
    role: Literal["maintainer"] | None = "maintainer" if backed else None
    link = _link(pull, repository)
    yield Event(kind="fix_linked", created=pull.created_at, actor=_login(pull.author), role=role, **link)
    ended = pull.closed_at or pull.created_at
    if pull.state == "MERGED":
        yield Event(kind="fix_merged", created=ended, actor=_login(pull.merged_by), role="maintainer", **link)
    elif pull.state == "CLOSED":
        yield Event(kind="fix_dropped", created=ended, **link)


def _link(linked: _Linked | None, repository: Repository) -> dict[str, str | None]:
    """Its `ref` and `url`, if everyone who sees the issue may see it."""
    if linked is None or linked.repository is None:
        return {}
    here = _is_in(linked, repository)
    if linked.repository.is_private and not here:
        return {}
    return {
        "ref": linked.oid or f"{'' if here else linked.repository.name_with_owner}#{linked.number}",
        "url": linked.url,
    }


def _is_in(linked: _Linked, repository: Repository) -> bool:
    return linked.repository is not None and linked.repository.name_with_owner.lower() == repository.full_name.lower()


def _login(actor: _Actor | None) -> str | None:
    """As REST writes it: GraphQL leaves the suffix off an App's login."""
    if actor is None:
        return None
    return actor.login.removesuffix(BOT_SUFFIX) + BOT_SUFFIX if actor.kind == "Bot" else actor.login
