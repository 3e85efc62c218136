"""`brief-refitted`: the final ranking of `brief`, fitted to the gold summaries by cross-validation over reports."""

from collections.abc import Callable, Mapping
from math import inf

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import scale

from summarizer.bugsum.search import Budget
from summarizer.bugsum.text import stem
from summarizer.errors import InputError
from summarizer.evaluation.baselines import Matrix
from summarizer.evaluation.budgets import System, fill
from summarizer.evaluation.corpora import Corpora
from summarizer.evaluation.features import features
from summarizer.evaluation.reports import Report
from summarizer.extracts import ranked
from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.reading import Floats

FOLDS = 10
_WORTH = 0.25  # A sentence raises the expected F if its chance is above half of F, and F is near 0.5.

Rows = NDArray[np.intp]


def folds_of(bugs: list[str]) -> list[tuple[Rows, Rows]]:
    """Rows to learn from and rows to predict. A bug that is in two corpora is on one side with both its copies."""
    if len(set(bugs)) < 2:
        raise InputError("brief-refitted is cross-validated, so it needs at least two bug reports.")
    return list(GroupKFold(min(FOLDS, len(set(bugs))), shuffle=True, random_state=0).split(bugs, groups=bugs))


def refit(corpora: Corpora, predictions: Mapping[Report, tuple[Prediction, Floats]]) -> System:
    """Rank by the chance of being gold less that of being controversial, each from models that never saw the bug."""
    rows = [(report, sentence) for report in predictions for sentence in report.sentences]
    folds = folds_of([report.thread.id for report, _ in rows])
    # The corpora differ in how much of a report is gold.
    corpus = np.array([[report in reports for reports in corpora.values()] for report, _ in rows])
    table = np.column_stack([np.vstack([features(of, *read) for of, read in predictions.items()]), corpus])
    worded = _with_words(table, [sentence.text for _, sentence in rows])
    gold = np.array([sentence.id in report.gold if report.gold else np.nan for report, sentence in rows], float)
    wrong = np.array([np.nan if of.controversial is None else one.id in of.controversial for of, one in rows], float)
    chances = [
        _out_of_fold(_boosted, table, gold, folds),
        _out_of_fold(_randomised, table, gold, folds),
        _out_of_fold(_linear, worded, gold, folds),
    ]
    merit = np.mean(chances, axis=0) - _out_of_fold(_linear, worded, wrong, folds)
    ends = np.cumsum([len(report.sentences) for report in predictions])
    merits = dict(zip(predictions, np.split(merit, ends[:-1]), strict=True))
    return lambda report, budget: _choose(report, merits[report], budget) if report in merits else []


def _boosted() -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        learning_rate=0.05, max_iter=150, max_depth=5, min_samples_leaf=30, max_features=0.3, random_state=0
    )


def _randomised() -> ExtraTreesClassifier:
    return ExtraTreesClassifier(min_samples_leaf=5, max_features=0.15, random_state=0)


def _linear() -> LogisticRegression:
    return LogisticRegression(max_iter=300)


def _with_words(table: Matrix, texts: list[str]) -> sparse.csr_array:
    words = HashingVectorizer(n_features=2**15, token_pattern=r"\S+", ngram_range=(1, 2))
    # The table is scaled down, which holds its few dense columns to smaller weights than the many sparse ones.
    return sparse.hstack([scale(np.log1p(table.clip(min=0))) / 10, words.transform(map(" ".join, stem(texts)))], "csr")


def _out_of_fold(
    model: Callable[[], LogisticRegression], table: Matrix, labels: Matrix, folds: list[tuple[Rows, Rows]]
) -> Matrix:
    """Each row's chance of the label 1. Rows labelled NaN are predicted, but not learned from."""
    chances = np.zeros(len(labels))
    for known, held_out in folds:
        known = known[~np.isnan(labels[known])]
        if len(set(labels[known])) == 2:
            chances[held_out] = model().fit(table[known], labels[known]).predict_proba(table[held_out])[:, 1]
    return chances


def _choose(report: Report, merit: Matrix, budget: Budget) -> list[int]:
    if budget.words == inf:
        return fill(report, ranked(merit), budget)
    return knapsack(merit - _WORTH, [sentence.words for sentence in report.sentences], int(budget.words))


def knapsack(values: Matrix, sizes: list[int], room: int) -> list[int]:
    """The items whose values add up to the most within `room`."""
    best, taken = np.zeros(room + 1), np.zeros((len(sizes), room + 1), bool)
    for item, size in enumerate(sizes):
        if 0 < size <= room:
            with_item = best[:-size] + values[item]
            taken[item, size:] = with_item > best[size:]
            best[size:] = np.maximum(best[size:], with_item)
    chosen = []
    for item in reversed(range(len(sizes))):
        if taken[item, room]:
            chosen.append(item)
            room -= sizes[item]
    return chosen[::-1]
