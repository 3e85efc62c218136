"""Finds the threads that changed, opening only the files that did."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from stat import S_ISREG

from pydantic import BaseModel, TypeAdapter

from connectors.base import Change, Changes, OwnComment, ReportId, may_hold_command
from connectors.errors import AccessError
from connectors.folder.contents import Entry, changed_at, contents_of, fingerprint

_FAULTS_SHOWN = 20


class _Seen(BaseModel):
    """What the last poll knew of one file."""

    fingerprint: str | None = None
    digests: dict[str, str] = {}
    faulty: bool = False


_CURSOR = TypeAdapter(dict[str, _Seen])


def own_comments(entry: Entry, login: str) -> tuple[OwnComment, ...]:
    return tuple(
        OwnComment(str(each.id), each.body, each.created, each.url, each.edited)
        for each in entry.thread.comments
        if each.number > 0 and each.author.lower() == login
    )


class Watcher:
    def __init__(self, folder: Path, login: str) -> None:
        self._folder = folder
        self._login = login
        self._faults: dict[str, list[str]] = {}
        """By file, so that a broken one is not parsed again until it changes."""

    def poll(self, project: str, cursor: str | None, since: datetime) -> Changes:
        before = _CURSOR.validate_json(cursor or "{}")
        after: dict[str, _Seen] = {}
        changes: list[Change] = []
        posted: list[tuple[ReportId, OwnComment]] = []
        files, faults = self._files()
        for name, status in files:
            after[name], entries = self._look(name, status, before.get(name, _Seen()))
            faults += self._faults.get(name, [])
            if cursor is not None or changed_at(status) >= since.timestamp():
                for key, entry in entries.items():
                    report = ReportId(project, key)
                    changes.append(self._change(report, entry, status))
                    posted += [(report, each) for each in own_comments(entry, self._login)]
        return Changes(tuple(changes), _CURSOR.dump_json(after).decode(), tuple(faults), tuple(posted))

    def holding(self, phrase: str) -> Iterator[str]:
        """The threads in which the account wrote `phrase`."""
        for name, _ in self._files()[0]:
            for key, entry in contents_of(self._folder / name).entries.items():
                if any(each.author.lower() == self._login and phrase in each.body for each in entry.thread.comments):
                    yield key

    def _files(self) -> tuple[list[tuple[str, os.stat_result]], list[str]]:
        """The thread files, and the faults of those that cannot be opened."""
        try:
            paths = sorted(self._folder.iterdir())
        except OSError as error:
            raise AccessError(f"Cannot read the folder {self._folder}: {error.strerror}.") from None
        files, faults = [], []
        for path in paths:
            if path.suffix.lower() not in (".json", ".jsonl") or path.name.startswith("."):
                continue
            try:
                files.append((path.name.encode().decode(), path.stat()))
            except OSError as error:
                faults.append(f"Cannot read {path}: {error.strerror}.")
            except UnicodeError:
                faults.append(f"The name of {str(path)!a} is not UTF-8. Rename the file.")
        return [(name, status) for name, status in files if S_ISREG(status.st_mode)], faults

    def _look(self, name: str, status: os.stat_result, seen: _Seen) -> tuple[_Seen, dict[str, Entry]]:
        """The file as it is now, and its threads that are new or different."""
        now = fingerprint(status)
        if now and now == seen.fingerprint and (not seen.faulty or name in self._faults):
            return seen, {}
        try:
            contents = contents_of(self._folder / name)
        except FileNotFoundError:
            return seen, {}
        self._faults[name] = contents.faults[:_FAULTS_SHOWN]
        digests = {key: _digest(entry) for key, entry in contents.entries.items()}
        changed = {key: entry for key, entry in contents.entries.items() if digests[key] != seen.digests.get(key)}
        return _Seen(fingerprint=now, digests=digests, faulty=bool(contents.faults)), changed

    def _change(self, report: ReportId, entry: Entry, status: os.stat_result) -> Change:
        theirs = (each for each in entry.thread.comments if not (each.bot and each.author.lower() == self._login))
        return Change(
            report,
            updated=datetime.fromtimestamp(status.st_mtime, UTC),
            open=entry.thread.state == "open",
            replies=entry.thread.replies,
            commanded=any(may_hold_command(comment.body) for comment in theirs),
        )


def _digest(entry: Entry) -> str:
    return blake2b(json.dumps(entry.record, sort_keys=True).encode(), digest_size=8).hexdigest()
