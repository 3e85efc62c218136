"""The stems that the networks know, and how rare each is among bug reports."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import hypot, log
from typing import Self
from zlib import crc32

from summarizer.bugsum.text import Stems

LENGTH = 32
"""How many words of a sentence the networks read (section 4.5.2)."""
PAD = 0

_SHARED_ROWS = 512  # Unknown words are hashed into these, so that two of them seldom look alike.


class Lexicon:
    """`spread` counts, for each stem, how many of `reports` reports use it."""

    def __init__(self, spread: dict[str, int], reports: int) -> None:
        self.spread = spread
        self.reports = reports
        self._rows = {word: row for row, word in enumerate(spread, 1 + _SHARED_ROWS)}

    @classmethod
    def count(cls, reports: Sequence[Iterable[Stems]], size: int) -> Self:
        """The `size` stems that the most reports use."""
        spread = Counter(word for report in reports for word in {word for stems in report for word in stems})
        return cls(dict(sorted(spread.items(), key=lambda entry: (-entry[1], entry[0]))[:size]), len(reports))

    def __len__(self) -> int:
        return 1 + _SHARED_ROWS + len(self._rows)

    def rows(self, stems: Stems) -> list[int]:
        """Where the first `LENGTH` stems stand in a table of word vectors."""
        return [self._rows.get(word) or 1 + crc32(word.encode()) % _SHARED_ROWS for word in stems[:LENGTH]]

    def tf_idf(self, sentences: Iterable[Stems]) -> dict[str, float]:
        """Each word's count in a report times log(reports / reports that use it), scaled to a vector of length 1."""
        counts = Counter(word for stems in sentences for word in stems)
        weights = {word: count * log(self.reports / self.spread.get(word, 1)) for word, count in counts.items()}
        length = hypot(*weights.values()) or 1
        return {word: weight / length for word, weight in weights.items()}
