"""A small learned model that finds the unfenced code and output which patterns miss.

It scores each line by its words and shapes, and then again beside its neighbours.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from summarizer.text.parsing.machine_text import is_listed, small_words

SHIPPED = Path(__file__).parents[2] / "weights" / "pastes.json"

Features = Mapping[str, float]

_TOKEN = re.compile(r"https?://\S+|`[^`]+`|[^\W\d_]+|\d+|\s{2,}|\S")
# The model knows only English words. And Markdown that is shown as code is debris.
_LEFT_ALONE = re.compile(r"[^\W\x00-\x7f]|`[^`']+`|\]\(|\\[_*#[]|^\d{1,2}[.)] |^\S* *https?://\S+$|^\*\*\w")
_READ = 110
_SURE, _PASTED, _ADJOINING = 5.0, 0.7, -0.7  # Log-odds.
_SENTENCE = 4  # So many small words make prose, whatever else the line holds.


class Row(NamedTuple):
    """A line outside fences and quotes."""

    text: str
    indent: int
    by_pattern: bool
    """Whether the patterns take it for pasted."""
    after_gap: bool


class PasteModel(BaseModel):
    """Two logistic models."""

    alone: dict[str, float] = {}
    together: dict[str, float] = {}

    def scores(self, rows: Sequence[Row]) -> list[float]:
        """For each line alone, the log-odds that it is pasted."""
        return [
            _dot(self.alone, of_line(row)) if is_doubtful(row) else _SURE if row.by_pattern else -_SURE for row in rows
        ]

    def odds(self, rows: Sequence[Row]) -> list[float]:
        """The same, beside its neighbours."""
        scores = self.scores(rows)
        return [
            _dot(self.together, in_context(rows, scores, at)) if is_doubtful(row) else scores[at]
            for at, row in enumerate(rows)
        ]

    def pasted(self, rows: Sequence[Row]) -> list[bool]:
        """A snippet torn in two does more harm than one that takes in a line, so its neighbours need lower odds."""
        if not self.together:
            return [row.by_pattern for row in rows]
        odds = self.odds(rows)
        found = [each > _PASTED for each in odds]
        joints = [at for at, row in enumerate(rows) if at and not row.after_gap]
        for at, other in [*((at, at - 1) for at in joints), *((at - 1, at) for at in reversed(joints))]:
            introduced = 0 < at < other and rows[at - 1].text.endswith(":") and not small_words(rows[at].text[:_READ])
            likely = odds[at] > _ADJOINING or (introduced and is_doubtful(rows[at]))
            found[at] |= found[other] and likely and not rows[at].text.endswith(":")
        return found


@cache
def shipped() -> PasteModel:
    return PasteModel.model_validate_json(SHIPPED.read_bytes())


def _dot(weights: Features, features: Features) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def is_doubtful(row: Row) -> bool:
    text = row.text[: 2 * _READ]
    return not row.by_pattern and small_words(text) < _SENTENCE and not _LEFT_ALONE.search(text) and not is_listed(text)


def of_line(row: Row) -> Features:
    tokens = _TOKEN.findall(row.text[:_READ])
    shapes = [_shape(token) for token in tokens]
    names = [
        *("always", f"indent {min(row.indent, 5)}", f"small {small_words(row.text[:_READ])}"),
        *(f"size {len(tokens).bit_length()}", f"all {''.join(shapes[:6])}", f"ends {row.text[-1]}"),
        *(f"opens {tokens[0][:12]}", f"opens {shapes[0]}|{shapes[1:2]}"),
        *(f"word {token.lower()}" for token in tokens if token.isalpha()),
        *(f"pair {one}{other}" for one, other in pairwise(["^", *shapes, "$"])),
    ]
    return dict.fromkeys(names, 1.0)


def _shape(token: str) -> str:
    if token.isalpha():
        return "a" if token.islower() else "C" if token.istitle() else "U" if token.isupper() else "M"
    if token.isspace():
        return " "
    return "0" if token.isdigit() else token if len(token) == 1 else "S" if token[0] == "`" else "L"


def in_context(rows: Sequence[Row], scores: Sequence[float], at: int) -> Features:
    """`scores` are the log-odds of each line alone."""
    features = {"always": 1.0, "own": scores[at]}
    for side, step in (("above", -1), ("below", 1)):
        near = list(_neighbours(rows, at, step))
        for distance, (other, apart) in enumerate(near[:2]):
            features[f"{side} {distance} {apart}"] = 1.0
            features[f"{side} {distance} {apart} score"] = _held(scores[other])
        if joined := [_held(scores[other]) for other, apart in near if not apart]:
            features[f"{side} most"], features[f"{side} mean"] = max(joined), sum(joined) / len(joined)
        for other, apart in near[:1]:
            features[f"{side} {apart} colon"] = rows[other].text.endswith(":")
            features[f"{side} {apart} long"] = len(rows[other].text) > 55 and scores[other] < 0
            features[f"{side} {apart} in line"] = rows[other].indent == rows[at].indent > 0 and scores[other] > 0
    above, below = (rows[at + step] if 0 <= at + step < len(rows) else None for step in (-1, 1))
    if above and scores[at - 1] < 0:
        level = not rows[at].after_gap and above.indent == rows[at].indent
        features["wrapped"] = level and len(above.text) > 55 and above.text[-1].isalpha()
        features["indented prose"] = level and above.indent > 0
        features["introduced"] = above.text.endswith(":") and bool(below and not below.after_gap and scores[at + 1] > 0)
    return features


def _held(odds: float) -> float:
    return max(-_SURE, min(_SURE, odds))


def _neighbours(rows: Sequence[Row], at: int, step: int) -> Iterator[tuple[int, bool]]:
    """The nearest on one side, each with whether a gap lies between."""
    apart = False
    for other in range(at + step, max(-1, min(len(rows), at + 6 * step)), step):
        apart = apart or rows[other + (step < 0)].after_gap
        yield other, apart
