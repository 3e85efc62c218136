"""Take in each command of a report once, and remember what became of it."""

from dataclasses import dataclass, replace
from datetime import datetime

import structlog

from bot.commands.effects import Effect, Effects
from bot.commands.orders import Orders, obey
from bot.commands.permissions import HOUR, Ask, asks_in, permitted, within_caps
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
        self._maintainers = dict.fromkeys(self.policy.maintainers | self.report.assignees, True) | {"": False}

    def take(self) -> tuple[Orders, dict[str, CommandRecord]]:
        """The orders that stand, and the commands that await an answer, by the id of their comment."""
        orders, pending = Orders(), {}
        for ask in asks_in(self.report, self.connector.handle):
            record = self._known.get(ask.key)
            maintainer = record.maintainer if record else self._is_maintainer(ask.account)
            commands = permitted(ask, orders.off_by, self.policy, maintainer=maintainer)
            effects = [
                Effect(each.verb, mistake="pull_request") if self.report.pull_request else self.effects.of(each, ask)
                for each in commands
            ]
            record = record or self._admit(ask, effects, maintainer=maintainer)
            orders = obey(orders, ask, effects, record, self.policy)
            if record.status in ("pending", "queued"):
                pending[ask.comment] = record
        return orders, pending

    def _is_maintainer(self, account: str) -> bool:
        if account not in self._maintainers:
            self._maintainers[account] = self.connector.is_maintainer(self.report.id.project, account)
        return self._maintainers[account]

    def _admit(self, ask: Ask, effects: list[Effect], *, maintainer: bool) -> CommandRecord:
        mistake = next((each.mistake for each in effects if each.mistake), None)
        status: CommandStatus = "pending" if effects else "denied"
        record = CommandRecord(ask.key, digest(ask.account), maintainer, status, self.now, ask.url, mistake)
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
        if self.barred and not self.report.pull_request:
            return replace(record, status="stale")
        if record.maintainer:
            return record
        hour = self.store.recent_commands(self.now - HOUR)
        allowed = within_caps(record.person, self._known.values(), hour, self.policy, self.now)
        return record if allowed else replace(record, status="capped")
