"""Finds the threads that changed, opening only the files that did."""

import json
import os
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from stat import S_ISREG

import structlog
from pydantic import BaseModel, TypeAdapter

from connectors.base import COMMAND_STEM, Change, Changes, ReportId
from connectors.errors import AccessError
from connectors.folder.contents import Entry, changed_at, contents_of, fingerprint

_FAULTS_SHOWN = 20


class _Seen(BaseModel):
    """What the last poll knew of one file."""

    fingerprint: str | None = None
    digests: dict[str, str] = {}
    faulty: bool = False


_CURSOR = TypeAdapter(dict[str, _Seen])


class Watcher:
    def __init__(self, folder: Path, login: str) -> None:
        self._folder = folder
        self._login = login
        self._told: dict[str, list[str]] = {}
        """The faults logged so far, by file. Each process names them once."""

    def poll(self, project: str, cursor: str | None, since: datetime) -> Changes:
        before = _CURSOR.validate_json(cursor or "{}")
        after: dict[str, _Seen] = {}
        changes: list[Change] = []
        for name, status in self._files():
            after[name], entries = self._look(name, status, before.get(name, _Seen()))
            if cursor is not None or changed_at(status) >= since.timestamp():
                changes += [self._change(ReportId(project, key), entry, status) for key, entry in entries.items()]
        return Changes(tuple(changes), _CURSOR.dump_json(after).decode())

    def _files(self) -> list[tuple[str, os.stat_result]]:
        try:
            paths = sorted(self._folder.iterdir())
        except OSError as error:
            raise AccessError(f"Cannot read the folder {self._folder}: {error.strerror}.") from None
        files = []
        for path in paths:
            if path.suffix.lower() not in (".json", ".jsonl") or path.name.startswith("."):
                continue
            try:
                files.append((path.name.encode().decode(), path.stat()))
            except OSError as error:
                self._tell(path.name, [f"Cannot read {path}: {error.strerror}."])
            except UnicodeError:
                self._tell(path.name, [f"The name of {str(path)!a} is not UTF-8. Rename the file."])
        return [(name, status) for name, status in files if S_ISREG(status.st_mode)]

    def _look(self, name: str, status: os.stat_result, seen: _Seen) -> tuple[_Seen, dict[str, Entry]]:
        """The file as it is now, and its threads that are new or different."""
        now = fingerprint(status)
        if now and now == seen.fingerprint and (not seen.faulty or name in self._told):
            return seen, {}
        try:
            contents = contents_of(self._folder / name)
        except FileNotFoundError:
            return seen, {}
        self._tell(name, contents.faults)
        digests = {key: _digest(entry) for key, entry in contents.entries.items()}
        changed = {key: entry for key, entry in contents.entries.items() if digests[key] != seen.digests.get(key)}
        return _Seen(fingerprint=now, digests=digests, faulty=bool(contents.faults)), changed

    def _tell(self, name: str, faults: list[str]) -> None:
        if faults != self._told.pop(name, []):
            for fault in faults[:_FAULTS_SHOWN]:
                structlog.get_logger().warning("skipped bad input", reason=fault)
        if faults:
            self._told[name] = faults

    def _change(self, report: ReportId, entry: Entry, status: os.stat_result) -> Change:
        theirs = (each for each in entry.thread.comments if not (each.bot and each.author.lower() == self._login))
        return Change(
            report,
            updated=datetime.fromtimestamp(status.st_mtime, UTC),
            open=entry.thread.state == "open",
            replies=entry.thread.replies,
            commanded=any(COMMAND_STEM in comment.body.lower() for comment in theirs),
        )


def _digest(entry: Entry) -> str:
    return blake2b(json.dumps(entry.record, sort_keys=True).encode(), digest_size=8).hexdigest()
