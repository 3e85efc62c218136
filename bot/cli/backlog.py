"""Gathers a digest's rows, from files and addresses or from the config's projects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from bot.cli.failures import named
from bot.cli.options import DEFAULT_CONFIG
from bot.cli.printing import Complaints, summaries, with_progress
from bot.cli.reading import ReaderFlags
from bot.cli.sources import Sources
from bot.config.settings import Policy, SummarySettings
from bot.decide.request import Preview
from bot.render.digest.wording import Scope
from connectors.errors import TrackerError
from summarizer.digest import Row, row_of
from summarizer.errors import BugbriefError, InputError
from summarizer.news import last_change
from summarizer.readers.llm.settings import Llm
from summarizer.summary import Request

if TYPE_CHECKING:
    from bot.run.worker import Worker

_INTERRUPTED = 130
_DEFAULTS = (SummarySettings(), None, Policy())


@dataclass
class Backlog:
    """What cannot be read is complained of, and the rest goes on."""

    flags: ReaderFlags
    since: datetime | None
    min_comments: int | None
    include_restricted: bool
    workers: int | None
    explain: bool
    _complaints: Complaints = field(default_factory=Complaints)
    scope: Scope = field(init=False)
    _done: int = 0
    _listed: int | None = None
    """How many reports there are to read, where that is known beforehand."""

    def __post_init__(self) -> None:
        self.scope = Scope(self.since)

    @property
    def exit_code(self) -> int:
        return _INTERRUPTED if self.scope.interrupted else self._complaints.exit_code

    def of_sources(self, sources: list[str], path: Path | None) -> Iterator[Row]:
        config = None
        if path:
            from bot.config.load import load_config

            config = load_config(path)
        preview, llm = self._preview(*((config.summary, config.llm, config.policy) if config else _DEFAULTS))
        inputs = Sources(config.trackers if config else (), preview, self._complain)
        return self._watched(self._rows(inputs.requests(sources), preview, llm))

    def of_projects(self, path: Path | None, project: str | None) -> Iterator[Row]:
        if path is None and not DEFAULT_CONFIG.exists():
            raise InputError(
                f"There is no {DEFAULT_CONFIG} here. Name a SOURCE, or write one with `bugbrief init URL`."
            )
        return self._watched(self._project_rows(path or DEFAULT_CONFIG, project))

    def _project_rows(self, path: Path, project: str | None) -> Iterator[Row]:
        from bot import logs
        from bot.cli.session import begin, chosen, engine_for
        from bot.run.service import open_workers

        config = begin(path)
        logs.configure(as_json=config.json_logs)
        # As a dry run, it can write neither to a tracker nor to the database.
        with open_workers(replace(config, dry_run=True), Event(), print, engine_for) as workers:
            projects = chosen(workers, project)
            for worker in workers:
                tracker = worker.tracker
                # A tracker's reports go to a language model only if its table or the command line says so.
                llm = config.llm if self.flags.chosen == "llm" else tracker.llm
                preview, llm = self._preview(tracker.summary, llm, tracker.policy)
                names = [name for its, name in projects if its is worker]
                yield from self._rows(self._read(worker, names, preview), preview, llm)

    def _read(self, worker: "Worker", projects: list[str], preview: Preview) -> Iterator[Request]:
        from bot.admin.survey import Survey

        listed = []
        for survey in (Survey(worker, project) for project in projects):
            try:
                listed.append((survey, survey.listing(self.since, preview.policy.min_comments)))
            except TrackerError as error:
                self._complain(named(survey.project, error))
        self._listed = (self._listed or 0) + sum(len(changes) for _, changes in listed)
        for survey, changes in listed:
            for request in survey.requests(changes, preview):
                if request:
                    yield request
                else:
                    self._done += 1
            for failure in survey.errors:
                self._complain(failure)

    def _preview(self, settings: SummarySettings, llm: Llm | None, policy: Policy) -> tuple[Preview, Llm | None]:
        """Only `brief` tells a fix from a cause."""
        settings, llm = self.flags.over(settings, llm, method="brief")
        if self.min_comments is not None:
            policy = policy.model_copy(update={"min_comments": self.min_comments})
        return Preview(settings, llm.model if llm else None, policy, sized=True), llm

    def _rows(self, requests: Iterable[Request], preview: Preview, llm: Llm | None) -> Iterator[Row]:
        wanted = (replace(request, triage=True) for request in requests if self._is_wanted(request, preview.policy))
        for request, summary in summaries(
            wanted, preview.settings, llm, self._complain, percent=None, workers=self.workers, explain=self.explain
        ):
            self._done += 1
            yield row_of(request, summary, self.since)

    def _is_wanted(self, request: Request, policy: Policy) -> bool:
        thread, changed = request.thread, last_change(request.thread)
        if thread.replies < policy.min_comments:
            self.scope.short += 1
        elif self.since and (changed is None or changed <= self.since):
            self.scope.unchanged += 1
        elif thread.restricted and not self.include_restricted:
            self.scope.restricted += 1
        else:
            return True
        self._done += 1
        return False

    def _watched(self, rows: Iterator[Row]) -> Iterator[Row]:
        def note(_: int) -> str:
            return f"{self._done:,}{f' of {self._listed:,}' if self._listed else ''} reports read"

        return with_progress(rows, note)

    def _complain(self, error: BugbriefError) -> None:
        self.scope.failed = True
        self._complaints(error)
