"""What people have asked for on a report: who may ask what, the caps, and what stands. Pure."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from bot.commands.parse import Command, Verb, commands_in
from bot.config.settings import Policy
from bot.store.record import CommandRecord, CommandStatus, digest
from connectors.base import COMMAND_LIFE, Report
from summarizer.thread import Comment

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)

_ANYONE, _REPORTER, _MAINTAINERS = range(3)
_AUDIENCES = {"anyone": _ANYONE, "reporter": _REPORTER, "maintainers": _MAINTAINERS}
_NEEDS: dict[Verb, int] = {
    "help": _ANYONE,
    "optout": _ANYONE,
    "off": _REPORTER,
    "on": _REPORTER,
    "pin": _MAINTAINERS,
    "drop": _MAINTAINERS,
    "reset": _MAINTAINERS,
}
_SCALES: dict[Verb, float] = {"short": 0.5, "long": 2}
_URL = re.compile(r"[a-z]+://[^\s<>()\[\]]*[\w]", re.IGNORECASE)
_NUMBER = re.compile(r"#?c?([0-9]{1,20})[.,;]?", re.IGNORECASE)


@dataclass(frozen=True)
class Ask:
    """One comment's commands. A `pin` or `drop` names its comments by id."""

    comment: str
    account: str = field(repr=False)
    by_reporter: bool
    at: datetime
    commands: tuple[Command, ...]

    @property
    def key(self) -> str:
        """Mending a typo beside a command asks nothing new; changing the command does."""
        return f"{self.comment} {digest(repr([(each.verb, each.targets) for each in self.commands]))[:12]}"


@dataclass(frozen=True)
class Orders:
    """The sum of a report's commands."""

    off: bool = False
    off_at: datetime | None = None
    """When `off` was last said, even if it no longer holds."""
    scale: float = 1
    pinned: frozenset[str] = frozenset()
    dropped: frozenset[str] = frozenset()
    usage: bool = False
    asked: bool = False
    """Someone awaits an answer, so there is no lull to wait for."""
    summoned: bool = False
    """That someone wants the summary, and may have a new comment posted."""
    wants_help: bool = False
    """The same for the usage note."""
    by_maintainer: bool = False
    """A maintainer awaits the summary, which overrides a deletion, a rewrite and the wait between reposts."""


def id_of(comment: Comment) -> str:
    return comment.id or str(comment.number)


def asks_in(report: Report, handle: str) -> Iterator[Ask]:
    """The commands that people wrote, in the order of the thread. Bots are not obeyed."""
    for comment in report.thread.comments:
        if not comment.bot and (commands := commands_in(comment.body, handle)):
            account = report.accounts.get(comment.number, "")
            by_reporter = bool(account) and account == report.accounts.get(0)
            yield Ask(id_of(comment), account, by_reporter, comment.edited or comment.created, (*commands.values(),))


def named(words: Iterable[str], comments: Collection[Comment], *, shows_numbers: bool) -> frozenset[str]:
    """The ids of the comments that the leading `words` name, by link or by the number that readers see."""
    found: set[str] = set()
    for word in words:
        if link := _URL.search(word):
            found.update(id_of(each) for each in comments if _same_link(link[0], each.url))
        elif number := _NUMBER.fullmatch(word):
            found.update(id_of(each) for each in comments if shows_numbers and each.number == int(number[1]))
        elif word.lower() not in ("comment", "comments", "and"):
            break
    return frozenset(found)


def permitted(ask: Ask, orders: Orders, policy: Policy, *, maintainer: bool) -> list[Command]:
    """The commands that this person may give. While the report is off, others may only opt out."""
    rank = _rank(ask, maintainer)
    if orders.off and rank < _REPORTER:
        return [each for each in ask.commands if each.verb == "optout"]
    return [each for each in ask.commands if rank >= _NEEDS.get(each.verb, _AUDIENCES[policy.commands_from])]


def is_stale(ask: Ask, now: datetime, answered_at: datetime | None) -> bool:
    """Whether a request is over a day old, or a summary was written after it."""
    return now - ask.at >= COMMAND_LIFE or (answered_at is not None and answered_at > ask.at)


def within_caps(
    person: str, on_report: Iterable[CommandRecord], hour: Collection[CommandRecord], policy: Policy, now: datetime
) -> bool:
    """Whether someone who is no maintainer may be answered, given the tracker's answers to such people this `hour`."""
    taken: tuple[CommandStatus, ...] = ("pending", "answered")
    today = sum(each.status in taken and not each.maintainer and each.at > now - DAY for each in on_report)
    return (
        today < policy.commands_per_report_day
        and len(hour) < policy.commands_per_tracker_hour
        and sum(each.person == person for each in hour) < policy.commands_per_person_hour
    )


def obey(
    orders: Orders, ask: Ask, record: CommandRecord, policy: Policy, report: Report, *, shows_numbers: bool
) -> Orders:
    """The orders that stand after one more comment."""
    if record.status == "denied":
        return orders
    rank = _rank(ask, record.maintainer)
    commands = permitted(ask, orders, policy, maintainer=record.maintainer)
    if record.status == "capped":
        # Strangers who use up a report's cap must not keep its reporter from stopping the bot.
        commands = [each for each in commands if each.verb in ("off", "optout")]
    for command in commands:
        targets = named(command.targets, report.thread.comments, shows_numbers=shows_numbers)
        orders = _apply(orders, command.verb, targets, ask.at)
    verbs = {each.verb for each in commands}
    if verbs:
        orders = replace(orders, usage="help" in verbs)
    if record.status != "pending":
        return orders
    wanted = bool(verbs - {"off", "optout", "help"})
    return replace(
        orders,
        asked=True,
        summoned=orders.summoned or wanted,
        wants_help=orders.wants_help or ("help" in verbs and rank >= _AUDIENCES[policy.commands_from]),
        by_maintainer=orders.by_maintainer or (wanted and record.maintainer),
    )


def _rank(ask: Ask, maintainer: bool) -> int:
    return _MAINTAINERS if maintainer else _REPORTER if ask.by_reporter else _ANYONE


def _apply(orders: Orders, verb: Verb, targets: frozenset[str], at: datetime) -> Orders:
    match verb:
        case "off":
            return replace(orders, off=True, off_at=at)
        case "pin":
            return replace(orders, pinned=orders.pinned | targets, dropped=orders.dropped - targets)
        case "drop":
            return replace(orders, pinned=orders.pinned - targets, dropped=orders.dropped | targets)
        case "reset":
            return replace(orders, scale=1, pinned=frozenset(), dropped=frozenset())
        case "help" | "optout":
            return orders
    # Whoever may say `on` means it too when they ask for the summary.
    return replace(orders, off=False, scale=_SCALES.get(verb, orders.scale))


def _same_link(typed: str, url: str) -> bool:
    """A comment has many addresses, but each ends in the report's number and then its own."""
    numbers = re.findall(r"[0-9]+", url.partition("://")[2].partition("/")[2])[-2:]
    return typed == url or (len(numbers) == 2 and re.findall(r"[0-9]+", typed)[-2:] == numbers)
