"""What the bot knows of any tracker. No SDK object crosses this line, and all times are UTC."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, Protocol

from summarizer.thread import Comment, Thread

COMMAND_STEMS = ("summari", "/sum")
"""Every command, and every near miss of one, holds one of these in some letter case."""

COMMAND_LIFE = timedelta(days=1)
"""No older request is answered, so a first poll need not look further back for commands."""

Reaction = Literal["eyes", "confused"]


def may_hold_command(body: str) -> bool:
    """Connectors use this to spot reports worth reading."""
    return any(stem in body.lower() for stem in COMMAND_STEMS)


def role_by_assignment(account: str | None, assignees: Collection[str]) -> Literal["contributor"] | None:
    """For trackers whose reports are `self_assignable`, where an assignee is thus no maintainer."""
    return "contributor" if account in assignees else None


@dataclass(frozen=True, order=True)
class ReportId:
    """Where a report lives: a configured project, and the tracker's name for the report within it."""

    project: str
    number: str

    def __str__(self) -> str:
        return f"{self.project}#{self.number}"


@dataclass(frozen=True)
class Change:
    """What a listing tells of a changed report, before its thread is read."""

    report: ReportId
    updated: datetime
    open: bool = True
    """False only if the report is known to be closed."""
    replies: int | None = None
    """An upper bound on the replies, where the listing gives one."""
    commanded: bool = False
    """Whether a new or edited comment may hold a command. A false alarm costs one read; a miss loses a command."""


@dataclass(frozen=True)
class Changes:
    """One poll's finds. Only the connector reads `cursor`, which holds no secret and no comment text."""

    reports: tuple[Change, ...]
    cursor: str
    faults: tuple[str, ...] = ()
    """The bad input that was passed over. It is named at every poll until someone mends it."""
    posted: tuple[tuple[ReportId, "OwnComment"], ...] = ()
    """The account's own comments that the poll met, where the listing shows them."""


@dataclass(frozen=True)
class OwnComment:
    """A comment by the bot's account. It need not be a summary, since a person may share the account."""

    id: str
    body: str
    created: datetime
    url: str
    edited: datetime | None = None
    hidden: bool = False
    """Someone minimized, hid or deleted it, and the tracker still lists it. `body` may then be empty."""
    withdrawn: bool = False
    """It carries the mark that `Connector.withdraw` leaves where comments cannot be deleted."""
    locator: str = field(default="", compare=False)
    """Whatever else `Connector.revisions` needs to find it."""


@dataclass(frozen=True)
class Report:
    """A report as read in full."""

    id: ReportId
    thread: Thread
    """The comments that anyone who can open the report sees, the account's own included. Each has an `id`."""
    own: tuple[OwnComment, ...] = ()
    labels: frozenset[str] = frozenset()
    """Labels, tags and keywords."""
    accounts: Mapping[int, str] = field(default_factory=dict, repr=False)
    """Each comment's full login in lower case, by number. It may be an e-mail address: compare it, never show it."""
    assignees: frozenset[str] = field(default=frozenset(), repr=False)
    """Accounts that count as maintainers of this report, unless it is `self_assignable`."""
    self_assignable: bool = False
    """People may be able to make themselves `assignees`, who then get only some of a maintainer's rights."""
    unwritable: str | None = None
    """Why no comment can be written here at all, such as "the issue is locked"."""
    locked: bool = False
    """It is `unwritable` only because people were shut out, so the account may yet be able to withdraw a comment."""
    on_request_only: str | None = None
    """Why an unasked post would do harm, such as "the bug is Incomplete"."""
    pin_free: bool = False
    """The tracker can pin a comment to the top of the report, and none is pinned there."""
    unquotable: tuple[Comment, ...] = field(default=(), repr=False)
    """Hidden comments, kept out of `thread`, whose commands may still take text away. `accounts` has their authors."""
    unsigned: frozenset[int] = frozenset()
    """The numbers of comments that a stranger may have edited. Their commands do not count."""
    own_deleted: bool = False
    """Someone else has deleted a comment by the account, which the tracker no longer lists."""
    pull_request: bool = False
    """It is no report. It is read only so that a command there can be turned down."""
    lasting_id: str | None = None
    """What the report keeps on this server when it moves to another project, or its project is renamed."""
    now: datetime | None = None
    """The tracker's time as of this read, if it has a clock of its own."""


@dataclass(frozen=True)
class Dialect:
    """How a tracker shows a comment, and what it does with the text."""

    markup: Literal["markdown", "plain"]
    max_chars: int
    cite: Literal["link", "phrase", "url"]
    """How to point at a comment: a Markdown link, the words "comment 12" (which the tracker links), or a bare URL."""
    shows_numbers: bool
    """Whether readers see comment numbers, so that a command may name one."""
    harvests_references: bool = False
    """Whether CVE ids and other trackers' URLs in a post get linked to the report."""


@dataclass(frozen=True)
class Capabilities:
    """What the account can do on this server."""

    dialect: Dialect
    can_edit: bool
    can_react: bool
    can_purge: bool = False


@dataclass(frozen=True)
class Quota:
    """The requests that the tracker allows the account."""

    left: int
    limit: int
    resets_at: datetime


class Connector(Protocol):
    """One configured tracker, used from one thread at a time.

    Every request has a time-out. A write is sent once and never retried, and no method sleeps for a rate
    limit. Failures are raised as the types in `connectors.errors`.
    """

    @property
    def login(self) -> str:
        """The bot's account, in the form of `Report.accounts`."""

    @property
    def handle(self) -> str:
        """What people write after `@` to address the bot. Safe to show."""

    @property
    def capabilities(self) -> Capabilities: ...

    def changes(self, project: str, cursor: str | None, since: datetime, min_replies: int) -> Changes:
        """List the reports changed after `cursor`, or after `since` on first sight.

        Reports with fewer than `min_replies` may be left out, unless they may hold a new command. A poll
        at which nothing has changed lists nothing.
        """

    def find_summaries(self, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
        """Each project with the reports, however old or short, on which the account may have written `phrase`."""

    def read(self, report: ReportId) -> Report:
        """Read the whole report afresh. Hidden, deleted and private text stays out of its thread."""

    def revisions(self, report: ReportId, comment: OwnComment) -> Sequence[OwnComment]:
        """The comment as each edit left it, in any order. Empty where the tracker does not tell."""

    def is_maintainer(self, project: str, account: str) -> bool:
        """Whether the tracker itself gives the account a maintainer's role. False where it has no roles."""

    def post(self, report: ReportId, body: str) -> str:
        """Add a comment, and return its id."""

    def edit(self, report: ReportId, comment: str, body: str) -> None:
        """Replace the text of one of the account's comments. Needs `can_edit`."""

    def withdraw(self, report: ReportId, comment: str) -> None:
        """Take one of the account's comments out of view, as far as the tracker allows. Safe to repeat."""

    def purge(self, report: ReportId, comment: str) -> None:
        """Delete the earlier revisions of one of the account's comments. Safe to repeat. Needs `can_purge`."""

    def acknowledge(self, report: ReportId, comment: str, reaction: Reaction = "eyes") -> None:
        """React to a command. Safe to repeat. Needs `can_react`."""

    def pin(self, report: ReportId, comment: str) -> None:
        """Pin one of the account's comments. Needs `Report.pin_free`, and is refused if that no longer holds."""

    def check_rights(self, project: str) -> str | None:
        """Find out, without writing, whether the account may write. Returns what is in doubt or lacking, if anything.

        Raises `AccessError` if it cannot post.
        """

    def quota(self, project: str) -> Quota | None:
        """The quota as of the last reply, at the cost of no request. None if the tracker states none."""
