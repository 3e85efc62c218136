"""Summarizers that learn nothing. The last three skip quotes and headers, as the paper's noise reducer has them do."""

import random
from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from summarizer.bugsum.text import Stems, content, stem
from summarizer.evaluation.budgets import System, by_score
from summarizer.evaluation.reports import Report
from summarizer.extracts import units_of
from summarizer.lexrank import THRESHOLD, lexrank

Matrix = NDArray[np.float64]

_RELEVANCE = 0.7  # MMR's λ, as Carbonell and Goldstein advise for a focused summary.


def bag_of_words(sentences: list[Stems]) -> Matrix:
    """How often each sentence has each word that is no stop word."""
    counts = [Counter(content(stems)) for stems in sentences]
    columns = {word: at for at, word in enumerate(dict.fromkeys(word for count in counts for word in count))}
    matrix = np.zeros((len(counts), len(columns) + 1))
    for row, count in zip(matrix, counts, strict=True):
        row[[columns[word] for word in count]] = list(count.values())
    return matrix


def tf_idf(report: Report) -> Matrix:
    """One row for each unit of the report's posts, with rarity taken within the report."""
    counts = bag_of_words(stem(unit.text for unit in units_of(report.posts)))
    weighted: Matrix = counts * np.log((1 + len(counts)) / np.count_nonzero(counts, axis=0).clip(min=1))
    return weighted


def centroid(vectors: Matrix) -> Matrix:
    """Radev et al.: the sum, over a sentence's words, of their weights in the report's centroid."""
    scores: Matrix = (vectors > 0) @ vectors.mean(0)
    return scores


def mmr(vectors: Matrix) -> Matrix:
    """Carbonell and Goldstein: take in turn what is most like the report and least like what is already taken."""
    unit = normalize(vectors)
    relevance = unit @ normalize(vectors.sum(0, keepdims=True))[0]
    scores, redundancy = np.zeros(len(unit)), np.zeros(len(unit))
    for place in range(len(unit), 0, -1):
        best = np.where(scores > 0, -np.inf, _RELEVANCE * relevance - (1 - _RELEVANCE) * redundancy).argmax()
        scores[best], redundancy = place, np.maximum(redundancy, unit @ unit[best])
    return scores


def plain_lexrank(vectors: Matrix) -> Matrix:
    """Erkan and Radev, on the cosines of tf-idf vectors."""
    unit = normalize(vectors)
    return lexrank((unit @ unit.T > THRESHOLD) & ~np.eye(len(unit), dtype=bool))


def _on_words(rank: Callable[[Matrix], Matrix]) -> System:
    def scores(report: Report) -> Matrix:
        vectors = tf_idf(report)
        return report.pool(report.posts, rank(vectors) if len(vectors) else [], absent=-1)

    return by_score(scores)


def _shuffled(report: Report) -> list[int]:
    return random.Random(report.thread.id).sample(range(len(report.sentences)), len(report.sentences))


BASELINES: dict[str, System] = {
    "lead": by_score(lambda report: -np.arange(len(report.sentences))),
    "longest": by_score(lambda report: [sentence.words for sentence in report.sentences]),
    "random": by_score(_shuffled),
    "centroid": _on_words(centroid),
    "mmr": _on_words(mmr),
    "lexrank": _on_words(plain_lexrank),
}
