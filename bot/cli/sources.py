"""Turns the sources on a command line into threads. A bad source is named, and the others go on."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.failures import complaint, exit_code
from bot.commands.parse import discussion
from bot.logs import redact
from connectors.base import Connector, ReportId
from connectors.files import is_thread_file, read_threads
from connectors.registry import KINDS, connect
from connectors.settings import TrackerSettings
from connectors.stackexchange import urls as stackexchange
from summarizer import limits
from summarizer.errors import BugbriefError, InputError
from summarizer.thread import Thread

if TYPE_CHECKING:
    from connectors.stackexchange.api import StackExchange

_SCHEME = re.compile(r"[a-z]+://", re.IGNORECASE)
_STARTS_WITH_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+/")


class Sources:
    """Reads files and reports. A report on one of `trackers` is read with that tracker's credentials."""

    def __init__(self, trackers: Sequence[TrackerSettings]) -> None:
        self.exit_code = 0
        self._trackers = trackers
        self._connectors: dict[TrackerSettings, Connector] = {}

    def threads(self, sources: Iterable[str]) -> Iterator[Thread]:
        """Each thread that is within the limits, without commands and earlier summaries."""
        for source in sources:
            try:
                yield from self._usable(self._read(source))
            except BugbriefError as error:
                self._complain(error)

    def _usable(self, threads: Iterable[tuple[Thread, str | None]]) -> Iterator[Thread]:
        for thread, handle in threads:
            try:
                limits.check(thread)
            except InputError as error:
                self._complain(error)
            else:
                yield discussion(thread, handle)

    def _read(self, source: str) -> Iterator[tuple[Thread, str | None]]:
        """Each thread, with the name by which people address the bot there."""
        if not source:
            raise InputError("A source is empty. Give a report's URL, a file or a folder.")
        url = _as_url(source.strip())
        if url and (post := stackexchange.locate(url)):
            with _naming(source):
                thread = self._stack_exchange.read(post)
            yield thread, None
            return
        if url and (found := self._locate(url)):
            yield self._fetch(*found, source)
            return
        if url == source.strip():
            raise InputError(
                f"{url} is not the address of a GitHub issue, a Bugzilla or Launchpad bug or a Stack Exchange post."
            )
        for path in _files(source):
            try:
                yield from ((thread, None) for thread in read_threads(path))
            except InputError as error:
                self._complain(error)

    @cached_property
    def _stack_exchange(self) -> "StackExchange":
        from connectors.stackexchange.api import StackExchange

        return StackExchange()

    def _locate(self, url: str) -> tuple[TrackerSettings, ReportId] | None:
        configured = [(tracker, report) for tracker in self._trackers if (report := tracker.locate(url))]
        # Two tables may share a server, each with a token for its own projects.
        configured.sort(key=lambda found: found[1].project not in found[0].projects)
        public = (found for kind in KINDS.values() if (found := kind.for_url(url)))
        return configured[0] if configured else next(public, None)

    def _fetch(self, tracker: TrackerSettings, report: ReportId, url: str) -> tuple[Thread, str | None]:
        with _naming(url):
            if tracker not in self._connectors:
                self._connectors[tracker] = connect(tracker)
            connector = self._connectors[tracker]
            return connector.read(report).thread, connector.handle if tracker in self._trackers else None

    def _complain(self, error: BugbriefError) -> None:
        self.exit_code = max(self.exit_code, exit_code([error]))
        print(redact(complaint(error)), file=sys.stderr)


def _as_url(source: str) -> str | None:
    if _SCHEME.match(source):
        return source
    # Browsers hide the scheme, so people leave it out.
    return f"https://{source}" if _STARTS_WITH_HOST.match(source) and not os.path.lexists(source) else None


@contextmanager
def _naming(url: str) -> Iterator[None]:
    try:
        yield
    except BugbriefError as error:
        raise (InputError if isinstance(error, InputError) else BugbriefError)(f"{url}: {error}") from None


def _files(source: str) -> list[Path]:
    path = Path("/dev/stdin" if source == "-" else source)
    # Unlike Path.is_dir, this takes an unreadable or overlong path for a file, and reading that names the cause.
    if not os.path.isdir(path):  # noqa: PTH112
        return [path]
    if files := sorted(filter(is_thread_file, path.glob("*"))):
        return files
    raise InputError(f"The folder {path} holds no .json, .jsonl or .xml file.")
