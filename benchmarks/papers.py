"""Measure the figures of docs/papers.md and benchmarks/papers.md, and write them into those pages and their plots.

python -m benchmarks.papers DATA [PART...]
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from functools import cached_property, partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import torch
from matplotlib.figure import Figure
from rich.progress import Progress
from sklearn.model_selection import GroupKFold, KFold

from benchmarks.opinions import designs, keyed_opinions
from benchmarks.output import save_svg, table
from summarizer.bugsum.classifier import pad
from summarizer.bugsum.measures import evaluations
from summarizer.bugsum.method import BugSum
from summarizer.bugsum.parameters import Parameters
from summarizer.bugsum.search import Budget
from summarizer.bugsum.text import Stems
from summarizer.bugsum.weights import SHIPPED, restore
from summarizer.errors import BugbriefError
from summarizer.evaluation.ablations import BEAMS, THRESHOLDS, Variants
from summarizer.evaluation.baselines import BASELINES
from summarizer.evaluation.budgets import COUNTINGS
from summarizer.evaluation.metrics import Row, score
from summarizer.evaluation.reports import Report
from summarizer.evaluation.run import Evaluation
from summarizer.evaluation.table import cell
from summarizer.evaluation.validation import read_validation
from summarizer.summary import Request
from summarizer.thread import Thread
from summarizer.training.bugsum import corpora, sentences
from summarizer.training.bugsum.autoencoder import fit_encoder
from summarizer.training.bugsum.classifiers import fit_classifier, fit_plain_forest
from summarizer.training.bugsum.pipeline import Sizes
from summarizer.training.keys import read_records

DOCS = Path(__file__).parents[1] / "docs"
PAGES = (DOCS / "papers.md", Path(__file__).with_suffix(".md"))
DATASETS = ("SDS", "ADS", "CDS")
PARTS = ("results", "details", "ablations", "opinions", "sweeps", "sizes", "classifiers", "marks", "speed")
QUIET = Progress(disable=True)


def grouped(rows: Iterable[Row]) -> dict[str, dict[tuple[str, str], Row]]:
    methods: dict[str, dict[tuple[str, str], Row]] = {}
    for row in rows:
        methods.setdefault(row.method, {})[row.dataset, row.budget] = row
    return methods


def f_table(rows: Iterable[Row]) -> str:
    """F on each corpus and the controversial sentences chosen, under each budget."""
    columns = [(name, budget) for budget in COUNTINGS for name in (*DATASETS, "Controversial")]

    def figure(found: dict[tuple[str, str], Row], name: str, budget: str) -> str:
        row = found.get((name if name in DATASETS else "CDS", budget))
        return cell((row.f if name in DATASETS else row.controversial) if row else None)

    lines = ([method, *(figure(found, *column) for column in columns)] for method, found in grouped(rows).items())
    return table(["", *(f"{name}, {budget}" for name, budget in columns)], lines)


class Figures:
    """Each of `PARTS` is a method that gives the text between that part's markers in one of `PAGES`."""

    def __init__(self, data: Path) -> None:
        self.data = data
        self.evaluation = Evaluation(data / "corpora" / "bugsum" / "Dataset", "cpu")
        self.parts = restore(SHIPPED, torch.device("cpu"))

    @cached_property
    def reports(self) -> list[list[Stems]]:
        return list(sentences.read_reports(self.data))

    def rows(self, *methods: str) -> list[Row]:
        return [row for method in methods for row in self.evaluation.rows(method)]

    def results(self) -> str:
        rows = self.rows("brief", "bugsum", "holirank", *BASELINES, "quoted")
        methods = grouped(rows)
        measured = [method for method in methods if not method.startswith("quoted")][::-1]
        figure = Figure(figsize=(9, 3.8), layout="constrained")
        for axes, name in zip(figure.subplots(1, 3, sharex=True, sharey=True), DATASETS, strict=True):
            for shift, budget in zip((0.2, -0.2), COUNTINGS, strict=True):
                scores = [methods[method][name, budget].f for method in measured]
                axes.barh(np.arange(len(measured)) + shift, scores, 0.4, label=f"25% of {budget}")
            axes.axvline(methods["quoted:BugSum"][name, "words"].f, color="k", ls=":", label="BugSum, quoted")
            axes.set(title=name, xlabel="F", yticks=range(len(measured)), yticklabels=measured)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
        save_svg(figure, DOCS / "papers-results.svg")
        return f_table(rows)

    def details(self) -> str:
        rows = self.rows("brief", "bugsum", "quoted")
        header = ("", "Corpus", "Budget", "F", "Precision", "Recall", "Pyramid", "ROUGE-1", "ROUGE-2")
        shown = ("brief", "brief-refitted", "bugsum", "quoted:BugSum")
        details = ([r.method, r.dataset, r.budget, *map(cell, astuple(r)[3:-1])] for r in rows if r.method in shown)
        return table(header, details)

    def ablations(self) -> str:
        return f_table(self.rows("bugsum", "ablations"))

    def opinions(self) -> str:
        variants, keys = Variants(self.parts), read_validation(self.data)

        def from_the_key(report: Report, budget: Budget) -> list[int]:
            return variants.system(change=partial(keyed_opinions, keys[report]))(report, budget)

        systems = {"Shipped": variants.system()}
        for name, change in designs(self.data, self.parts, self.reports):
            systems[name] = variants.system(change=change)
        systems["The key's own signs"] = from_the_key
        lines = []
        for name, system in systems.items():
            rows = (score("", list(keys), name, system, counting) for counting in COUNTINGS)
            lines.append([name, *(cell(figure) for row in rows for figure in (row.f, row.controversial))])
        return table(["", *(f"{name}, {budget}" for budget in COUNTINGS for name in ("F", "Refuted"))], lines)

    def sweeps(self) -> str:
        rows = [row for row in self.rows("sweeps") if row.budget == "sentences"]
        figure, spans = Figure(figsize=(9, 3.2), layout="constrained"), []
        sweeps = {"threshold": THRESHOLDS, "beam": BEAMS}
        for axes, (swept, values) in zip(figure.subplots(1, 2, sharey=True), sweeps.items(), strict=True):
            curves = [[row.f for row in rows if swept in row.method and row.dataset == name] for name in DATASETS]
            axes.plot(values, np.transpose(curves), "o-", label=DATASETS)
            axes.set(xlabel=swept, ylabel="F at 25% of sentences")
            axes.legend()
            spans.append([f"{swept}, {values[0]} to {values[-1]}", *(f"{min(c):.3f} to {max(c):.3f}" for c in curves)])
        save_svg(figure, DOCS / "papers-sweeps.svg")
        return table(["F at 25% of sentences", *DATASETS], spans)

    def sizes(self) -> str:
        few, lines = sentences.sample(self.reports, self.parts.lexicon, 20_000, seed=0), []
        for dimensions in (100, 400, 1200):
            started = perf_counter()
            encoder, loss = fit_encoder(
                few, self.parts.encoder.words.weight, dimensions, epochs=1, seed=0, progress=QUIET
            )
            cost = [f"{dimensions:,}", f"{perf_counter() - started:.0f} s", cell(loss)]
            rows = self.evaluation.score("", Variants(replace(self.parts, encoder=encoder)).system())
            lines.append([*cost, *(cell(row.f) for row in islice(rows, len(DATASETS)))])
        return table(["Dimensions", "Training", "MSE", *DATASETS], lines)

    def classifiers(self) -> str:
        opinions = corpora.read_opinions(self.data / "corpora" / "bugsum" / corpora.OPINION_DATA)
        distinct, types = corpora.without_repeats(opinions), corpora.read_types(self.data / "corpora" / corpora.ARYA)
        ordinary = corpora.ordinary(self.reports, Sizes().ordinary, seed=0)
        quoted = "0.912"
        lines = [
            ["Opinion, repeats left in", *self._accuracies(opinions), quoted],
            ["Opinion, without repeats", *self._accuracies(distinct), quoted],
            [
                "Opinion, without repeats, with ordinary sentences (shipped)",
                *self._accuracies(distinct, ordinary),
                quoted,
            ],
            ["Type, split by sentence", *self._accuracies(types), "0.77"],
            ["Type, split by thread", *self._accuracies(types, by_thread=True), "0.77"],
        ]
        return table(["Accuracy", "DPCNN and forest", "DPCNN", "Forest", "Largest class", "The paper"], lines)

    def _accuracies(
        self, examples: list[corpora.Example], more: Sequence[corpora.Example] = (), by_thread: bool = False
    ) -> list[str]:
        labels, lexicon = np.array([example.label for example in examples]), self.parts.lexicon
        guesses = np.full((4, len(examples)), np.bincount(labels).argmax())
        threads = [example.source for example in examples] if by_thread else None
        folds = GroupKFold(5) if by_thread else KFold(5, shuffle=True, random_state=0)
        for known, held_out in folds.split(labels, groups=threads):
            learned, stems = [*(examples[at] for at in known), *more], [examples[at].stems for at in held_out]
            model = fit_classifier(learned, lexicon, self.parts.encoder.words.weight, seed=0, progress=QUIET)
            rows = pad([lexicon.rows(sentence) for sentence in stems])
            guesses[0, held_out], guesses[1, held_out] = model(rows).argmax(1), model.network(rows).argmax(1)
            guesses[2, held_out] = fit_plain_forest(learned, seed=0).predict(stems)
        return [cell(float(share)) for share in (guesses == labels).mean(1)]

    def marks(self) -> str:
        variants, counts = Variants(self.parts), Counter[tuple[str, str, bool]]()
        for report, key in read_validation(self.data).items():
            measures, numbers = variants.measures(report), [p.comment.number for p in report.posts for _ in p.units]
            for replies, clear in (("Explicit replies", 2), ("All replies", Parameters().clear_opinion)):
                sure = [
                    one for one in evaluations(measures, Parameters(clear_opinion=clear)) if abs(one.opinion) > 0.99
                ]
                links = {(numbers[one.judge], numbers[one.judged], "+" if one.opinion > 0 else "-") for one in sure}
                counts.update((replies, link[2], link in key.links) for link in links)

        def right(replies: str, sign: str) -> str:
            total = counts[replies, sign, True] + counts[replies, sign, False]
            return f"{counts[replies, sign, True] / total:.0%} of {total:,}"

        lines = ([replies, right(replies, "+"), right(replies, "-")] for replies in ("Explicit replies", "All replies"))
        return table(["", "✓ that the key has too", "✗ that the key has too"], lines)

    def speed(self) -> str:
        model, threads = BugSum("cpu"), list(read_records(self.data / "threads" / "keyed.jsonl", Thread))

        def seconds(thread: Thread, percent: float | None = None) -> float:
            started = perf_counter()
            model.summarize([Request(thread, percent=percent)])
            return perf_counter() - started

        comments = islice(cycle(comment for thread in threads for comment in thread.comments), 1000)
        renumbered = tuple(comment.model_copy(update={"number": at}) for at, comment in enumerate(comments))
        long = threads[0].model_copy(update={"comments": renumbered})
        times = (median(map(seconds, threads)), seconds(long), seconds(long, 25))
        header = ["Median keyed thread", "1,000 comments", "1,000 comments, `--percent 25`"]
        return table(header, [[f"{time:.2f} s" for time in times]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the data folder, with corpora/ and threads/ in it")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)}; by default, all")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    try:
        figures = Figures(arguments.data)
        for part in arguments.parts or PARTS:
            marked = f"<!-- {part} -->\n{getattr(figures, part)()}\n<!-- /{part} -->"
            print(marked, flush=True)
            [page] = (page for page in PAGES if f"<!-- {part} -->" in page.read_text("utf-8"))
            before, after = re.split(rf"<!-- {part} -->.*<!-- /{part} -->", page.read_text("utf-8"), flags=re.S)
            page.write_text(before + marked + after, "utf-8")
    except BugbriefError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
