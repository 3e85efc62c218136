"""From a ranking of units to a summary within the budget, for methods that score units one by one.

A unit is named by its position in `units_of(posts)`.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, inf

import numpy as np
from numpy.typing import ArrayLike

from summarizer.summary import Item, Request, Section, Summary, max_items
from summarizer.text.discussion import Discussion
from summarizer.text.parsing.units import Unit
from summarizer.text.passages import Passage, Passages
from summarizer.text.posts import Post
from summarizer.thread import Comment

_PATIENCE = 10  # After this many units that are too long, whatever still fits would be there for its shortness alone.


def units_of(posts: Sequence[Post]) -> list[Unit]:
    """Every unit, in thread order."""
    return [unit for post in posts for unit in post.units]


def ranked(scores: ArrayLike) -> list[int]:
    """Positions by falling score. Ties, also those blurred by rounding errors, go to the earlier unit."""
    order: list[int] = np.argsort(-np.asarray(scores, np.float32), kind="stable").tolist()
    return order


def share(percent: float, units: int) -> int:
    """How many of so many units make `percent`: rounded down, but at least one."""
    return max(1, floor(Fraction(str(percent)) * units / 100))


class Extract:
    """The units of one request, and its budget: `max_lines` and `max_words`, which a percentage leaves infinite."""

    def __init__(self, request: Request, posts: list[Post]) -> None:
        self._request, self.posts = request, posts
        self._units = units_of(posts)
        self._comments = [post.comment for post in posts for _ in post.units]
        self._passages = Passages(Discussion(request.thread, posts))
        self._allowed: dict[range, bool] = {}
        self.quoted: dict[tuple[int, str], list[int]] = {}
        """The units behind each line of the last summary, by its comment's number and its text."""
        self.max_lines = share(request.percent, len(self._units)) if request.percent else max_items(request.max_words)
        self.max_words = inf if request.percent else request.max_words

    def words(self, unit: int) -> int | None:
        """What quoting a unit's whole thought costs. None if its comment is dropped, or the trust rules forbid it."""
        passage = self._passage(unit)
        return passage.words if passage else None

    def costs(self, ranking: Sequence[int]) -> list[int | None]:
        """The same for every unit, but that only the best-ranked unit of each thought stands for it."""
        best = set({self._gist(unit): unit for unit in reversed(ranking)}.values())
        return [self.words(unit) if unit in best else None for unit in range(len(self._units))]

    def choose(self, ranking: Sequence[int], wanted: Iterable[int] | None = None) -> list[int]:
        """The units to show, in thread order.

        First comes the best unit of each pinned comment, of the question and of the answers, even where a small
        percentage has no room for them. The rest are the best of `ranking`, or only those `wanted`, with no repeats.
        """
        chosen = self._required(ranking)
        said = {self._gist(unit) for unit in chosen}
        left, misses = self.max_words - sum(self.words(unit) or 0 for unit in chosen), 0
        for unit in ranking if wanted is None else wanted:
            if len(chosen) >= self.max_lines or misses == _PATIENCE:
                break
            if (words := self.words(unit)) is None or self._gist(unit) in said:
                continue
            if words > left:
                misses += 1
            else:
                chosen.append(unit)
                said.add(self._gist(unit))
                left -= words
        return sorted(chosen)

    def summary(
        self, ranking: Sequence[int], wanted: Iterable[int] | None = None, believability: Sequence[float] | None = None
    ) -> Summary:
        """Quote what `choose` picks. A score does not tell a cause from a fix, so no line is called either."""
        chosen = [(unit, passage) for unit in self.choose(ranking, wanted) if (passage := self._passage(unit))]
        items = [
            Item(
                section=self._section(unit),
                **passage.quotation._asdict(),
                comment=self._comments[unit].number,
                believability=1.0 if believability is None else round(believability[unit], 2),
            )
            for unit, passage in chosen
        ]
        self.quoted = {
            (item.comment, item.text): list(passage.units) for item, (_, passage) in zip(items, chosen, strict=True)
        }
        items.sort(key=lambda item: item.section != "problem")
        return Summary(id=self._request.thread.id, items=tuple(items), classified=False)

    def _required(self, ranking: Sequence[int]) -> list[int]:
        pins: dict[int, list[int]] = {number: [] for number in sorted(self._request.pinned)}
        question, answers = list[int](), list[int]()
        for unit in ranking:
            comment = self._comments[unit]
            if comment.number in pins:
                pins[comment.number].append(unit)
            if _asks(comment):
                question.append(unit)
            elif not comment.bot:
                answers.append(unit)
        groups = [group for group in (*pins.values(), question, answers) if any(map(self.words, group))]
        chosen, left = list[int](), self.max_words
        for done, group in enumerate(groups):
            full = len(chosen) >= self.max_lines and not self._request.percent
            if full or not set(chosen).isdisjoint(group):
                continue
            unit = self._best_within(group, left / (len(groups) - done))
            if (words := self.words(unit) or 0) <= left:
                chosen.append(unit)
                left -= words
        return chosen

    def _best_within(self, group: list[int], words: float) -> int:
        """The first unit that keeps to its share of the words, or else the shortest."""
        fitting = (unit for unit in group if 0 < (self.words(unit) or 0) <= words)
        best = next(fitting, None)
        return min(group, key=lambda unit: self.words(unit) or inf) if best is None else best

    def _section(self, unit: int) -> Section:
        return "problem" if _asks(self._comments[unit]) else "status"

    def _passage(self, unit: int) -> Passage | None:
        request, number = self._request, self._comments[unit].number
        passage = None if number in request.dropped else self._passages.of(range(unit, unit + 1), widen=False)
        if passage is None or not passage.has_words:
            return None
        if passage.units not in self._allowed:
            vouched = number in request.pinned
            self._allowed[passage.units] = passage.may_stand(self._section(unit), request.thread, vouched=vouched)
        return passage if self._allowed[passage.units] else None

    def _gist(self, unit: int) -> str:
        passage = self._passage(unit)
        return " ".join(passage.quotation.text.lower().split()) if passage else ""


def _asks(comment: Comment) -> bool:
    """Whether this is the question, or one of the remarks that a Q&A site shows under it."""
    return comment.number == 0 or comment.parent == 0
