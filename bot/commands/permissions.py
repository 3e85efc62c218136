"""Who asked for what on a report, who may, and the caps. Pure."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from bot.commands.parse import Command, Verb, commands_in
from bot.config.settings import Policy
from bot.store.record import TAKEN, CommandRecord, digest
from connectors.base import Report
from summarizer.thread import Comment

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)

ANYONE, REPORTER, MAINTAINERS = range(3)
_AUDIENCES = {"anyone": ANYONE, "reporter": REPORTER, "maintainers": MAINTAINERS}
_NEEDS: dict[Verb, int] = {
    "help": ANYONE,
    "optout": ANYONE,
    "unknown": ANYONE,
    "off": REPORTER,
    "on": REPORTER,
    "pin": MAINTAINERS,
    "drop": MAINTAINERS,
    "unmark": MAINTAINERS,
    "note": MAINTAINERS,
    "reset": MAINTAINERS,
}
_TAKE_AWAY: frozenset[Verb] = frozenset({"off", "optout", "drop", "unmark"})


@dataclass(frozen=True)
class Ask:
    """One comment's commands."""

    comment: str
    number: int
    url: str
    account: str = field(repr=False)
    by_reporter: bool
    created: datetime
    at: datetime
    """When it was last written or edited."""
    commands: tuple[Command, ...]
    hidden: bool = False
    by_assignee: bool = False

    @property
    def key(self) -> str:
        """Mending a typo beside a command asks nothing new; changing the command does."""
        said = [(each.verb, each.targets, *filter(None, (each.quote, each.text))) for each in self.commands]
        return f"{self.comment} {digest(repr(said))[:12]}"


def id_of(comment: Comment) -> str:
    return comment.id or str(comment.number)


def origin_of(comment: Comment) -> str:
    """A digest of what a comment keeps when a transfer gives it a new id."""
    return digest(f"{comment.author} {comment.created}")[:8]


def signed(report: Report) -> list[Comment]:
    """The comments whose commands are their authors' own, hidden ones included, in the order of the thread."""
    shown = (each for each in report.thread.comments if each.number not in report.unsigned)
    return sorted((each for each in (*shown, *report.unquotable) if not each.bot), key=lambda each: each.number)


def asks_in(report: Report, handle: str | None) -> Iterator[Ask]:
    """The commands that people wrote, in the order of the thread. Bots are not obeyed."""
    unquotable = set(map(id_of, report.unquotable))
    for comment in signed(report):
        commands, hidden = tuple(commands_in(comment.body, handle).values()), id_of(comment) in unquotable
        if any(each.verb in _TAKE_AWAY or not hidden for each in commands):
            account = report.accounts.get(comment.number, "")
            yield Ask(
                comment=id_of(comment),
                number=comment.number,
                url=comment.url,
                account=account,
                by_reporter=bool(account) and account == report.accounts.get(0),
                created=comment.created,
                at=comment.edited or comment.created,
                commands=commands,
                hidden=hidden,
                by_assignee=account in report.assignees,
            )


def as_first_judged(ask: Ask, record: CommandRecord) -> Ask:
    """What only an assignee could have had accepted still holds once the report passes to someone else."""
    own_rank = REPORTER if ask.by_reporter else ANYONE
    was_assignee = record.status != "denied" and all(_NEEDS.get(each.verb, ANYONE) > own_rank for each in ask.commands)
    return replace(ask, by_assignee=True) if was_assignee else ask


def rank_of(ask: Ask, *, maintainer: bool) -> int:
    return MAINTAINERS if maintainer else REPORTER if ask.by_reporter or ask.by_assignee else ANYONE


def may_ask(rank: int, policy: Policy) -> bool:
    return rank >= _AUDIENCES[policy.commands_from]


def permitted(ask: Ask, off_by: int, policy: Policy, *, maintainer: bool) -> list[Command]:
    """The commands that this person may give. A hidden comment, or someone outranked by an `off`, only takes away."""
    rank = rank_of(ask, maintainer=maintainer)
    commands = [each for each in ask.commands if each.verb in _TAKE_AWAY or (rank >= off_by and not ask.hidden)]
    return [
        each
        for each in commands
        if (ask.by_assignee and each.verb in _TAKE_AWAY)
        or rank >= _NEEDS.get(each.verb, _AUDIENCES[policy.commands_from])
    ]


def within_caps(
    person: str, on_report: Iterable[CommandRecord], hour: Collection[CommandRecord], policy: Policy, now: datetime
) -> bool:
    """Whether someone who is no maintainer may be answered, given the tracker's answers to such people this `hour`."""
    today = sum(each.status in TAKEN and not each.maintainer and each.at > now - DAY for each in on_report)
    return (
        today < policy.commands_per_report_day
        and len(hour) < policy.commands_per_tracker_hour
        and sum(each.person == person for each in hour) < policy.commands_per_person_hour
    )
