"""`bugsum` on a corpus, whole and with each of its parts taken out or replaced."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch
from rich.progress import Progress
from torch import Tensor

from summarizer.bugsum.classifier import opinion_scores, pad
from summarizer.bugsum.measures import Measures, beliefs, measure
from summarizer.bugsum.parameters import Parameters
from summarizer.bugsum.search import Budget
from summarizer.bugsum.selection import select, weigh
from summarizer.bugsum.weights import Parts
from summarizer.evaluation.baselines import bag_of_words
from summarizer.evaluation.budgets import System, by_score
from summarizer.evaluation.reports import Report
from summarizer.training.bugsum.classifiers import fit_classifier, fit_plain_forest
from summarizer.training.bugsum.corpora import Example, read_opinions, without_repeats

THRESHOLDS = tuple(step / 50 for step in range(1, 11))
BEAMS = tuple(range(1, 12))

Change = Callable[[Measures], Measures]

_PAPER = Parameters()


class Variants:
    """Measures each report once, for all the systems that are built on it."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.measures = cache(self._measure)

    def system(self, parameters: Parameters = _PAPER, change: Change = replace) -> System:
        """`bugsum` with these parameters, and with its measures passed through `change`."""

        def choose(report: Report, budget: Budget) -> list[int]:
            measures, owners = change(self.measures(report)), report.owners(report.posts)
            words = [report.sentences[at].words for at in owners]
            return [owners[at] for at in select(measures, beliefs(measures, parameters), words, budget, parameters)]

        return choose

    def ablations(self, opinion_data: Path) -> Iterator[tuple[str, System]]:
        """The control models of the paper's sections 4.3 to 4.5 and 4.7."""
        yield "bugsum-no-believability", self.system(change=_opinions(lambda found: [0.0] * len(found.stems)))
        yield "bugsum-no-opinions", self.system(change=_opinions(lambda found: [1.0] * len(found.stems)))
        yield "bugsum-explicit-replies", self.system(Parameters(clear_opinion=2))
        yield "bugsum-no-enhancement", self.system(Parameters(enhancement=0))
        yield "bugsum-greedy", self.system(Parameters(beam=1))
        yield "bugsum-by-cosine", by_score(self._cosines)
        yield "bugsum-bag-of-words", self.system(change=_with_bag_of_words)
        yield from self._opinion_models(without_repeats(read_opinions(opinion_data)))

    def sweeps(self) -> Iterator[tuple[str, System]]:
        """Section 4.6."""
        yield from ((f"bugsum-threshold-{at:.2f}", self.system(Parameters(topic_threshold=at))) for at in THRESHOLDS)
        yield from ((f"bugsum-beam-{size}", self.system(Parameters(beam=size))) for size in BEAMS)

    def _measure(self, report: Report) -> Measures:
        return measure(report.posts, self._parts, numbered=report.thread.markup == "plain")

    def _cosines(self, report: Report) -> Sequence[float]:
        measures = self.measures(report)
        full_text = weigh(measures.vectors, beliefs(measures, _PAPER)).sum(0, keepdim=True)
        return list(report.pool(report.posts, torch.cosine_similarity(measures.vectors, full_text).cpu(), absent=-1))

    def _opinion_models(self, examples: list[Example]) -> Iterator[tuple[str, System]]:
        """The opinion model and each of its halves, trained afresh on the paper's opinion data alone."""
        lexicon, words = self._parts.lexicon, self._parts.encoder.words.weight
        model = fit_classifier(examples, lexicon, words, seed=0, progress=Progress(disable=True))
        forest = fit_plain_forest(examples, seed=0)

        def by(chances: Callable[[Measures], Tensor]) -> System:
            return self.system(change=_opinions(lambda found: opinion_scores(chances(found))))

        def rows(found: Measures) -> Tensor:
            return pad([lexicon.rows(stems) for stems in found.stems]).to(words.device)

        yield "bugsum-paper-opinions", by(lambda found: model(rows(found)))
        yield "bugsum-dpcnn-alone", by(lambda found: model.network(rows(found)).softmax(1))
        yield "bugsum-forest-alone", by(lambda found: torch.from_numpy(forest.predict_proba(found.stems)))


def _opinions(scores: Callable[[Measures], list[float]]) -> Change:
    return lambda measures: replace(measures, opinions=scores(measures)) if measures.stems else measures


def _with_bag_of_words(measures: Measures) -> Measures:
    return replace(measures, vectors=measures.vectors.new_tensor(bag_of_words(measures.stems)))
