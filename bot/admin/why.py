"""Why one report has a summary, or has none."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from functools import cache

from bot.admin.status import history
from bot.config.load import Config, Tracker
from bot.render.mistakes import MISTAKES
from bot.render.wording import when
from bot.store.database import IN_MEMORY, Database
from bot.store.overview import Overview
from bot.store.record import CommandRecord, Record
from bot.store.store import Store
from connectors.base import ReportId
from connectors.errors import GoneError
from connectors.registry import connect
from summarizer.errors import BugbriefError, InputError

_IGNORED = {"denied": "its author may not give it here", "capped": "it was past a limit on commands"}
_MOST_COMMANDS = 10


def explain(typed: str, config: Config, database: Database, now: datetime) -> Iterator[str]:
    """The bot's last decision. A report on which it has made none is read from the tracker."""
    url = typed.strip() if "://" in typed else f"https://{typed.strip()}"
    candidates = [(tracker, report) for tracker in config.trackers for report in reports_at(url, tracker, database)]
    for tracker, report in candidates:
        store = Store(database, tracker.settings.address)
        if (record := store.record(report)).version:
            yield from _as_recorded(record, now)
            yield from _unheeded(store.commands(report).values())
            yield from history(store.overview, [report.project], now, report.number)
            return
    if not candidates:
        if not any(tracker.settings.locate(url) for tracker in config.trackers):
            raise InputError(
                f"{typed} is not the address of a report on any tracker of the config. "
                "A thread in a folder goes by the `url` in its file, once a live run has seen it."
            )
        yield "No summary is kept there: its project is not in the config's `projects`."
        return
    try:
        yield from _as_it_is(candidates, now)
    except BugbriefError as error:
        raise BugbriefError(f"The database knows nothing of {url}, and reading it failed. {error}") from None


def reports_at(url: str, tracker: Tracker, database: Database) -> list[ReportId]:
    """Some addresses name no project, and a folder's threads have whatever address their files give."""
    settings = tracker.settings
    overview = Overview(database, settings.address)
    served = overview.served(settings)
    if not (found := settings.locate(url)):
        return overview.reports_at(served, url.partition("#")[0])
    known = [ReportId(each, found.number) for each in served if found.project.lower() in ("", each.lower())]
    return known or [found] * settings.covers(found.project)


def _as_recorded(record: Record, now: datetime) -> Iterator[str]:
    sources = record.sources.values()
    standing = record.comment_id and record.watched and (not sources or any(each.standing for each in sources))
    yield f"{'Has a summary' if standing else 'No summary'}: {record.reason or 'it is queued for a first read'}."
    if record.decided_at:
        yield f"  Decided {when(record.decided_at, now)}."
    yield f"  To be read {when(max(record.due_at, now), now) if record.due_at else 'when it next changes'}."


def _unheeded(commands: Iterable[CommandRecord]) -> Iterator[str]:
    """The latest commands that were not carried out, took nothing out or no longer hold."""
    failed = [each for each in commands if each.url and (each.mistake or each.status in _IGNORED)]
    if failed:
        yield "  Commands that did not do all that they say"
    for each in sorted(failed, key=lambda each: each.at)[-_MOST_COMMANDS:]:
        reason = MISTAKES[each.mistake] if each.mistake else _IGNORED[each.status]
        yield f"    {each.at:%Y-%m-%d %H:%M} UTC  {each.url}: {reason}"


def _as_it_is(candidates: list[tuple[Tracker, ReportId]], now: datetime) -> Iterator[str]:
    from bot.decide.gathering import read_state
    from bot.decide.policy import before_summarizing

    connected = cache(connect)
    with closing(Database(IN_MEMORY)) as scratch:
        for tracker, report in candidates:
            try:
                state = read_state(Record(report), connected(tracker.settings), Store(scratch, ""), tracker, now)
            except GoneError as error:
                gone = error
                continue
            if summary := state.own.standing:
                yield f"Has a summary, which this database will take up when the report next changes: {summary.url}"
            elif decision := before_summarizing(state, tracker.policy, now, now):
                yield f"No summary: {decision.reason}."
            else:
                yield f"No summary yet: it qualifies, with {state.count} replies, but no live run has seen it change."
                if tracker.policy.post_when == "sure":
                    yield "  It gets one unasked only if the reader is sure of the problem and of something beyond it."
                yield "  The first live run takes it, unless it has by then been idle for longer than lookback."
                yield "  After that it gets one when it next changes, or by `bugbrief backfill` or `/summarize`."
            return
    yield f"No summary: it is in none of the config's projects, or cannot be read. {gone}"
