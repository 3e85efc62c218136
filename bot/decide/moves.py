"""A report that has moved, or whose project has a new name, keeps what was known of it."""

from dataclasses import replace
from datetime import UTC, datetime

from bot.commands.permissions import id_of
from bot.store.record import Record, digest
from bot.store.store import Store
from connectors.base import Connector, Report
from connectors.errors import AccessError, GoneError, MovedError
from connectors.settings import TrackerSettings
from summarizer.thread import Thread


def follow(record: Record, connector: Connector, store: Store, settings: TrackerSettings) -> Report:
    """Read the report, even outside the configured projects if text of ours is on show there and nobody else's care."""
    try:
        return connector.read(record.report)
    except MovedError as error:
        spellings = {project.lower(): project for project in settings.projects}
        error.to = replace(error.to, project=spellings.get(error.to.project.lower(), error.to.project))
        if not record.watched or settings.covers(error.to.project) or store.record(error.to).version:
            raise
        return connector.read(error.to)


def inherited(record: Record, report: Report, connector: Connector, store: Store) -> Record | None:
    """The record with all that was learned of this report under another name, if that is newer than its own."""
    if report.lasting_id is None or not is_ours(report):
        return None
    others = sorted(store.namesakes(record.report, report.lasting_id), key=_last_read, reverse=True)
    newer = (each for each in others if record.replies is None or _last_read(each) > _last_read(record))
    if (other := next((each for each in newer if _is_same(each, record, report, connector)), None)) is None:
        return None
    known = store.commands(record.report)
    for command in store.commands(other.report).values():
        if command.key not in known and command.status != "stale":
            store.save_command(record.report, command)
    own = {name: getattr(record, name) for name in ("report", "version", "work", "due_at", "failures")}
    return replace(other, **own)


def is_ours(report: Report) -> bool:
    """A report that is not may be the care of another project, which it also belongs to."""
    return report.locked or not report.unwritable


def _last_read(record: Record) -> datetime:
    return record.read_at or datetime.min.replace(tzinfo=UTC)


def _is_same(other: Record, record: Record, report: Report, connector: Connector) -> bool:
    """Not every tracker has an id that both lasts and is unique, so the former address must lead here."""
    url, here = report.thread.url.lower(), report.id
    if (other.url or "").lower() == url:
        return True
    if record.replies is not None or other.report.project == here.project:
        return False
    try:
        return connector.read(other.report).thread.url.lower() == url
    except MovedError as error:
        return str(error.to).lower() == str(here).lower()
    except (AccessError, GoneError):
        return False


def with_new_ids(record: Record, thread: Thread) -> Record:
    """A move may give the comments new ids, so those that were quoted are found by their text."""
    if record.url == thread.url:
        return record
    ids, by_text = set(map(id_of, thread.comments)), {digest(each.body): id_of(each) for each in thread.comments}
    sources = {key if key in ids else by_text.get(each.fingerprint, key): each for key, each in record.sources.items()}
    return replace(record, sources=sources)
