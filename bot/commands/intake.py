"""Take in each command of a report once, and remember what became of it."""

from dataclasses import dataclass
from datetime import datetime

import structlog

from bot.commands.permissions import HOUR, Ask, Orders, asks_in, is_stale, named, obey, permitted, within_caps
from bot.config.settings import Policy
from bot.store.record import CommandRecord, CommandStatus, digest
from bot.store.store import Store
from connectors.base import Connector, Report

log = structlog.get_logger(__name__)


@dataclass
class Intake:
    """The commands of one report, as of one read."""

    report: Report
    connector: Connector
    store: Store
    policy: Policy
    now: datetime
    answered_at: datetime | None
    """Requests from before this time have had their answer."""
    barred: bool
    """No request can be answered here."""

    def __post_init__(self) -> None:
        self._known = self.store.commands(self.report.id)
        self._maintainers = dict.fromkeys(self.policy.maintainers | self.report.assignees, True) | {"": False}
        self._shows_numbers = self.connector.capabilities.dialect.shows_numbers

    def take(self) -> tuple[Orders, dict[str, CommandRecord]]:
        """The orders that stand, and the commands that await an answer, by the id of their comment."""
        orders, pending = Orders(), {}
        for ask in asks_in(self.report, self.connector.handle):
            record = self._known.get(ask.key) or self._admit(ask, orders)
            orders = obey(orders, ask, record, self.policy, self.report, shows_numbers=self._shows_numbers)
            if record.status == "pending":
                pending[ask.comment] = record
        return orders, pending

    def _admit(self, ask: Ask, orders: Orders) -> CommandRecord:
        if ask.account not in self._maintainers:
            self._maintainers[ask.account] = self.connector.is_maintainer(self.report.id.project, ask.account)
        maintainer = self._maintainers[ask.account]
        record = CommandRecord(
            ask.key, digest(ask.account), maintainer, self._status(ask, orders, maintainer), self.now
        )
        self.store.save_command(self.report.id, record)
        self._known[ask.key] = record
        if record.status in ("denied", "capped"):
            log.info("command ignored", report=str(self.report.id), comment=ask.comment, reason=record.status)
        return record

    def _status(self, ask: Ask, orders: Orders, maintainer: bool) -> CommandStatus:
        comments = self.report.thread.comments
        if not any(
            each.verb not in ("pin", "drop") or named(each.targets, comments, shows_numbers=self._shows_numbers)
            for each in permitted(ask, orders, self.policy, maintainer=maintainer)
        ):
            return "denied"
        if self.barred or is_stale(ask, self.now, self.answered_at):
            return "stale"
        if maintainer:
            return "pending"
        hour = self.store.recent_commands(self.now - HOUR)
        allowed = within_caps(digest(ask.account), self._known.values(), hour, self.policy, self.now)
        return "pending" if allowed else "capped"
