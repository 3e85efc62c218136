"""Fit the verifier to a judge's verdicts on threads that the network has not seen."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from summarizer.readers.builtin import evidence
from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.builtin.verifier import Verifier, trusting
from summarizer.readers.reading import SECTION_OF_FACT, Floats
from summarizer.summary import SECTIONS
from summarizer.text.passages import Passages
from summarizer.training.targets import Places
from summarizer.training.verdicts import Verdicts

_FEWEST = 20  # Of each verdict. With fewer, the network is taken at its word.
_OWN = 0.35  # How freely a section may depart from the weights that all share.
_STRENGTH = 0.05


class Row(NamedTuple):
    group: int
    """The position of its section, or of its sign."""
    evidence: Sequence[float]
    holds: bool


class Rows(NamedTuple):
    """For each table of the `Verifier`."""

    good: list[Row]
    misleading: list[Row]
    right: list[Row]


def rows_of(judged: Iterable[tuple[Prediction, Verdicts]]) -> Rows:
    rows = Rows([], [], [])
    for prediction, verdicts in judged:
        places, passages = Places(prediction.graph), Passages(prediction.graph.discussion)
        for span, section, disputed, grade in verdicts.lines:
            units = places.units(span)
            if units and (passage := passages.of(range(units[0], units[-1] + 1), widen=False)):
                seen = evidence.of_line(prediction, passage, SECTION_OF_FACT.index(section))
                group = SECTIONS.index("disputed" if disputed else section)
                rows.good.append(Row(group, seen, grade == "good"))
                rows.misleading.append(Row(group, seen, grade == "misleads"))
        for line, reply, sign, right in verdicts.marks:
            for link in prediction.links:
                claim = link.claim
                if (
                    (link.sign > 0) == (sign == "+")
                    and link.source in places.units(reply)
                    and claim in places.units(line)
                ):
                    rows.right.append(Row("+-".index(sign), evidence.of_mark(prediction, link), right))
    return rows


def fit_verifier(training: Rows, calibration: Rows) -> Verifier:
    """`calibration` comes from other projects, and only stretches and shifts the log-odds."""
    verifier, warning = trusting(), SECTIONS.index("disputed")
    standing = [at for at in range(len(SECTIONS)) if at != warning]
    alike = ([standing, [warning]], [standing, [warning]], [[0, 1]])
    for table, rows, others, families in zip(verifier, training, calibration, alike, strict=True):
        for groups in families:
            _fit(table, groups, [row for row in rows if row.group in groups])
            _calibrate(table, groups, [row for row in others if row.group in groups])
    return verifier


def _is_enough(rows: list[Row]) -> bool:
    return _FEWEST <= sum(row.holds for row in rows) <= len(rows) - _FEWEST


def _fit(table: Floats, groups: list[int], rows: list[Row]) -> None:
    if not _is_enough(rows):
        return
    seen = np.array([row.evidence for row in rows], np.float64)
    mean, spread = seen.mean(0), seen.std(0).clip(0.3)
    shared = np.column_stack([(seen - mean) / spread, np.full(len(rows), 5.0)])
    own = [_OWN * shared * [[row.group == group] for row in rows] for group in groups]
    model = LogisticRegression(C=_STRENGTH, fit_intercept=False, max_iter=1000)
    common, *extra = model.fit(np.hstack([shared, *own]), [row.holds for row in rows]).coef_.reshape(
        1 + len(groups), -1
    )
    for group, weights in zip(groups, common + _OWN * np.array(extra), strict=True):
        table[group] = [*(slopes := weights[:-1] / spread), 5 * weights[-1] - slopes @ mean]


def _calibrate(table: Floats, groups: list[int], rows: list[Row]) -> None:
    if _is_enough(rows):
        odds = [[table[row.group] @ [*row.evidence, 1]] for row in rows]
        model = LogisticRegression(C=100).fit(odds, [row.holds for row in rows])
        table[groups] *= model.coef_.item()
        table[groups, -1] += model.intercept_.item()
