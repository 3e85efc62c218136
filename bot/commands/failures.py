"""Which pins have ended since they were given, and what the summary's footer says of commands. Pure."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.commands.effects import Effect
from bot.commands.orders import Given
from bot.render.mistakes import Failure
from bot.store.record import CommandRecord


def with_ending(given: Given, later: Sequence[Given], now: datetime) -> CommandRecord:
    """The record of a comment whose pin held and no longer does says so, and since when. It may come to hold again."""
    record = given.record
    # A record has no address if it is not known whether its commands ever held.
    if record.url is None or record.status in ("pending", "queued") or given.ask.hidden:
        return record
    if not any(_has_ended(each, record) and not _is_taken_back(each, later) for each in given.effects):
        return replace(record, mistake=None) if record.mistake == "ended" else record
    return record if record.mistake == "ended" else replace(record, mistake="ended", at=now)


def failure_of(every: Sequence[Given]) -> Failure | None:
    """The latest of what went wrong in the last of these comments, and of the pins that have ended since that."""
    if not every:
        return None
    last = every[-1]
    ended = (each for each in reversed(every) if each.record.mistake == "ended" and each.record.at >= last.record.at)
    for given in sorted([last, *ended], key=lambda each: each.record.at, reverse=True):
        # The summary must not point at a comment that its readers cannot see.
        if (mistake := given.record.mistake) and not given.ask.hidden:
            places = (
                at
                for at, each in enumerate(given.effects, 1)
                if (_has_ended(each, given.record) if mistake == "ended" else each.mistake == mistake)
            )
            return Failure(mistake, given.ask.url, next(places, None) if given.effects[1:] else None)
    return None


def _has_ended(effect: Effect, record: CommandRecord) -> bool:
    if effect.verb != "pin" or effect.mistake is None:
        return False
    if effect.mistake == "edited":
        return record.mistake != "edited"
    return record.mistake in (None, "ended") and effect.mistake in ("no_words", "no_comment", "opted_out", "unquotable")


def _is_taken_back(pin: Effect, later: Sequence[Given]) -> bool:
    """Or given anew. Of words that are gone without a trace, a drop that no longer finds its own is taken to be one."""
    return any(
        each.verb == "reset"
        or (each.verb in ("pin", "drop") and not pin.reworded.isdisjoint(each.about))
        or (each.verb == "drop" and each.void and not (pin.reworded or given.record.mistake))
        for given in later
        for each in given.effects
    )
