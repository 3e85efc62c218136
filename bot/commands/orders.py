"""The sum of a report's commands. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from bot.commands.effects import Effect
from bot.commands.parse import Verb
from bot.commands.permissions import ANYONE, MAINTAINERS, Ask, id_of, may_ask, rank_of
from bot.config.settings import Policy
from bot.render.mistakes import Failure
from bot.store.record import CommandRecord, digest
from summarizer.summary import Corrections, Item, Words

_SCALES: dict[Verb, float] = {"short": 0.5, "long": 2}


class Given(NamedTuple):
    """One comment's commands, as they come out today."""

    ask: Ask
    effects: Sequence[Effect]
    record: CommandRecord


@dataclass(frozen=True)
class Orders:
    off_by: int = ANYONE
    """The rank of whoever switched the report off. Nobody of a lower one switches it on again."""
    off_at: datetime | None = None
    """When `off` was last said, even if it no longer holds."""
    scale: float = 1
    pinned: frozenset[str] = frozenset()
    dropped: frozenset[str] = frozenset()
    corrections: Corrections = Corrections()  # noqa: RUF009 (it is a tuple)
    steps: tuple[str, ...] = ()
    """A digest of each command behind the corrections, in order."""
    pinned_lines: tuple[Item, ...] = ()
    """All that those commands pinned, whether or not a later one took it back."""
    last_reset: str = ""
    """When the last `reset` was written."""
    usage_by: int | None = None
    """The rank of whoever asked for the usage note, while that shows."""
    given: tuple[Given, ...] = ()
    """Each comment in which a maintainer gave commands."""
    failure: Failure | None = None
    """What the summary is to say went wrong with those."""
    asked: bool = False
    """Someone awaits an answer, so there is no lull to wait for."""
    summoned: bool = False
    """Someone wants the summary, and may have a new comment posted."""
    wants_help: bool = False
    """The same for the usage note."""
    maintainers_ask: Ask | None = None
    """The last command by which a maintainer awaits the summary."""
    overruling_ask: Ask | None = None
    """The last of those that also publishes what was skipped in a review."""
    owed_a_reason: frozenset[str] = frozenset()
    """The comments whose commands get one, if an edit by hand is in their way."""
    reset_at: datetime | None = None
    """When a `reset` was given that awaits its answer."""

    @property
    def off(self) -> bool:
        return self.off_by > ANYONE

    @property
    def by_maintainer(self) -> bool:
        """That overrides a deletion and the wait between reposts."""
        return self.maintainers_ask is not None


def obey(orders: Orders, ask: Ask, effects: Sequence[Effect], record: CommandRecord, policy: Policy) -> Orders:
    """The orders that stand after one more comment, given the effects of what its author may say."""
    if record.status == "denied":
        return orders
    rank = rank_of(ask, maintainer=record.maintainer)
    if rank == MAINTAINERS:
        orders = replace(orders, given=(*orders.given, Given(ask, effects, record)))
    # Strangers who use up a report's cap must not keep its reporter from stopping the bot.
    effects = [
        each for each in effects if not each.void and (record.status != "capped" or each.verb in ("off", "optout"))
    ]
    for effect in effects:
        orders = _apply(orders, effect, ask, rank)
    verbs = {each.verb for each in effects}
    if verbs:
        orders = replace(orders, usage_by=rank if "help" in verbs else None)
    if record.status not in ("pending", "queued"):
        return orders
    wanted = bool(verbs - {"off", "optout", "help"})
    overrules = record.maintainer and bool(verbs - {"off", "optout", "help", "drop", "unmark", "note"})
    owed = "off" in verbs or (record.maintainer and bool(verbs - {"optout"}))
    return replace(
        orders,
        asked=orders.asked or (record.status == "pending" and bool(verbs)),
        summoned=orders.summoned or wanted,
        wants_help=orders.wants_help or ("help" in verbs and may_ask(rank, policy)),
        maintainers_ask=ask if wanted and record.maintainer else orders.maintainers_ask,
        overruling_ask=ask if overrules else orders.overruling_ask,
        owed_a_reason=orders.owed_a_reason | {ask.comment} if owed else orders.owed_a_reason,
        reset_at=ask.at if "reset" in verbs else orders.reset_at,
    )


def _apply(orders: Orders, effect: Effect, ask: Ask, rank: int) -> Orders:
    ids = frozenset(map(id_of, effect.comments))
    match effect.verb:
        case "off":
            return replace(orders, off_by=max(rank, orders.off_by), off_at=ask.at)
        case "pin" if ids:
            return replace(orders, pinned=orders.pinned | ids, dropped=orders.dropped - ids)
        case "drop" if ids:
            whole = [Words(each.number, 0, len(each.body)) for each in effect.comments]
            corrections = _unpinned(orders.corrections, whole)
            return replace(orders, pinned=orders.pinned - ids, dropped=orders.dropped | ids, corrections=corrections)
        case "pin" | "drop" | "unmark" | "note":
            return _corrected(orders, effect.corrections, digest(ask.key))
        case "reset":
            uncorrected = replace(orders, corrections=Corrections(), steps=(), pinned_lines=())
            return replace(uncorrected, scale=1, pinned=frozenset(), dropped=frozenset(), last_reset=str(ask.created))
        case "help" | "optout":
            return orders
    # Whoever may say `on` means it too when they ask for the summary.
    return replace(orders, off_by=ANYONE, scale=_SCALES.get(effect.verb, orders.scale))


def _corrected(orders: Orders, new: Corrections, step: str) -> Orders:
    old = _unpinned(orders.corrections, new.displaced)
    corrections = Corrections(
        old.pins + new.pins, old.dropped + new.dropped, old.unmarked + new.unmarked, old.fix_known or new.fix_known
    )
    lines = (*orders.pinned_lines, *(pin.item for pin in new.pins))
    return replace(orders, corrections=corrections, steps=(*orders.steps, step), pinned_lines=lines)


def _unpinned(corrections: Corrections, words: Sequence[Words]) -> Corrections:
    """Of two commands on the same words, the later holds."""
    kept = (pin for pin in corrections.pins if not any(one.meets(other) for one in pin.words for other in words))
    return corrections._replace(pins=tuple(kept))
