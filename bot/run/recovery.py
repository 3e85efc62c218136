"""Find the summaries that a lost database knew of. No poll lists those on short or idle reports."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import structlog

from bot.commands.permissions import DAY, HOUR
from bot.render.comment import NOTICE
from bot.store.store import Store
from connectors.base import Connector, ReportId
from connectors.errors import AccessError, GoneError, UnavailableError

log = structlog.get_logger(__name__)

# What a tracker's search takes as a phrase: words alone.
PHRASE = NOTICE.partition(",")[0]


def recover(connector: Connector, store: Store, projects: Sequence[str], now: datetime) -> None:
    """Search once in each project, since a new database cannot tell that it is not the first."""
    try:
        for project, reports in connector.find_summaries(store.unsearched(projects, now), PHRASE):
            with store.lock(project) as held:
                if held:
                    _watch(store, reports, now)
                    store.search_again(project, None)
    except (AccessError, GoneError, UnavailableError) as error:
        # Search is the first thing that a tracker turns off, and all else works without it.
        log.warning("cannot search for summaries from before this database", reason=str(error))
        for project in store.unsearched(projects, now):
            store.search_again(project, now + (HOUR if isinstance(error, UnavailableError) else DAY))


def _watch(store: Store, reports: Sequence[ReportId], now: datetime) -> None:
    for report in reports:
        if (record := store.record(report)).replies is None:
            store.save(replace(record, watched=True, work=record.work or "recheck", due_at=record.due_at or now))
