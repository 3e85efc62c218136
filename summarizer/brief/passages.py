"""The runs of units that could be a line of the summary, and how likely each is to make sense alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from summarizer.brief.reading import Reading
from summarizer.quoting import Quotation, adjoin, clip, quote
from summarizer.summary import CUT, MAX_ITEM_WORDS

_REACH = 2
_WISH = re.compile(r"\b(?:should\w*|would|could|expect\w*|want|instead|like to|propos\w+|add|allow|provide)\b", re.I)


@dataclass(frozen=True)
class Passage:
    """Neighbouring units of one post, as positions in the graph."""

    post: int
    units: range
    quotation: Quotation
    words: int
    clarity: float


class Passages:
    """Builds each passage of a thread once."""

    def __init__(self, reading: Reading) -> None:
        self._graph = reading.graph
        self._needs: list[list[float]] = reading.needs.tolist()
        self._built: dict[range, Passage | None] = {}
        self._joins = [
            after is not None and adjoin(post.comment.body, unit, after)
            for post in self._graph.posts
            for unit, after in zip_longest(post.units, post.units[1:])
        ]
        """Whether one line can hold each unit and the next."""

    def around(self, unit: int, least_clarity: float) -> Iterator[Passage]:
        """The clear passages that hold a unit: itself with up to two neighbours each way, and its run of steps."""
        spans = [
            range(unit - before, unit + after + 1)
            for before in range(_REACH + 1)
            for after in range(_REACH + 1)
            if before + after <= _REACH + 1
        ]
        for span in [*spans, *self._steps(unit)]:
            if self._is_run(span) and self._clarity(span) >= least_clarity and (passage := self.of(span)):
                yield passage

    def of(self, units: range) -> Passage | None:
        """The passage of these units, or None if they cannot be one line."""
        if units not in self._built:
            self._built[units] = self._build(units)
        return self._built[units]

    def _is_run(self, span: range) -> bool:
        return 0 <= span.start < span.stop <= len(self._joins) and all(self._joins[span.start : span.stop - 1])

    def _steps(self, unit: int) -> Iterator[range]:
        units = self._graph.units
        start = unit + (units[unit].step is None)
        if start == len(units) or units[start].step is None:
            return
        while start and self._joins[start - 1] and units[start - 1].step is not None:
            start -= 1
        stop = start + 1
        while self._joins[stop - 1] and (units[stop].step is not None or units[stop].kind != "text"):
            stop += 1
        yield from (range(first, end) for first in (start - 1, start) for end in range(unit + 1, stop + 1))

    def _build(self, span: range) -> Passage | None:
        graph = self._graph
        if not self._is_run(span):
            return None
        units, post = graph.units[span.start : span.stop], graph.post_of[span.start]
        if len(units) > 1 and sum(len(unit.text[:2000].split()) for unit in units) > MAX_ITEM_WORDS:
            return None
        quotation = quote(graph.posts[post].comment.body, units)
        if quotation and self._breaks_off(span) and not quotation.text.endswith(CUT):
            text = quotation.text + (" " if units[-1].kind == "text" else "\n") + CUT
            quotation = quotation._replace(text=text) if text == clip(text, MAX_ITEM_WORDS) else None
        return quotation and Passage(post, span, quotation, len(quotation.text.split()), self._clarity(span))

    def _breaks_off(self, span: range) -> bool:
        """Whether the span shows steps or a list, and that goes on. One item of an unnumbered list is whole."""
        units, post_of = self._graph.units, self._graph.post_of
        if span.stop == len(units) or post_of[span.stop] != post_of[span.start] or units[span.stop].step is None:
            return False
        several = units[span.start].block != units[span[-1]].block
        return any(units[at].step or (several and units[at].step == 0) for at in span)

    def _clarity(self, span: range) -> float:
        units = self._graph.units
        first, last = units[span.start], units[span[-1]]
        if last.kind == "text" and last.text.rstrip("*_ ").endswith(":"):
            return 0.0
        _, looks_back, _, leans = self._needs[span.start]
        _, _, looks_on, trails = self._needs[span[-1]]
        clarity = (1 - looks_back - leans) * (1 - looks_on) * (1 - trails / 2 if len(span) > 1 else 1)
        if span.start and first.text[0].islower() and first.kind == "text" and units[span.start - 1].kind != "text":
            clarity *= 0.4  # The rest of a sentence that a snippet interrupts.
        # Without its heading, what ought to happen reads as what does.
        if "expect" in first.heading.lower() and not any(_WISH.search(units[at].text) for at in span):
            clarity *= 0.4
        # Steps make sense from the first one, and to the last.
        if first.step and (first.step > 1 or first.bullet is None):
            clarity *= 0.5
        if self._breaks_off(span):
            clarity *= 0.6
        return clarity * 0.9 ** sum(
            a.block != b.block and b.kind == "text" and b.step is None and not a.text.endswith(":")
            for a, b in pairwise(units[span.start : span.stop])
        )
