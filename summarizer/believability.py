"""How far the later replies let one believe a statement (Liu et al., BugSum, section 3)."""

from collections.abc import Iterable
from typing import NamedTuple

_CEILING = 1e6  # A long chain of agreement doubles at each step, and would overflow.


class Opinion(NamedTuple):
    """What statement `judge` holds of the earlier statement `judged`, from −1 (wrong) to 1 (right)."""

    judge: int
    judged: int
    opinion: float


def believability(size: int, opinions: Iterable[Opinion]) -> list[float]:
    """B(i) = max(0, 1 + Σ B(j) · opinion(j)) for `size` statements in thread order, worked from last to first.

    A statement that nobody judges has 1. A dispute that is itself refuted has 0, and so no longer counts.
    """
    judges: list[list[Opinion]] = [[] for _ in range(size)]
    for given in opinions:
        judges[given.judged].append(given)
    scores = [1.0] * size
    for at in reversed(range(size)):
        scores[at] = min(_CEILING, max(0.0, 1 + sum(scores[given.judge] * given.opinion for given in judges[at])))
    return scores
