"""What every local tracker shares: a model that tests steer. `loopback` serves it over HTTP.

with GitHubServer() as tracker:
    report = tracker.load(thread)
    tracker.comment(report, "ana", "/summarize")
    tracker.fail("stored-502", method="POST")
    ...  # run the bot on tracker.table(), with tracker.env in the environment
    assert len(tracker.bot_comments(report)) == 1

A report ends in the same way on every tracker, and each shows as much of that as the real one would:

    fix = tracker.link_fix(report)  # By a maintainer. `fix.ref` and `fix.url` are what a connector should give.
    tracker.close(report, "fixed", by_fix=fix)
    tracker.reopen(report)
    tracker.mark_duplicate(report, of=other)

Events with the same time have no sure order, so `advance` the clock between them.
"""

import json
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from types import MappingProxyType

from connectors.base import ReportId

REACTIONS = {"eyes": "acknowledged", "confused": "confused"}
"""The field of `Post` that each of a client's reactions sets."""


@dataclass
class Revision:
    body: str
    """Empty once it is deleted."""
    written: datetime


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
    confused: bool = False
    tags: set = field(default_factory=set)
    attachment: int | None = None

    @property
    def visible(self):
        return not (self.hidden or self.deleted)


@dataclass
class Fix:
    """A pull request, a patch attachment or a merge proposal."""

    number: int
    author: str
    created: datetime
    private: bool = False
    approved: bool = False
    draft: bool = False
    foreign: bool = False
    """It is aimed at its author's own fork. Bugzilla has no such thing."""
    branch: str = "main"
    """Only GitHub tells it."""
    commit: bool = False
    """It was pushed without a pull request. Only GitHub has that, and shows it only as `by_fix`."""
    state: str = "open"
    """open, merged or dropped"""
    ended: datetime | None = None
    merger: str | None = None
    ref: str = ""
    url: str = ""


@dataclass(frozen=True)
class Turn:
    kind: str
    """closed, reopened or duplicate"""
    at: datetime
    actor: str
    resolution: str | None = None
    fix: Fix | None = None
    original: ReportId | None = None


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
    milestone: str | None = None
    turns: list = field(default_factory=list)
    """Empty for a report that was loaded closed, as for one that was imported without its history."""
    fixes: list = field(default_factory=list)
    extra: dict = field(default_factory=dict)
    """Whatever only one tracker knows."""

    @property
    def duplicate_of(self):
        return self.turns[-1].original if self.turns else None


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
    """Which of "edit", "delete", "hide" and "fix" leave a report's time of change alone on this tracker."""
    lead = "mia"
    """The maintainer who closes reports and writes fixes, unless a test names someone else."""
    words = MappingProxyType(
        {"fixed": "completed", "not_planned": "not_planned", "invalid": "not_planned", "duplicate": "duplicate"}
    )
    """The tracker's own word for each way to end."""
    tells_merges = True
    """Whether it shows that a fix was merged."""
    tells_closer = True
    """Whether it shows which fix closed a report."""

    def __init__(self):
        self.bugs = {}
        self.revisions = defaultdict(list)
        """The earlier texts of each comment, by report and id."""
        self.projects = [self.project]
        self.maintainers = set()
        """Short names that have a maintainer's role, on trackers that give roles."""
        self.clock = lambda: datetime.now(UTC)
        self.lock = threading.RLock()
        self._writes = []
        self._bug_numbers = count(1)
        self._post_ids = count(1001)
        self._fix_numbers = count(2840)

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
            bug.milestone = thread.milestone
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
        post = self.post(report, comment)
        self.revisions[report, comment].append(Revision(post.body, post.edited or post.created))
        self._alter(report, comment, "edit", body=body, edited=self.now)

    def delete(self, report, comment):
        self._alter(report, comment, "delete", deleted=True)

    def hide(self, report, comment):
        """Minimize it, make it private or hide it: whatever this tracker calls that."""
        self._alter(report, comment, "hide", hidden=True)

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

    # How a report ends. None of this adds a comment, except that Bugzilla announces each attachment in one.

    def close(self, report, reason="fixed", by_fix=None, actor=None):
        """`reason` is "fixed", "not_planned", "invalid" or the tracker's own word. `by_fix` is merged if still open."""
        if by_fix and by_fix.state == "open":
            self.merge_fix(report, by_fix)
        self._turn(report, Turn("closed", self.now, actor or self.lead, self.words.get(reason, reason), by_fix))

    def reopen(self, report, actor=None):
        """Open a closed report or a duplicate again."""
        self._turn(report, Turn("reopened", self.now, actor or self.lead))

    def mark_duplicate(self, report, of, actor=None):
        """Close it as a duplicate of another report, which a test may `restrict`."""
        self._turn(report, Turn("duplicate", self.now, actor or self.lead, self.words["duplicate"], original=of))

    def set_milestone(self, report, name):
        """None takes it off."""
        self.update(report, milestone=name)

    def link_fix(self, report, author=None, private=False, **fields):
        """Link a fix, with any other fields of `Fix`, and return it.

        A maintainer stands behind it if it is `approved`, or, on a tracker with roles, if `author` is `lead` or in
        `maintainers`. The bot's account can see a private fix, though on Bugzilla only as an insider. On GitHub it
        lies in another repository of the same owner.
        """
        with self.lock:
            fix = Fix(next(self._fix_numbers), author or self.lead, self.now, private, **fields)
            self.present_fix(self.bug(report), fix)
            self.bug(report).fixes.append(fix)
            self._touch(self.bug(report), "fix")
            return fix

    def merge_fix(self, report, fix, actor=None):
        """The report stays open."""
        self._end_fix(report, fix, state="merged", merger=actor or (fix.author if fix.foreign else self.lead))

    def drop_fix(self, report, fix):
        """Close it unmerged, reject it or make it obsolete."""
        self._end_fix(report, fix, state="dropped")

    def is_maintainer(self, author):
        return author == self.lead or author in self.maintainers

    def _turn(self, report, turn):
        with self.lock:
            state, turns = "open" if turn.kind == "reopened" else "closed", [*self.bug(report).turns, turn]
            self.update(report, state=state, resolution=turn.resolution, turns=turns)

    def _end_fix(self, report, fix, **fields):
        with self.lock:
            bug = self.bug(report)
            vars(fix).update(fields, ended=self.now)
            self._touch(bug, "fix")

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

    @abstractmethod
    def present_fix(self, bug, fix):
        """Give a new fix its `ref` and `url`, and do whatever else comes with linking one."""

    @abstractmethod
    def cite(self, report, other):
        """How people write `other` in a comment on `report`."""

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

    def client_reacts(self, report, comment, reaction="eyes"):
        setattr(self.post(report, comment), REACTIONS[reaction], True)
        self._writes.append(Write("react", report, comment))
