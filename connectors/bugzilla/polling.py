"""Finds the bugs of a product that have changed, in one search if none has."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from connectors.base import COMMAND_STEMS, Change, Changes, ReportId, may_hold_command
from connectors.bugzilla.api import Api
from connectors.bugzilla.replies import Note, Notes, Row, Rows
from connectors.bugzilla.settings import BugzillaSettings
from connectors.bugzilla.threads import as_own, page_of
from connectors.errors import GoneError
from connectors.watermark import TICK, Sighting, Watermark

PAGE = 500
"""Far below `max_search_results`, at which Bugzilla cuts a list without saying so."""
BUGS_AT_ONCE = 100

_SAME_SECOND = timedelta(seconds=2)


def poll(
    api: Api, settings: BugzillaSettings, login: str, product: str, watermark: Watermark, min_replies: int
) -> Changes:
    """List the changed bugs that are long or have ever held a command."""
    rows, polled = _search(api, product, watermark.start, min_replies)
    if earlier := watermark.rewound(polled):
        return poll(api, settings, login, product, earlier, min_replies)
    rows = [row for row in rows if _may_be_news(row, watermark)]
    changes, found, posted = [], {}, []
    for row, notes in _with_new_comments(api, rows, watermark.start):
        report, before = ReportId(product, str(row.id)), watermark.seen.get(row.id)
        own = (each for each in notes or () if login and each.creator.lower() == login)
        posted += [(report, as_own(each, page_of(settings.url, row.id), settings)) for each in own]
        found[row.id] = _sighting(row, notes or ())
        if found[row.id] != before:
            changes.append(
                Change(
                    report,
                    row.last_change_time,
                    open=row.is_open,
                    replies=None if row.comment_count is None else max(row.comment_count - 1, 0),
                    commanded=notes is None or _commanded(notes, before.updated if before else watermark.start),
                )
            )
    return Changes(tuple(changes), watermark.cursor_after(found, polled), posted=tuple(posted))


def holding(api: Api, product: str, login: str, phrase: str) -> list[Row]:
    """The bugs that have a comment by `login`, and one with `phrase`."""
    by_account = {"f1": "commenter", "o1": "equals", "v1": login}
    return _rows(api, product, {**by_account, "f2": "longdesc", "o2": "substring", "v2": phrase})[0]


def _search(api: Api, product: str, start: datetime, min_replies: int) -> tuple[list[Row], datetime]:
    tests: dict[str, object] = {
        "last_change_time": _stamp(start + timedelta(seconds=1) - TICK),
        # The two tests are a group of their own, since a top-level OR would take in `last_change_time` too.
        **{"f1": "OP", "j1": "OR", "f4": "CP"},
        **{"f2": "longdescs.count", "o2": "greaterthaneq", "v2": min_replies + 1},
        **{"f3": "longdesc", "o3": "anywordssubstr", "v3": " ".join(COMMAND_STEMS)},
    }
    return _rows(api, product, tests)


def _rows(api: Api, product: str, tests: dict[str, object]) -> tuple[list[Row], datetime]:
    """The rows, and the server's time at the first page."""
    query = tests | {
        "product": product,
        # Pages go by id, since with `offset` a bug that changes meanwhile would push another off its page.
        **{"f5": "bug_id", "o5": "greaterthan", "order": "bug_id", "limit": PAGE},
        "include_fields": ",".join(Row.model_fields),
    }
    page = api.get(Rows, "bug", **query, v5=0).bugs
    rows, polled = list(page), api.now
    while len(page) >= PAGE:
        page = api.get(Rows, "bug", **query, v5=page[-1].id).bugs
        rows += page
    return rows, polled


def _may_be_news(row: Row, watermark: Watermark) -> bool:
    """Times are whole seconds, so a bug that was seen just as it changed may have changed again under the same time."""
    before = watermark.seen.get(row.id)
    if before is None or watermark.polled is None or before.updated != row.last_change_time:
        return True
    return watermark.polled - before.updated < _SAME_SECOND


def _with_new_comments(api: Api, rows: Sequence[Row], start: datetime) -> Iterator[tuple[Row, Sequence[Note] | None]]:
    """Each row with its comments from `start` on, or with None if they could not be had."""
    for offset in range(0, len(rows), BUGS_AT_ONCE):
        first, *others = batch = rows[offset : offset + BUGS_AT_ONCE]
        notes = Notes()
        # One bug that has just been restricted fails them all.
        with suppress(GoneError):
            since = _stamp(start - timedelta(seconds=1))
            notes = api.get(Notes, f"bug/{first.id}/comment", ids=[row.id for row in others], new_since=since)
        for row in batch:
            yield row, notes.bugs[row.id].comments if row.id in notes.bugs else None


def _sighting(row: Row, notes: Sequence[Note]) -> Sighting:
    newest = [note.id for note in notes if note.creation_time >= row.last_change_time]
    return Sighting(row.last_change_time, zlib.crc32(f"{row.model_dump_json()}{newest}".encode()))


def _commanded(notes: Sequence[Note], start: datetime) -> bool:
    return any(note.shown and note.creation_time >= start and may_hold_command(note.text) for note in notes)


def _stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
