"""The parts of Launchpad's replies that we read, and the walk through a collection's pages."""

from collections.abc import Iterator
from typing import Generic, TypeVar
from urllib.parse import unquote

from pydantic import BaseModel, model_validator

from connectors.launchpad.api import Api
from connectors.launchpad.settings import target_of
from summarizer.thread import Moment

PAGE = 300
"""The most that Launchpad gives at once. Its default is 50."""

_REDACTED = "tag:launchpad.net:2008:redacted"
"""What stands in for each value that the account may not see."""

_Entry = TypeVar("_Entry", bound=BaseModel)


def person_at(link: str | None) -> str | None:
    """A person's name, from a link that would cost a request to follow."""
    _, tilde, name = (link or "").rpartition("/~")
    return name if tilde else None


class Person(BaseModel):
    name: str


class Target(BaseModel):
    self_link: str
    resource_type_link: str


class Bug(BaseModel):
    id: int
    title: str
    description: str
    owner_link: str | None
    date_created: Moment
    web_link: str
    tags: tuple[str, ...]
    private: bool
    information_type: str
    duplicate_of_link: str | None
    date_last_updated: Moment
    message_count: int
    """With the description and hidden comments."""

    @property
    def restricted(self) -> bool:
        return self.private or self.information_type not in ("Public", "Public Security")


class Task(BaseModel):
    """A bug's standing in one project, package or series."""

    bug_link: str
    target_link: str
    status: str
    is_complete: bool
    assignee_link: str | None
    bug_target_name: str = ""
    milestone_link: str | None = None
    date_closed: Moment | None = None
    date_left_closed: Moment | None = None

    @property
    def name(self) -> str:
        """As the bug's page and its activity log write it: `nova`, `nova/2024.1` or `vim (Ubuntu Noble)`."""
        return self.bug_target_name or self._path

    @property
    def milestone(self) -> str | None:
        _, marker, name = unquote(self.milestone_link or "").rpartition("/+milestone/")
        return name if marker else None

    @property
    def bug(self) -> int:
        return int(self.bug_link.rpartition("/")[2])

    @property
    def assignee(self) -> str | None:
        return person_at(self.assignee_link)

    @property
    def target(self) -> str:
        return target_of(self._path)

    @property
    def in_series(self) -> bool:
        return self._path != self.target

    @property
    def _path(self) -> str:
        return self.target_link.partition("/devel/")[2].replace("%2B", "+")


class Message(BaseModel):
    self_link: str
    web_link: str
    owner_link: str | None
    content: str | None
    visible: bool
    date_created: Moment
    date_last_edited: Moment | None = None
    date_deleted: Moment | None = None

    @property
    def number(self) -> int:
        return int(self.self_link.rpartition("/")[2])

    @property
    def owner(self) -> str | None:
        return person_at(self.owner_link)

    @property
    def shown(self) -> bool:
        """Hidden comments stay in the list, with their text."""
        return self.visible and self.date_deleted is None


class Revision(BaseModel):
    """What a message said before an edit. One whose text was deleted stays in the list."""

    self_link: str
    content: str | None = None
    date_created: Moment
    date_deleted: Moment | None = None


class Activity(BaseModel):
    datechanged: Moment
    whatchanged: str
    oldvalue: str | None = None
    newvalue: str | None = None
    person_link: str | None = None

    @property
    def person(self) -> str | None:
        return person_at(self.person_link)


class Proposal(BaseModel):
    """A merge proposal. One that the account may not see keeps the defaults."""

    private: bool = True
    self_link: str = ""
    web_link: str = ""
    queue_status: str = ""
    target_git_repository_link: str | None = None
    registrant_link: str | None = None
    reviewer_link: str | None = None
    merge_reporter_link: str | None = None
    date_created: Moment | None = None
    date_reviewed: Moment | None = None
    date_merged: Moment | None = None

    @model_validator(mode="before")
    @classmethod
    def _less_redacted(cls, entry: object) -> object:
        return {key: value for key, value in entry.items() if value != _REDACTED} if isinstance(entry, dict) else entry

    @property
    def number(self) -> str:
        return self.self_link.rpartition("/")[2]

    @property
    def registrant(self) -> str | None:
        return person_at(self.registrant_link)

    @property
    def merge_reporter(self) -> str | None:
        return person_at(self.merge_reporter_link)

    @property
    def target(self) -> str:
        """The project or package of the repository to merge into, whose path is `~owner/TARGET/+git/name`."""
        path = unquote(self.target_git_repository_link or "").partition("/devel/")[2]
        return path.partition("/+git/")[0].partition("/")[2]


class Page(BaseModel, Generic[_Entry]):
    entries: tuple[_Entry, ...]
    next_collection_link: str | None = None


def pages(api: Api, shape: type[Page[_Entry]], url: str) -> Iterator[tuple[_Entry, ...]]:
    """Each full page of a collection, fetched only when it is wanted."""
    link: str | None = f"{url}{'&' if '?' in url else '?'}ws.size={PAGE}"
    while link:
        page = api.get(shape, link)
        yield page.entries
        link = page.next_collection_link


def messages(api: Api, bug: int | str, start: int, size: int) -> tuple[Message, ...]:
    """A run of a bug's messages, oldest first."""
    return api.get(Page[Message], f"{api.root}bugs/{bug}/messages?ws.start={start}&ws.size={size}").entries
