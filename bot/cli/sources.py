"""Turns the sources on a command line into threads. A bad source is named, and the others go on."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bot.cli.failures import named
from bot.config.settings import Policy
from bot.decide.request import Preview
from connectors.base import Connector, Dialect, Report, ReportId
from connectors.files import is_thread_file, read_threads
from connectors.registry import KINDS, connect
from connectors.settings import TrackerSettings
from connectors.stackexchange import urls as stackexchange
from summarizer import limits
from summarizer.errors import BugbriefError, InputError
from summarizer.summary import Request
from summarizer.thread import Thread

if TYPE_CHECKING:
    from bot.config.load import Tracker
    from connectors.stackexchange.api import StackExchange

_SCHEME = re.compile(r"[a-z]+://", re.IGNORECASE)
_STARTS_WITH_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+/")


_FILE = Dialect("markdown", max_chars=65_536, cite="link", shows_numbers=True)


class _Read(NamedTuple):
    report: Report
    handle: str | None = None
    """The name by which people address the bot there."""
    dialect: Dialect = _FILE
    is_maintainer: Callable[[str], bool] = frozenset[str]().__contains__
    policy: Policy | None = None


def _from_file(thread: Thread) -> _Read:
    accounts = {each.number: each.author.lower() for each in thread.comments}
    maintainers = frozenset(each.author.lower() for each in thread.comments if each.role == "maintainer")
    return _Read(Report(ReportId("", thread.id), thread, accounts=accounts, assignees=maintainers))


class Sources:
    """Reads files and reports. A report on one of `trackers` is read with that tracker's credentials."""

    def __init__(
        self, trackers: Sequence["Tracker"], preview: Preview, complain: Callable[[BugbriefError], None]
    ) -> None:
        self._complain = complain
        self._trackers = [tracker.settings for tracker in trackers]
        self._policies = {tracker.settings: tracker.policy for tracker in trackers}
        self._preview = preview
        # A file does not say which table it belongs to, so whoever any of them excludes is excluded.
        self._excluded = preview.policy.exclude_authors.union(*(each.policy.exclude_authors for each in trackers))
        self._connectors: dict[TrackerSettings, Connector] = {}

    def requests(self, sources: Iterable[str]) -> Iterator[Request]:
        """A request for each thread that is within the limits, with its commands carried out as the bot would."""
        for source in sources:
            try:
                yield from self._usable(self._read(source))
            except BugbriefError as error:
                self._complain(error)

    def _usable(self, reports: Iterable[_Read]) -> Iterator[Request]:
        for report, handle, dialect, is_maintainer, policy in reports:
            try:
                limits.check(report.thread)
            except InputError as error:
                self._complain(error)
            else:
                policy = (policy or self._preview.policy).model_copy(update={"exclude_authors": self._excluded})
                yield replace(self._preview, policy=policy).request(report, handle, dialect, is_maintainer)

    def _read(self, source: str) -> Iterator[_Read]:
        if not source:
            raise InputError("A source is empty. Give a report's URL, a file or a folder.")
        url = _as_url(source.strip())
        if url and (post := stackexchange.locate(url)):
            with _naming(source):
                thread = self._stack_exchange.read(post)
            yield _from_file(thread)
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
                yield from map(_from_file, read_threads(path))
            except InputError as error:
                self._complain(error)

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
            if found.pull_request:
                raise InputError("It is a pull request. Only issues are summarized.")
            handle = connector.handle if tracker in self._trackers else None
            is_maintainer = cache(partial(connector.is_maintainer, report.project))
            return _Read(found, handle, connector.capabilities.dialect, is_maintainer, self._policies.get(tracker))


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
