"""Take in each command of a report once, and remember what became of it."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

import structlog

from bot.commands.effects import Effect, Effects
from bot.commands.orders import Orders
from bot.commands.permissions import HOUR, Ask, within_caps
from bot.commands.reading import read_orders
from bot.config.settings import Policy
from bot.render.comment import tells_of_mistake
from bot.render.mistakes import MISTAKES
from bot.store.record import CommandRecord, CommandStatus, digest
from bot.store.store import Store
from connectors.base import COMMAND_LIFE, Connector, Report, ReportId

log = structlog.get_logger(__name__)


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

    def take(self) -> tuple[Orders, dict[str, CommandRecord]]:
        """The orders that stand, and the commands that await an answer, by the id of their comment."""
        has_role = partial(self.connector.is_maintainer, self.report.id.project)
        handle = self.connector.handle
        return read_orders(self.report, handle, self.effects, self.policy, has_role, self._known, self._admit)

    def _admit(self, ask: Ask, effects: list[Effect], maintainer: bool) -> CommandRecord:
        mistake = next((each.mistake for each in effects if each.mistake), None)
        status: CommandStatus = "pending" if effects else "denied"
        record = CommandRecord(ask.key, digest(ask.account), maintainer, status, self.now, ask.url, mistake)
        with self.store.counting():
            record = self._known[ask.key] = self._judged(record, ask) if effects else record
            self.store.save_command(self.stored_as, record)
        if record.status in ("denied", "capped") or (mistake and record.status == "pending"):
            reason = MISTAKES[mistake] if mistake and record.status == "pending" else record.status
            log.info("command ignored", comment=ask.url, reason=reason)
        return record

    def _judged(self, record: CommandRecord, ask: Ask) -> CommandRecord:
        age = (self.report.now or self.now) - ask.at
        if age >= COMMAND_LIFE or (self.answered_at is not None and self.answered_at > ask.at):
            # What an old command named may have gone since. Only the summary tells whether it was wrong at the time.
            summary = self.effects.names.summary
            mistake = record.mistake if summary and tells_of_mistake(summary.body, ask.url) else None
            status: CommandStatus = "stale" if age >= COMMAND_LIFE else "answered"
            return replace(record, status=status, at=min(self.now, self.now - age), mistake=mistake)
        if ask.hidden or (self.barred and not self.report.pull_request):
            return replace(record, status="stale")
        if record.maintainer:
            return record
        hour = self.store.recent_commands(self.now - HOUR)
        allowed = within_caps(record.person, self._known.values(), hour, self.policy, self.now)
        return record if allowed else replace(record, status="capped")
