"""What the bot remembers. The tracker is the truth, so all of this may be lost. It holds no comment text."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.render.marker import Number
from bot.render.mistakes import Mistake
from connectors.base import ReportId

Work = Literal["command", "doubt", "change", "lull", "cap", "wait", "recheck"]
"""Why a report is to be read: a command, a post in doubt, a change, the end of some wait, or the slow recheck."""

CommandStatus = Literal["pending", "queued", "answered", "stale", "capped", "denied"]
"""What became of a command. A queued one awaits a review. A stale one is owed no answer, but still holds."""

TAKEN: tuple[CommandStatus, ...] = ("pending", "queued", "answered")
"""Those that count against the caps."""

Review = Literal["waiting", "approved", "skipped"]


def digest(text: str) -> str:
    """A fingerprint that is blind to the white space which trackers tidy."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:32]


@dataclass(frozen=True)
class Source:
    """A comment that some revision of the summary quoted."""

    url: str
    fingerprint: str
    first: datetime
    last: datetime
    """When the first and the last revision that quoted it were written."""
    summaries: tuple[str, ...] = ()
    """The ids of the summary comments that hold those revisions."""
    standing: bool = True
    """Whether the summary may quote it now."""
    reported: bool = False
    """Whether the admin has heard of its loss."""
    lingers: bool = False
    """Whether old revisions hold words that it has lost, and the bot has yet to purge them."""
    words: tuple[tuple[int, str], ...] = ()
    """The length and digest of each run of words that was quoted, by which to tell whether an edit took it out."""
    shown: tuple[tuple[int, str], ...] = ()
    """The same for those words as the summary rendered them, by which to find them after an edit by hand."""


@dataclass(frozen=True)
class Record:
    """One report."""

    report: ReportId
    version: int = 0
    """Rises with each save, so that a process which lost its lock cannot save, and so cannot write."""
    url: str | None = None
    replies: int | None = None
    """As counted at the last read. None if the report was never read."""
    reason: str = ""
    decided_at: datetime | None = None
    work: Work | None = None
    due_at: datetime | None = None
    waiting_since: datetime | None = None
    failures: int = 0
    watched: bool = False
    """Whether quoted text may be on show there, so that any change is read at once."""
    comment_id: str | None = None
    """The summary. If it vanishes while this is set, a person removed it."""
    revision: str | None = None
    """The digest of the summary's body."""
    basis: str | None = None
    """The digest of the input for which the summary is known to be right."""
    last_comment: int = 0
    resolution: str | None = None
    """The number of the last comment, and how the report had ended, when the summary was written."""
    posting_at: datetime | None = None
    """When a post was last in flight, while it is unknown whether it landed."""
    retired: tuple[str, ...] = ()
    """The summaries that the bot withdrew, or was refused to."""
    refused: tuple[str, ...] = ()
    """Those that it was refused to, which is tried again only for a command, a lost source or the slow recheck."""
    retracted: str | None = None
    """The summary that the admin had withdrawn."""
    sources: Mapping[str, Source] = field(default_factory=dict)
    numbers: tuple[Number, ...] = ()
    """What the numbers in commands stood for, where they can shift."""
    review: Review | None = None
    reviewed: tuple[str, ...] = ()
    """What became of the draft, and a digest of each part that the last review approved or skipped."""
    declined: tuple[tuple[str, int, int, str], ...] = ()
    """Words dropped in a review: their comment's origin, start and end, and a digest of them and the last `reset`."""
    lasting_id: str | None = None
    read_at: datetime | None = None
    gone_since: datetime | None = None
    """Since when the tracker has said that there is no such report."""


@dataclass(frozen=True)
class CommandRecord:
    """One comment's commands, judged when first seen. Only the end of a pin changes `mistake` and `at` later."""

    key: str
    person: str
    """The digest of the account, which may be an e-mail address."""
    maintainer: bool
    status: CommandStatus
    at: datetime
    url: str | None = None
    mistake: Mistake | None = None
    """What went wrong with one of them."""
