"""Go through a report's commands in order. The bot and its previews share this."""

from collections.abc import Callable, Mapping
from functools import cache

from bot.commands.effects import Effect, Effects
from bot.commands.orders import Orders, obey
from bot.commands.permissions import Ask, as_first_judged, asks_in, permitted
from bot.config.settings import Policy
from bot.store.record import CommandRecord
from connectors.base import Report


def read_orders(
    report: Report,
    handle: str | None,
    effects: Effects,
    policy: Policy,
    has_role: Callable[[str], bool],
    known: Mapping[str, CommandRecord],
    admit: Callable[[Ask, list[Effect], bool], CommandRecord],
) -> tuple[Orders, dict[str, CommandRecord]]:
    """The orders that stand, and the commands that await an answer, by the id of their comment.

    `admit` makes the record of a comment that is not yet `known`, given its effects and whether a maintainer wrote it.
    """
    named = policy.maintainers | (frozenset() if report.self_assignable else report.assignees)
    is_maintainer = cache(lambda account: bool(account) and (account in named or has_role(account)))
    orders, pending = Orders(), {}
    for found in asks_in(report, handle):
        record = known.get(found.key)
        ask = as_first_judged(found, record) if record else found
        maintainer = record.maintainer if record else is_maintainer(ask.account)
        results = [
            Effect(each.verb, mistake="pull_request") if report.pull_request else effects.of(each, ask)
            for each in permitted(ask, orders.off_by, policy, maintainer=maintainer)
        ]
        record = record or admit(ask, results, maintainer)
        orders = obey(orders, ask, results, record, policy)
        if record.status in ("pending", "queued"):
            pending[ask.comment] = record
    return orders, pending
