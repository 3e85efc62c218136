"""Rule once on each command that a report holds, and remember the ruling."""

from dataclasses import dataclass
from datetime import datetime

import structlog

from bot.orders import HOUR, Ask, Orders, asks_in, is_stale, named, obey, permitted, within_caps
from bot.record import Ruling, Verdict, digest
from bot.settings import Policy
from bot.store.store import Store
from connectors.base import Connector, Report

log = structlog.get_logger(__name__)


@dataclass
class Hearing:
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
        self._rulings = self.store.rulings(self.report.id)
        self._maintainers = dict.fromkeys(self.policy.maintainers | self.report.assignees, True) | {"": False}
        self._shows_numbers = self.connector.capabilities.dialect.shows_numbers

    def hear(self) -> tuple[Orders, dict[str, Ruling]]:
        """The orders that stand, and the rulings that await an answer, by the id of their comment."""
        orders, pending = Orders(), {}
        for ask in asks_in(self.report, self.connector.handle):
            ruling = self._rulings.get(ask.key) or self._rule(ask, orders)
            orders = obey(orders, ask, ruling, self.policy, self.report, shows_numbers=self._shows_numbers)
            if ruling.verdict == "pending":
                pending[ask.comment] = ruling
        return orders, pending

    def _rule(self, ask: Ask, orders: Orders) -> Ruling:
        if ask.account not in self._maintainers:
            self._maintainers[ask.account] = self.connector.is_maintainer(self.report.id.project, ask.account)
        maintainer = self._maintainers[ask.account]
        ruling = Ruling(ask.key, digest(ask.account), maintainer, self._verdict(ask, orders, maintainer), self.now)
        self.store.save_ruling(self.report.id, ruling)
        self._rulings[ask.key] = ruling
        if ruling.verdict in ("denied", "capped"):
            log.info("command ignored", report=str(self.report.id), comment=ask.comment, reason=ruling.verdict)
        return ruling

    def _verdict(self, ask: Ask, orders: Orders, maintainer: bool) -> Verdict:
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
        hour = self.store.recent_rulings(self.now - HOUR)
        allowed = within_caps(digest(ask.account), self._rulings.values(), hour, self.policy, self.now)
        return "pending" if allowed else "capped"
