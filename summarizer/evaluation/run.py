"""Run methods over the corpora."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from summarizer.brief.ranking import scores
from summarizer.bugsum.weights import SHIPPED, restore
from summarizer.devices import resolve
from summarizer.engine import loading
from summarizer.evaluation.ablations import Variants
from summarizer.evaluation.baselines import BASELINES, Matrix
from summarizer.evaluation.budgets import COUNTINGS, System, by_score
from summarizer.evaluation.corpora import read_corpora
from summarizer.evaluation.metrics import Row, score
from summarizer.evaluation.quoted import quoted_rows
from summarizer.evaluation.refit import refit
from summarizer.evaluation.reports import Report
from summarizer.extracts import units_of
from summarizer.holirank import method as holirank
from summarizer.readers.builtin.reader import BuiltinReader
from summarizer.readers.builtin.statements import reading_of
from summarizer.summary import Device, Request
from summarizer.text.posts import read_posts
from summarizer.training.bugsum.corpora import OPINION_DATA


class Evaluation:
    """`folder` holds SDS/, ADS/ and CDS/. Each model is loaded when a method first needs it."""

    def __init__(
        self, folder: Path, device: Device = "auto", encoder: str | None = None, annotations: Path | None = None
    ) -> None:
        self.corpora = read_corpora(folder, annotations)
        self._opinion_data = folder.resolve().parent / OPINION_DATA
        self._device = device
        self._encoder = encoder

    def rows(self, method: str) -> Iterator[Row]:
        """One row for each data set and budget of a method, a baseline, or `quoted`, `ablations` or `sweeps`."""
        if method == "quoted":
            yield from quoted_rows()
        else:
            for name, system in self._systems(method):
                yield from self.score(name, system)

    def score(self, name: str, system: System) -> Iterator[Row]:
        for counting in COUNTINGS:
            yield from (score(dataset, reports, name, system, counting) for dataset, reports in self.corpora.items())

    def _systems(self, method: str) -> Iterable[tuple[str, System]]:
        match method:
            case "brief":
                return self._briefs()
            case "bugsum":
                return [(method, self._bugsum.system())]
            case "holirank":
                return [(method, by_score(_holirank))]
            case "ablations":
                return list(self._bugsum.ablations(self._opinion_data))
            case "sweeps":
                return self._bugsum.sweeps()
            case _:
                return [(method, BASELINES[method])]

    @cached_property
    def _bugsum(self) -> Variants:
        return Variants(restore(SHIPPED, resolve(self._device)))

    def _briefs(self) -> Iterator[tuple[str, System]]:
        with loading("brief"):
            reader = BuiltinReader(self._device, self._encoder)
        reports = [report for reports in self.corpora.values() for report in reports]
        read = zip(reports, reader.predict([report.thread for report in reports]), strict=True)
        predictions = {
            of: (one, scores(reading_of(one, reader.verifier, Request(of.thread)))) for of, one in read if one
        }
        merits = {of: of.pool(one.graph.discussion.posts, merit, absent=-1) for of, (one, merit) in predictions.items()}
        yield "brief", by_score(lambda report: merits.get(report, []))
        yield "brief-refitted", refit(self.corpora, predictions)


def _holirank(report: Report) -> Matrix:
    posts = read_posts(report.thread)
    return report.pool(posts, holirank.scores(units_of(posts), report.thread.markup), absent=-1)
