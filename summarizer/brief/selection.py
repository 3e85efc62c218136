"""Choose the lines: the most believable, salient and unredundant passages within the budget."""

from dataclasses import dataclass

import numpy as np

from summarizer.brief.network import CLAIMS, FACTS
from summarizer.brief.passages import Passage, Passages
from summarizer.brief.reading import Floats, Reading
from summarizer.brief.tuning import Tuning
from summarizer.brief.verdicts import Jury, Verdict, Witness
from summarizer.summary import DEFAULT_WORDS, SECTIONS, Item, Reply, Request, Section, Summary, max_items

_SECTION_OF: tuple[Section, ...] = ("problem", "reproduction", "cause", "solution", "status")
_SOLUTION = FACTS.index("solution")
_WORDS_PER_SEED = 9
_WORDS_PER_WARNING = 125


@dataclass(frozen=True)
class Line:
    """A passage as a candidate. `weight` scales the facts that it adds, and `cost` is taken off the result."""

    passage: Passage
    verdict: Verdict
    section: Section
    weight: float
    cost: float
    objection: Reply | None


def select(reading: Reading, request: Request, tuning: Tuning) -> Summary:
    return _Selection(reading, request, tuning).summary()


class _Selection:
    def __init__(self, reading: Reading, request: Request, tuning: Tuning) -> None:
        self._reading, self._request, self._tuning = reading, request, tuning
        self._graph = reading.graph
        self._passages, self._jury = Passages(reading), Jury(reading, tuning)
        self._numbers = [self._graph.posts[post].comment.number for post in self._graph.post_of]
        self._worth: Floats = reading.fact.copy()
        """For each unit and kind, the facts that it would add to those already chosen."""
        fixes = reading.verdict[:, 0] * reading.claim[:, CLAIMS.index("solution")]
        self._worth[:, _SOLUTION] += tuning.confirmed_fix * fixes
        self._lines: list[Line] = []

    def summary(self) -> Summary:
        request, doubt = self._request, self._reading.verdict[:, 1:].sum(1)
        salience = self._worth.sum(1)
        seeds = self._best(salience, max(request.max_words, DEFAULT_WORDS) // _WORDS_PER_SEED)
        candidates = self._candidates(seeds + [unit for unit in self._best(doubt, 8) if doubt[unit] > 0.15])
        for number in sorted(request.pinned - request.dropped):
            self._add_best(self._candidates(self._best(salience * np.equal(self._numbers, number), 3)), forced=True)
        self._add_best([line for line in candidates if line.section == "problem"], forced=True)
        self._add_warnings([line for line in candidates if line.section == "disputed"])
        standing = [line for line in candidates if line.section != "disputed"]
        while self._add_best(standing):
            pass
        lines = sorted(self._lines, key=lambda line: (SECTIONS.index(line.section), line.passage.units.start))
        return Summary(id=request.thread.id, items=tuple(map(self._item, lines)))

    def _best(self, scores: Floats, count: int) -> list[int]:
        allowed = scores * np.isin(self._numbers, list(self._request.dropped), invert=True)
        return [unit for unit in np.argsort(-allowed, kind="stable")[:count].tolist() if allowed[unit] > 0]

    def _candidates(self, seeds: list[int]) -> list[Line]:
        passages = {passage.units: passage for seed in seeds for passage in self._passages.around(seed)}
        return [self._line(passage) for passage in passages.values()]

    def _line(self, passage: Passage) -> Line:
        tuning, verdict = self._tuning, self._jury.verdict(passage)
        section = _SECTION_OF[int(self._reading.fact[passage.units].sum(0).argmax())]
        objection = self._objection(verdict)
        if objection and verdict.refuted > verdict.mixed:
            section = "disputed"
        weight = passage.clarity**tuning.clarity * min(3.0, max(0.25, verdict.believability)) ** tuning.belief
        # A longer budget lowers the bar, and so shows more than the same lines again.
        cost = (tuning.line_cost + tuning.word_cost * passage.words) * min(1, DEFAULT_WORDS / self._request.max_words)
        return Line(
            passage, verdict, section, weight, cost + tuning.refuted_cost * verdict.refuted * (not objection), objection
        )

    def _objection(self, verdict: Verdict) -> Reply | None:
        if verdict.refuted + verdict.mixed < self._tuning.doubt:
            return None
        replies = (self._jury.objection(one) for one in verdict.opponents if one.sure >= self._tuning.dispute)
        return next((reply for reply in replies if reply and reply.comment not in self._request.dropped), None)

    def _fits(self, line: Line) -> bool:
        units = line.passage.units
        spent = sum(chosen.passage.words for chosen in self._lines)
        return (
            len(self._lines) < max_items(self._request.max_words)
            and spent + line.passage.words <= self._request.max_words
            and all(
                units.stop <= old.passage.units.start or old.passage.units.stop <= units.start for old in self._lines
            )
        )

    def _add_warnings(self, disputed: list[Line]) -> None:
        def merit(line: Line) -> float:
            return line.verdict.opponents[0].sure * line.passage.clarity - self._tuning.word_cost * line.passage.words

        warned: set[int] = set()
        for line in sorted(disputed, key=merit, reverse=True):
            room = len(warned) < self._request.max_words // _WORDS_PER_WARNING
            if room and line.passage.post not in warned and line.passage.clarity > 0.3 and self._fits(line):
                self._lines.append(line)
                warned.add(line.passage.post)

    def _add_best(self, candidates: list[Line], *, forced: bool = False) -> bool:
        gains = [(self._gain(line), line) for line in candidates if (forced or line.weight) and self._fits(line)]
        gain, line = max(gains, key=lambda pair: pair[0], default=(0.0, None))
        if line is None or (gain <= 0 and not forced):
            return False
        self._lines.append(line)
        self._discount(line.passage)
        return True

    def _gain(self, line: Line) -> float:
        stated = 1 - (1 - self._worth[line.passage.units].clip(max=1)).prod(0)
        return float(stated.sum()) * line.weight - line.cost

    def _discount(self, passage: Passage) -> None:
        """Lower the worth of whatever may state the same facts as a passage just chosen."""
        graph, tuning = self._graph, self._tuning
        stated = 1 - (1 - self._reading.fact[passage.units]).prod(0)
        live = np.flatnonzero(self._worth.sum(1) > 0.01)
        shared = np.array(
            [max(graph.overlap.cosine(graph.terms[unit], graph.terms[old]) for old in passage.units) for unit in live]
        )
        repeats = (tuning.same_words * (shared - 0.1)).clip(0, 1)[:, None]
        self._worth[live] *= (1 - repeats) * (1 - np.array(tuning.same_fact) * stated)

    def _item(self, line: Line) -> Item:
        tuning, verdict = self._tuning, line.verdict
        can_be_borne_out = line.section in ("cause", "solution", "status") and verdict.confirmed > verdict.refuted
        return Item(
            section=line.section,
            **line.passage.quotation._asdict(),
            comment=self._numbers[line.passage.units.start],
            believability=round(verdict.believability, 2),
            confirmed_by=_numbers(verdict.supporters, tuning.confirm) if can_be_borne_out else (),
            disputed_by=_numbers(verdict.opponents, tuning.dispute) if line.objection else (),
            reply=line.objection,
        )


def _numbers(witnesses: list[Witness], least: float) -> tuple[int, ...]:
    return tuple(sorted(one.comment.number for one in witnesses if one.sure >= least))
