"""What every local tracker shares: a model that tests steer. `loopback` serves it over HTTP.

with GitHubServer() as tracker:
    report = tracker.load(thread)
    tracker.comment(report, "ana", "/summarize")
    tracker.fail("stored-502", method="POST")
    ...  # run the bot on tracker.table(), with tracker.env in the environment
    assert len(tracker.bot_comments(report)) == 1
"""

import json
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

from connectors.base import ReportId


@dataclass
class Post:
    """A comment. Number 0 is the description. A deleted one keeps its slot, for each tracker to show its own way."""

    id: str
    """As the tracker's connector gives it in `Comment.id`."""
    number: int
    author: str | None
    """A short name such as "ana", which `Tracker.account` turns into a login. None is a deleted user."""
    body: str
    created: datetime
    edited: datetime | None = None
    name: str | None = None
    role: str | None = None
    bot: bool = False
    reactions: dict = field(default_factory=dict)
    hidden: bool = False
    deleted: bool = False
    withdrawn: bool = False
    """Marked as superseded, where comments cannot be deleted."""
    acknowledged: bool = False
    tags: set = field(default_factory=set)

    @property
    def visible(self):
        return not (self.hidden or self.deleted)


@dataclass
class Bug:
    id: ReportId
    title: str
    updated: datetime
    posts: list = field(default_factory=list)
    state: str = "open"
    resolution: str | None = None
    labels: set = field(default_factory=set)
    assignee: str | None = None
    restricted: bool = False
    locked: bool = False
    gone: bool = False
    extra: dict = field(default_factory=dict)
    """Whatever only one tracker knows."""


@dataclass(frozen=True)
class Write:
    """Something that a client stored."""

    kind: str
    """post, edit, withdraw or react"""
    report: ReportId
    comment: str
    body: str = ""


class Tracker(ABC):
    """A tracker's contents. Tests call the first groups of methods, and a subclass serves the result."""

    project = "acme"
    """Where `load` puts a report by default."""
    bot = "summary-bot"
    """The short name of the bot's account."""
    silent = frozenset()
    """Which of "edit", "delete" and "hide" leave a report's time of change alone on this tracker."""

    def __init__(self):
        self.bugs = {}
        self.projects = [self.project]
        self.maintainers = set()
        """Short names that have a maintainer's role, on trackers that give roles."""
        self.clock = lambda: datetime.now(UTC)
        self.lock = threading.RLock()
        self._writes = []
        self._bug_numbers = count(1)
        self._post_ids = count(1001)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):  # noqa: B027 (most trackers have a server to stop, but not all)
        """Free whatever the tracker holds."""

    # Pointing the bot at it

    @abstractmethod
    def table(self):
        """The `[[tracker]]` table, as a dict."""

    @property
    def env(self):
        """The environment variables that the table needs."""
        return {}

    @property
    def secrets(self):
        """What must reach no log and no database."""
        return [*self.env.values()]

    def toml(self, **overrides):
        """The `[[tracker]]` table, as text."""
        keys = self.table() | overrides
        return "[[tracker]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())

    def account(self, author):
        """The login of a short name, as in `Report.accounts`."""
        return author.lower()

    @abstractmethod
    def link(self, report, comment=None):
        """The address at which people see a report, or one of its comments."""

    # The clock, which is the real one until it is set. Assign `clock` to share one between trackers.

    @property
    def now(self):
        return self.clock().replace(microsecond=0)

    def set_time(self, moment):
        self.clock = lambda: moment

    def advance(self, **delta):
        """Move the clock on, as in `advance(minutes=11)`, and hold it there."""
        self.set_time(self.now + timedelta(**delta))

    # What people do

    def load(self, thread, project=None, updated=None):
        """Add a `Thread` as a report that last changed at `updated`, by default now. Returns its `ReportId`."""
        with self.lock:
            report = self.new_report_id(project or self.project)
            if report.project not in self.projects:
                self.projects.append(report.project)
            bug = Bug(report, thread.title, updated or self.now, state=thread.state, resolution=thread.resolution)
            for each in thread.comments:
                fields = each.model_dump(include={"author", "body", "created", "name", "role", "bot", "reactions"})
                bug.posts.append(Post(self.new_post_id(bug, each.number), each.number, **fields))
            self.bugs[report] = bug
            self.save(bug)
            return report

    def comment(self, report, author, body, **fields):
        """Add a comment, with any other fields of `Post`. Returns its id."""
        with self.lock:
            bug = self.bug(report)
            number = bug.posts[-1].number + 1 if bug.posts else 0
            fields.setdefault("role", "maintainer" if author in self.maintainers else None)
            fields.setdefault("created", self.now)
            bug.posts.append(Post(self.new_post_id(bug, number), number, author, body, **fields))
            self._touch(bug, "comment")
            return bug.posts[-1].id

    def edit(self, report, comment, body):
        self._alter(report, comment, "edit", body=body, edited=self.now)

    def delete(self, report, comment):
        self._alter(report, comment, "delete", deleted=True)

    def hide(self, report, comment):
        """Minimize it, make it private or hide it: whatever this tracker calls that."""
        self._alter(report, comment, "hide", hidden=True)

    def close(self, report, resolution=None):
        self.update(report, state="closed", resolution=resolution)

    def label(self, report, *labels):
        self.update(report, labels=self.bug(report).labels | set(labels))

    def restrict(self, report):
        """Make it private. The bot's account can still read it."""
        self.update(report, restricted=True)

    def remove(self, report):
        """Delete the whole report."""
        self.update(report, gone=True)

    def update(self, report, **fields):
        """Set any fields of `Bug`."""
        with self.lock:
            bug = self.bug(report)
            vars(bug).update(fields)
            self._touch(bug, "update")

    def _alter(self, report, comment, action, **fields):
        with self.lock:
            bug = self.bug(report)
            vars(next(post for post in bug.posts if post.id == comment)).update(fields)
            self._touch(bug, action)

    def _touch(self, bug, action):
        if action not in self.silent:
            bug.updated = self.now
        self.save(bug)

    # What the bot did

    def bug(self, report):
        return self.bugs[report]

    def post(self, report, comment):
        return next(post for post in self.bug(report).posts if post.id == comment)

    def bot_comments(self, report):
        """The bot's comments that stand: not deleted, hidden or withdrawn."""
        return [p for p in self.bug(report).posts if p.author == self.bot and p.visible and not p.withdrawn]

    @property
    def writes(self):
        """Every `Write` so far, in order. A test may clear the list."""
        return self._writes

    # For subclasses

    def new_report_id(self, project):
        return ReportId(project, str(next(self._bug_numbers)))

    def new_post_id(self, bug, number):
        return str(next(self._post_ids))

    def save(self, bug):  # noqa: B027 (only for trackers that keep more than the model)
        """Called after each change to a report."""

    def client_posts(self, report, body):
        """Store a client's comment, and return the `Post`."""
        comment = self.comment(report, self.bot, body)
        self._writes.append(Write("post", report, comment, body))
        return self.post(report, comment)

    def client_edits(self, report, comment, body):
        self.edit(report, comment, body)
        self._writes.append(Write("edit", report, comment, body))

    def client_withdraws(self, report, comment, *, by_deleting=True):
        if by_deleting:
            self.delete(report, comment)
        else:
            self.post(report, comment).withdrawn = True
        self._writes.append(Write("withdraw", report, comment))

    def client_reacts(self, report, comment):
        self.post(report, comment).acknowledged = True
        self._writes.append(Write("react", report, comment))
