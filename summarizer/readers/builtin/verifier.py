"""The verifier: from the network's scores to the chances of a judge's verdict on a whole line or mark."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from summarizer.readers.builtin.evidence import LineEvidence, MarkEvidence
from summarizer.readers.reading import Floats
from summarizer.summary import SECTIONS, Section


class Verifier(NamedTuple):
    """Logistic models, each with its intercept last."""

    good: Floats  # [SECTIONS, LineEvidence + 1]
    misleading: Floats  # [SECTIONS, LineEvidence + 1]
    right: Floats  # [signs, MarkEvidence + 1]

    def line(self, evidence: LineEvidence, section: Section) -> tuple[float, float]:
        """The chances that it is good there, and that it misleads."""
        at = SECTIONS.index(section)
        return chance(self.good[at], evidence), chance(self.misleading[at], evidence)

    def mark(self, evidence: MarkEvidence, sign: int) -> float:
        return chance(self.right[int(sign < 0)], evidence)


def trusting() -> Verifier:
    """The one to start from, which takes the network at its word."""
    good, misleading = np.zeros((2, len(SECTIONS), len(LineEvidence._fields) + 1), np.float32)
    right = np.zeros((2, len(MarkEvidence._fields) + 1), np.float32)
    for at, section in enumerate(SECTIONS):
        good[at, LineEvidence._fields.index("refuted" if section == "disputed" else "mean_good")] = 1
        misleading[at, LineEvidence._fields.index("mean_good" if section == "disputed" else "mean_wrong")] = 1
    right[:, MarkEvidence._fields.index("both")] = 1
    return Verifier(good, misleading, right)


def chance(weights: Floats, evidence: Sequence[float]) -> float:
    return float(1 / (1 + np.exp(-(weights[:-1] @ np.array(evidence, np.float32) + weights[-1]))))
