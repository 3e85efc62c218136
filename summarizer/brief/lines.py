"""The candidate lines of a thread, each with its section, its marks and its price."""

from dataclasses import dataclass

from summarizer.brief.passages import Passage, Passages
from summarizer.brief.reading import Reading
from summarizer.brief.tuning import Tuning
from summarizer.brief.verdicts import Jury, Verdict, Witness
from summarizer.summary import DEFAULT_WORDS, Item, Reply, Request, Section

_SECTION_OF: tuple[Section, ...] = ("problem", "reproduction", "cause", "solution", "status")
_CLAIM_SECTIONS = ("cause", "solution", "status")


@dataclass(frozen=True)
class Line:
    """`weight` scales the facts that the line adds, and `cost` is taken off the result."""

    passage: Passage
    comment: int
    section: Section
    verdict: Verdict
    objection: Reply | None
    fit: float
    weight: float
    cost: float

    def item(self) -> Item:
        return Item(
            section=self.section,
            **self.passage.quotation._asdict(),
            comment=self.comment,
            believability=round(self.verdict.believability, 2),
            confirmed_by=_numbers(self.verdict.confirmed_by) if self.section in _CLAIM_SECTIONS else (),
            disputed_by=_numbers(self.verdict.disputed_by) if self.objection else (),
            reply=self.objection,
        )


def _numbers(witnesses: list[Witness]) -> tuple[int, ...]:
    return tuple(sorted(one.comment.number for one in witnesses))


class Lines:
    def __init__(self, reading: Reading, request: Request, tuning: Tuning) -> None:
        self._reading, self._request, self._tuning = reading, request, tuning
        self._passages, self._jury = Passages(reading), Jury(reading, tuning)

    def around(self, seeds: list[int], least_clarity: float = 0, least_fit: float = 0) -> list[Line]:
        """Every line that holds one of the units `seeds` and is clear and fitting enough."""
        found = {passage.units: passage for seed in seeds for passage in self._passages.around(seed, least_clarity)}
        return [line for line in map(self._line, found.values()) if line.fit >= least_fit]

    def _line(self, passage: Passage) -> Line:
        tuning, verdict = self._tuning, self._jury.verdict(passage)
        section, fit = self._section(passage)
        replies = (self._jury.objection(one) for one in verdict.disputed_by)
        objection = next((reply for reply in replies if reply and reply.comment not in self._request.dropped), None)
        # Only what works for some and not for others stays among the fixes, with both marks.
        if objection and not verdict.confirmed_by:
            section = "disputed"
        weight = passage.clarity**tuning.clarity * fit**tuning.fit
        weight *= min(3.0, max(0.25, verdict.believability)) ** tuning.belief
        # A longer budget lowers the bar, or it would show the same lines again.
        bar = min(1, DEFAULT_WORDS / self._request.max_words) ** 2
        cost = bar * (tuning.line_cost + tuning.word_cost * max(passage.words, len(passage.quotation.text) / 8))
        if not objection:
            opposed = verdict.opponents[0].sure * (1 - verdict.confirmed) if verdict.opponents else 0.0
            cost += tuning.refuted_cost * verdict.refuted + tuning.opposed_cost * opposed
            weight *= verdict.refuted < 0.5
        comment = self._reading.graph.posts[passage.post].comment.number
        return Line(passage, comment, section, verdict, objection, fit, weight, cost)

    def _section(self, passage: Passage) -> tuple[Section, float]:
        """Where the passage belongs, and the chance that a reader would agree. Its salient units decide."""
        rows = slice(passage.units.start, passage.units.stop)
        fact, role = self._reading.fact[rows], self._reading.role[rows]
        salience = fact.sum(1) + 1e-6
        fits = salience @ role / salience.sum()
        kind = int((fits * (fact.sum(0) + 0.2 * salience.sum())).argmax())
        return _SECTION_OF[kind], float(fits[kind])
