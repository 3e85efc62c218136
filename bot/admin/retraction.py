"""Withdraw the bot's summaries from a project."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from bot.admin.errand import Errand, Stopped
from bot.decide.gathering import read_state
from bot.render.wording import counted
from bot.run.recovery import PHRASE
from bot.run.writer import Writer
from bot.store.overview import Overview
from connectors.base import ReportId
from connectors.errors import GoneError, MovedError, RateLimitError, TrackerError
from summarizer.errors import BugbriefError


@dataclass
class Retraction(Errand):
    """Each report is read first, so only the account's own summaries go, and a repeat is harmless."""

    read: int = 0
    withdrawn: int = 0

    def run(self, known: Overview, within: timedelta | None) -> None:
        """Go by what is `known`, and by the tracker's search or else by every report that changed `within` a time."""
        reports = known.summarized(self.project)
        self._known = set(reports)
        try:
            reports += [change.report for change in self.survey(within, min_replies=1)] if within else self._search()
            if not (reports or within):
                # A search finds nothing in a misspelt project either, while a listing of it fails.
                self.survey(timedelta(seconds=1), min_replies=1)
            for report in dict.fromkeys(reports):
                self.in_turn(partial(self._retract, report))
                self.read += 1
        except Stopped:
            self.errors.append(BugbriefError("Stopped before the end. Run this again to finish."))

    def account(self, *, dry_run: bool) -> str:
        withdrawn = counted(self.withdrawn, "summary", "summaries") + (" would be" if dry_run else "")
        text = f"{self.project}: {withdrawn} withdrawn, of {counted(self.read, 'report')} read."
        if dry_run:
            return f"{text} Add --live to withdraw them." if self.withdrawn else text
        return f"{text} To keep other reports from getting one, take the project out of the config."

    def _search(self) -> list[ReportId]:
        connector = self.connector
        try:
            found = self.patiently(lambda: list(connector.find_summaries([self.project], PHRASE)))
        except TrackerError as error:
            fix = "Only summaries that the database knows were taken. Add --since to look for others without a search."
            self.errors.append(BugbriefError(f"The search for summaries failed. {error} {fix}"))
            return []
        return [report for _, reports in found for report in reports]

    def _retract(self, report: ReportId) -> None:
        worker, connector = self.worker, self.connector
        name = str(report)
        try:
            state = read_state(worker.store.record(report), connector, worker.store, worker.tracker, worker.clock())
            if (summary := state.own.in_view) is None:
                return
            name = summary.url
            # A lock shuts out people, and the account may yet be allowed.
            barred = None if state.report.locked else state.report.unwritable
            if hindrance := barred or (not state.own.standing and "someone has rewritten it"):
                self.errors.append(BugbriefError(f"{name} must be removed by hand: {hindrance}."))
                return
            Writer(state, connector, worker.store, worker.tracker.policy, worker.clock).retract()
            self.withdrawn += 1
        except RateLimitError:
            raise
        except MovedError as error:
            if self.worker.tracker.settings.covers(error.to.project):
                self.errors.append(BugbriefError(f"{name} is now {error.to}, in another project. Its summary stays."))
            else:
                self._retract(error.to)
        except GoneError as error:
            if report in self._known:
                self.errors.append(BugbriefError(f"{name}: {error} If it still exists, remove its summary by hand."))
        except TrackerError as error:
            self.errors.append(BugbriefError(f"{name}: {error}"))
