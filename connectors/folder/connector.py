"""A folder behind the `Connector` interface. The bot's comment goes into the thread's own file."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Any

from connectors.base import Capabilities, Changes, Dialect, OwnComment, Reaction, Report, ReportId
from connectors.errors import AccessError, GoneError, RefusedError, UnavailableError
from connectors.folder.contents import Contents, Entry, contents_of, file_of, parse
from connectors.folder.polling import Watcher, own_comments
from connectors.folder.rewriting import locked, replace_if_unchanged, with_record
from connectors.folder.settings import FolderSettings
from connectors.github.export import is_export
from summarizer.errors import InputError

_ATTEMPTS = 5
_EXPORT = "the file is an export from gh, and only thread files can hold a comment"


class FolderConnector:
    capabilities = Capabilities(
        Dialect(markup="markdown", max_chars=65_536, cite="link", shows_numbers=True), can_edit=True, can_react=True
    )

    def __init__(self, folder: Path, login: str) -> None:
        if not folder.is_dir():
            raise InputError(f"There is no folder at {folder}. Create it, or correct the tracker's `url`.")
        self._folder = folder
        self.handle = login
        self.login = login.lower()
        self._watcher = Watcher(folder, self.login)

    def changes(self, project: str, cursor: str | None, since: datetime, min_replies: int) -> Changes:
        return self._watcher.poll(project, cursor, since)

    def find_summaries(self, projects: Sequence[str], phrase: str) -> Iterator[tuple[str, list[ReportId]]]:
        for project in projects:
            yield project, [ReportId(project, name) for name in self._watcher.holding(phrase)]

    def read(self, report: ReportId) -> Report:
        path = self._path(report)
        try:
            entry = _entry(report, contents_of(path))
        except OSError as error:
            raise UnavailableError(f"Cannot read {path}: {error.strerror}.") from None
        comments = entry.thread.comments
        labels = entry.record.get("labels")
        return Report(
            id=report,
            thread=entry.thread,
            own=own_comments(entry, self.login),
            labels=frozenset(map(str, labels if isinstance(labels, list) else filter(None, [labels]))),
            accounts={each.number: each.author.lower() for each in comments},
            assignees=frozenset(each.author.lower() for each in comments if each.role == "maintainer"),
            unwritable=_EXPORT if is_export(entry.record) else None,
            lasting_id=report.number,
        )

    def revisions(self, report: ReportId, comment: OwnComment) -> Sequence[OwnComment]:
        return ()

    def is_maintainer(self, project: str, account: str) -> bool:
        """Roles are given thread by thread, so `Report.assignees` has them."""
        return False

    def post(self, report: ReportId, body: str) -> str:
        # Not its number, which the next comment takes if this one is deleted.
        comment = f"summary-{token_hex(4)}"

        def append(entry: Entry) -> None:
            number = max((each.number for each in entry.thread.comments), default=0) + 1
            url = f"{entry.thread.url}#{comment}"
            fields = {"number": number, "id": comment, "author": self.handle, "bot": True, "created": _now()}
            entry.record["comments"].append(fields | {"url": url, "body": body})

        self._rewrite(report, append)
        return comment

    def edit(self, report: ReportId, comment: str, body: str) -> None:
        self._rewrite(report, lambda entry: _find(entry, comment).update(body=body, edited=_now()))

    def withdraw(self, report: ReportId, comment: str) -> None:
        with suppress(GoneError):
            self._rewrite(report, lambda entry: entry.record["comments"].remove(_find(entry, comment)))

    def purge(self, report: ReportId, comment: str) -> None:
        raise RefusedError("A folder keeps no revisions.")

    def acknowledge(self, report: ReportId, comment: str, reaction: Reaction = "eyes") -> None:
        self._rewrite(report, lambda entry: _find(entry, comment).setdefault("reactions", {}).setdefault(reaction, 1))

    def pin(self, report: ReportId, comment: str) -> None:
        raise RefusedError("A folder has no pinned comments.")

    def check_rights(self, project: str) -> str | None:
        if not os.access(self._folder, os.W_OK):
            raise AccessError(f"This user may not write to the folder {self._folder}. Change its permissions.")
        return None

    def quota(self, project: str) -> None:
        return None

    def _path(self, report: ReportId) -> Path:
        path = self._folder / file_of(report.number)
        if not self._folder.is_dir():
            raise UnavailableError(f"The folder {self._folder} is missing.")
        if not path.is_file():
            raise GoneError(f"{path} is no longer there.")
        return path

    def _rewrite(self, report: ReportId, change: Callable[[Entry], object]) -> None:
        """Apply `change` to the thread's record, and start over if someone saves the file without the lock."""
        path = self._path(report)
        try:
            with locked(path):
                if any(_rewritten(path, report, change) for _ in range(_ATTEMPTS)):
                    return
        except TimeoutError:
            raise UnavailableError(f"Another program holds the lock beside {path}, so it was left alone.") from None
        except OSError as error:
            # Not a refusal, which is final: a full disk is cleared, and the write is then still owed.
            raise UnavailableError(f"Cannot write to {path}: {error.strerror}.") from None
        raise UnavailableError(f"{path} keeps changing, so it was left alone for now.")


def _rewritten(path: Path, report: ReportId, change: Callable[[Entry], object]) -> bool:
    old = path.read_bytes()
    entry = _entry(report, parse(path))
    if is_export(entry.record):
        raise RefusedError(f"Cannot write to {path}: {_EXPORT}.")
    if path.read_bytes() != old:
        return False
    change(entry)
    new = with_record(old, entry.position, entry.record, lines=path.suffix.lower() == ".jsonl")
    return new == old or replace_if_unchanged(path, old, new)


def _entry(report: ReportId, contents: Contents) -> Entry:
    if report.number in contents.entries:
        return contents.entries[report.number]
    if contents.faults:
        # The broken part may be this very thread, half saved.
        raise UnavailableError(contents.faults[0])
    raise GoneError(f"{report.number} is no longer in its file.")


def _find(entry: Entry, comment: str) -> dict[str, Any]:
    records: list[dict[str, Any]] = entry.record["comments"]
    for each, record in zip(entry.thread.comments, records, strict=True):
        if each.id == comment:
            return record
    raise GoneError(f"Comment {comment} is no longer in the thread {entry.thread.id}.")


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def connect(settings: FolderSettings) -> FolderConnector:
    return FolderConnector(settings.url, settings.login)
