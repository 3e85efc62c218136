"""Take in each command of a report once, and remember what became of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property, partial

import structlog

from bot.commands.effects import Effect, Effects
from bot.commands.failures import failure_of, with_ending
from bot.commands.idle import Shown
from bot.commands.orders import Given, Orders
from bot.commands.permissions import HOUR, Ask, within_caps
from bot.commands.reading import read_orders
from bot.config.settings import Policy
from bot.render.comment import failure_in
from bot.render.mistakes import IDLE, MISTAKES, Failure
from bot.store.record import CommandRecord, CommandStatus, digest
from bot.store.store import Store
from connectors.base import COMMAND_LIFE, Connector, Report, ReportId

log = structlog.get_logger(__name__)

_ADDS_NO_LINE = ("drop", "unmark", "off", "optout", "help", "refresh")


@dataclass
class Intake:
    """The commands of one report, as of one read."""

    report: Report
    stored_as: ReportId
    effects: Effects
    connector: Connector
    store: Store
    policy: Policy
    now: datetime
    answered_at: datetime | None
    """Requests from before this time have had their answer."""
    barred: bool
    """No request can be answered here."""

    def __post_init__(self) -> None:
        self._known = self.store.commands(self.stored_as)
        self._lines_due = any(each.status == "pending" for each in self._known.values())
        """A command that awaits its answer may add lines, so the summary does not show all that there is to drop."""

    def take(self) -> tuple[Orders, dict[str, CommandRecord]]:
        """The orders that stand, and the commands that await an answer, by the id of their comment."""
        has_role = partial(self.connector.is_maintainer, self.report.id.project)
        handle = self.connector.handle
        orders, pending = read_orders(
            self.report, handle, self.effects, self.policy, has_role, self._known, self._admit
        )
        given = [self._followed_up(each, orders.given[at:]) for at, each in enumerate(orders.given, 1)]
        return replace(orders, given=tuple(given), failure=self._failure(given)), pending

    def _followed_up(self, given: Given, later: Sequence[Given]) -> Given:
        if (record := with_ending(given, later, self.now)) != given.record:
            self.store.save_command(self.stored_as, record)
        effects = self._held_against_summary(given.effects, given.ask) if record.mistake in IDLE else given.effects
        return Given(given.ask, effects, record)

    def _failure(self, given: Sequence[Given]) -> Failure | None:
        """Once the summary has been written again, only it tells which of several commands took nothing out."""
        failure = failure_of(given)
        if failure and failure.mistake in IDLE and (told := self._told(failure.url)):
            return told if told.mistake == failure.mistake else failure
        return failure

    def _told(self, url: str) -> Failure | None:
        summary = self.effects.names.summary
        return failure_in(summary.body, url) if summary else None

    @cached_property
    def _shown(self) -> Shown | None:
        """None if there is no summary, or a draft may hold further lines."""
        summary, record = self.effects.names.summary, self.store.record(self.stored_as)
        checked = record.decided_at if record.basis and not record.failures else None
        if summary is None or (self.policy.post_when == "approved" and not checked):
            return None
        return Shown(
            summary, self.effects.thread, checked - self._skew if checked else summary.edited or summary.created
        )

    @property
    def _skew(self) -> timedelta:
        return self.now - (self.report.now or self.now)

    def _held_against_summary(self, effects: Sequence[Effect], ask: Ask) -> list[Effect]:
        shown = self._shown
        return [
            replace(each, mistake=each.mistake or (shown.mistake_in(each, ask) if shown else None)) for each in effects
        ]

    def _admit(self, ask: Ask, effects: list[Effect], maintainer: bool) -> CommandRecord:
        judged = effects if self._lines_due or _may_add(effects) else self._held_against_summary(effects, ask)
        mistakes = sorted((each.mistake for each in judged if each.mistake), key=IDLE.__contains__)
        mistake = next(iter(mistakes), None)
        status: CommandStatus = "pending" if effects else "denied"
        record = CommandRecord(ask.key, digest(ask.account), maintainer, status, self.now, ask.url, mistake)
        with self.store.counting():
            record = self._known[ask.key] = self._judged(record, ask) if effects else record
            self.store.save_command(self.stored_as, record)
        self._lines_due |= record.status == "pending" and _may_add(effects)
        if record.status in ("denied", "capped") or (mistake and mistake not in IDLE and record.status == "pending"):
            reason = MISTAKES[mistake] if mistake and record.status == "pending" else record.status
            log.info("command ignored", comment=ask.url, reason=reason)
        return record

    def _judged(self, record: CommandRecord, ask: Ask) -> CommandRecord:
        age = (self.report.now or self.now) - ask.at
        if age >= COMMAND_LIFE or (self.answered_at is not None and self.answered_at > ask.at):
            return self._as_it_went(replace(record, status="stale" if age >= COMMAND_LIFE else "answered"), ask)
        if ask.hidden or (self.barred and not self.report.pull_request):
            return replace(record, status="stale")
        if record.maintainer:
            return record
        hour = self.store.recent_commands(self.now - HOUR)
        allowed = within_caps(record.person, self._known.values(), hour, self.policy, self.now)
        return record if allowed else replace(record, status="capped")

    def _as_it_went(self, record: CommandRecord, ask: Ask) -> CommandRecord:
        """What an old command named may have gone since. Only the summary tells whether it was wrong at the time."""
        told, summary = self._told(ask.url), self.effects.names.summary
        at = summary.edited or summary.created if summary and told and told.mistake == "ended" else ask.at
        record = replace(record, at=min(self.now, at + self._skew))
        if told or record.mistake == "edited":
            return replace(record, mistake=told.mistake if told else "ended")
        return replace(record, mistake=None, url=None) if record.mistake else record


def _may_add(effects: Sequence[Effect]) -> bool:
    return any(not each.void and each.verb not in _ADDS_NO_LINE for each in effects)
