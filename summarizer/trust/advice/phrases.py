"""Patterns that cost nothing, not even compiling, until a text holds one of their cue words."""

import re
from collections.abc import Iterator, Set
from functools import cached_property

_BETWEEN_WORDS = bytes(code if chr(code).isalnum() and code < 128 else ord(" ") for code in range(256))


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(words: str) -> str:
    """A pattern for any one of the patterns between the spaces. In each, `_` stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


def words_in(text: str) -> set[str]:
    """The runs of ASCII letters and digits."""
    return set(text.encode("ascii", "replace").translate(_BETWEEN_WORDS).decode().split())


class Phrase:
    """A pattern of whole words, in which `CUE` stands for any of `cues`. Every match has to hold a cue."""

    def __init__(self, cues: str, pattern: str = "CUE") -> None:
        self.cues = listed(cues)
        self._source = pattern.replace("CUE", any_of(cues))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![a-z0-9])(?:{self._source})(?![a-z0-9])")

    def find(self, text: str, words: Set[str]) -> Iterator[re.Match[str]]:
        """Its matches in `text`, whose words are `words`."""
        return iter(()) if self.cues.isdisjoint(words) else self._pattern.finditer(text)

    def is_in(self, text: str, words: Set[str]) -> bool:
        return not self.cues.isdisjoint(words) and bool(self._pattern.search(text))
