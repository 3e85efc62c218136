"""Find quoted words again without having stored them. Only letters and digits count. Pure."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from bot.store.record import digest
from summarizer.summary import CUT

Trace = tuple[int, str]
"""The length and digest of a run of words."""

_WORD = re.compile(r"[^\W_]+")


def of(text: str) -> tuple[Trace, ...]:
    """One for each row, and for each piece between cut marks."""
    runs = ("".join(_WORD.findall(each)) for each in text.replace(CUT, "\n").split("\n"))
    return tuple(dict.fromkeys((len(run), digest(run)) for run in runs if run))


def found_in(text: str, traces: Iterable[Trace]) -> tuple[Trace, ...]:
    return tuple(each for each in traces if any(spans(text, each)))


def spans(text: str, trace: Trace) -> Iterator[tuple[int, int]]:
    """Where the run starts and ends, each time that the text holds it."""
    (length, wanted), words = trace, list(_WORD.finditer(text))
    said, offsets = "".join(each[0] for each in words), [0, *accumulate(len(each[0]) for each in words)]
    places = [at for word in words for at in range(*word.span())]
    for offset, word in zip(offsets, words, strict=False):
        if offset + length <= len(said) and digest(said[offset : offset + length]) == wanted:
            yield word.start(), places[offset + length - 1] + 1
