"""The measures of BugSum's section 4.1.3. Each is worked for a report, and then averaged over reports."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from Stemmer import Stemmer

from summarizer.evaluation.budgets import Counting, System, budget_of
from summarizer.evaluation.reports import Annotation, Report


@dataclass(frozen=True)
class Row:
    """A figure is None where the data set cannot give it."""

    dataset: str
    method: str
    budget: Counting
    f: float
    precision: float
    recall: float
    pyramid: float | None
    rouge1: float | None
    rouge2: float | None
    controversial: int | None


def accuracy(chosen: set[str], gold: frozenset[str]) -> tuple[float, float, float]:
    """F, precision and recall (formulas 7 to 9)."""
    hits = len(chosen & gold)
    return 2 * hits / (len(chosen) + len(gold)), hits / max(1, len(chosen)), hits / len(gold)


def pyramid(chosen: Collection[str], annotations: Sequence[Annotation]) -> float:
    """The annotators' votes for the chosen sentences, over the most that so many sentences can have (formula 10)."""
    votes = Counter(name for annotation in annotations for name in annotation.listed)
    return sum(votes[name] for name in chosen) / max(1, sum(count for _, count in votes.most_common(len(chosen))))


def rouge(summary: str, annotations: Sequence[Annotation], n: int) -> float:
    """The share of an abstract's stemmed n-grams that the summary holds (formula 11), averaged over annotators."""
    ours, abstracts = _grams(summary, n), (_grams(annotation.abstract, n) for annotation in annotations)
    return fmean((theirs & ours).total() / max(1, theirs.total()) for theirs in abstracts)


def _grams(text: str, n: int) -> Counter[tuple[str, ...]]:
    words = Stemmer("porter").stemWords(re.findall(r"[a-z0-9]+", text.lower()))
    return Counter(zip(*(words[start:] for start in range(n)), strict=False))


def score(dataset: str, reports: Sequence[Report], method: str, system: System, counting: Counting) -> Row:
    """Run a system over a corpus. Each figure covers the reports that have the labels for it."""
    picks = {report: [report.sentences[at] for at in system(report, budget_of(report, counting))] for report in reports}
    ids = {report: {sentence.id for sentence in picked} for report, picked in picks.items()}
    texts = {report: " ".join(sentence.text for sentence in picked) for report, picked in picks.items()}
    accuracies = (accuracy(ids[report], report.gold) for report in reports if report.gold)
    f, precision, recall = (round(fmean(column), 3) for column in zip(*accuracies, strict=True))
    annotated = [report for report in reports if report.annotations]
    votes = _mean(pyramid(ids[report], report.annotations) for report in annotated)
    rouge1, rouge2 = (_mean(rouge(texts[report], report.annotations, n) for report in annotated) for n in (1, 2))
    disputed = [len(ids[report] & report.controversial) for report in reports if report.controversial is not None]
    return Row(
        dataset, method, counting, f, precision, recall, votes, rouge1, rouge2, sum(disputed) if disputed else None
    )


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return round(fmean(found), 3) if found else None
