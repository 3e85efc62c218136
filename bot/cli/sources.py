"""Turns the sources on a command line into threads. A bad source is named, and the others go on."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bot.cli.failures import complaint, exit_code, named
from bot.commands.parse import to_summarize
from bot.config.settings import Policy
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
    from bot.config.load import Tracker
    from connectors.stackexchange.api import StackExchange

_SCHEME = re.compile(r"[a-z]+://", re.IGNORECASE)
_STARTS_WITH_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+/")


class _Read(NamedTuple):
    thread: Thread
    handle: str | None = None
    """The name by which people address the bot there."""
    accounts: Mapping[int, str] | None = None


class Sources:
    """Reads files and reports. A report on one of `trackers` is read with that tracker's credentials."""

    def __init__(self, trackers: Sequence["Tracker"], policy: Policy) -> None:
        self.exit_code = 0
        self._trackers = [tracker.settings for tracker in trackers]
        # A file does not say which table it belongs to, so whoever any of them excludes is excluded.
        self._excluded = policy.exclude_authors.union(*(tracker.policy.exclude_authors for tracker in trackers))
        self._maintainers = policy.maintainers
        self._connectors: dict[TrackerSettings, Connector] = {}

    def threads(self, sources: Iterable[str]) -> Iterator[Thread]:
        """Each thread that is within the limits, without commands and earlier summaries."""
        for source in sources:
            try:
                yield from self._usable(self._read(source))
            except BugbriefError as error:
                self.complain(error)

    def _usable(self, threads: Iterable[_Read]) -> Iterator[Thread]:
        for thread, handle, accounts in threads:
            try:
                limits.check(thread)
            except InputError as error:
                self.complain(error)
            else:
                yield to_summarize(thread, handle, accounts, self._excluded, self._maintainers)

    def _read(self, source: str) -> Iterator[_Read]:
        if not source:
            raise InputError("A source is empty. Give a report's URL, a file or a folder.")
        url = _as_url(source.strip())
        if url and (post := stackexchange.locate(url)):
            with _naming(source):
                thread = self._stack_exchange.read(post)
            yield _Read(thread)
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
                yield from map(_Read, read_threads(path))
            except InputError as error:
                self.complain(error)

    @cached_property
    def _stack_exchange(self) -> "StackExchange":
        from connectors.stackexchange.api import StackExchange

        return StackExchange()

    def _locate(self, url: str) -> tuple[TrackerSettings, ReportId] | None:
        configured = [(tracker, report) for tracker in self._trackers if (report := tracker.locate(url))]
        # Two tables may share a server, each with a token for its own projects.
        configured.sort(key=lambda found: not found[0].covers(found[1].project))
        public = (found for kind in KINDS.values() if (found := kind.for_url(url)))
        return configured[0] if configured else next(public, None)

    def _fetch(self, tracker: TrackerSettings, report: ReportId, url: str) -> _Read:
        with _naming(url):
            if tracker not in self._connectors:
                self._connectors[tracker] = connect(tracker)
            connector = self._connectors[tracker]
            found = connector.read(report)
            return _Read(found.thread, connector.handle if tracker in self._trackers else None, found.accounts)

    def complain(self, error: BugbriefError) -> None:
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
        raise named(url, error) from None


def _files(source: str) -> list[Path]:
    path = Path("/dev/stdin" if source == "-" else source)
    # Unlike Path.is_dir, this takes an unreadable or overlong path for a file, and reading that names the cause.
    if not os.path.isdir(path):  # noqa: PTH112
        return [path]
    if files := sorted(filter(is_thread_file, path.glob("*"))):
        return files
    raise InputError(f"The folder {path} holds no .json, .jsonl or .xml file.")
