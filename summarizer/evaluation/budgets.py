"""The two readings of BugSum's 25%: its paper counts words, and its authors' code counts sentences."""

from collections.abc import Callable, Iterable
from typing import Literal, get_args

from numpy.typing import ArrayLike

from summarizer.bugsum.search import Budget
from summarizer.evaluation.reports import Report
from summarizer.extracts import ranked, share

Counting = Literal["sentences", "words"]
COUNTINGS: tuple[Counting, ...] = get_args(Counting)
PERCENT = 25

System = Callable[[Report, Budget], list[int]]
"""Chooses sentences by position."""


def budget_of(report: Report, counting: Counting) -> Budget:
    """A quarter of all the report's sentences or words, rounded down."""
    if counting == "sentences":
        return Budget(share(PERCENT, len(report.sentences)))
    return Budget(len(report.sentences), share(PERCENT, sum(sentence.words for sentence in report.sentences)))


def fill(report: Report, ranking: Iterable[int], budget: Budget) -> list[int]:
    """Go down the ranking, and take each sentence that still fits."""
    chosen = []
    for at in ranking:
        if budget.lines > 0 and 0 < report.sentences[at].words <= budget.words:
            chosen.append(at)
            budget = budget.less(1, report.sentences[at].words)
    return sorted(chosen)


def by_score(scores: Callable[[Report], ArrayLike]) -> System:
    """The system that fills the budget with the sentences that score highest."""
    return lambda report, budget: fill(report, ranked(scores(report)), budget)
