"""The lines that a summary could have, each with its section, its marks and its price."""

from collections.abc import Iterable
from dataclasses import dataclass

from summarizer.brief.replies import Assessment, Replies, Stance
from summarizer.brief.tuning import Tuning
from summarizer.readers.reading import Reading, Statement
from summarizer.summary import DEFAULT_WORDS, Item, Reply, Request, Section
from summarizer.text.passages import Passage, Passages

_CLAIM_SECTIONS = ("cause", "solution", "status")


@dataclass(frozen=True, eq=False)
class Candidate:
    """`weight` scales the facts that the line adds, and `cost` is taken off the result."""

    passage: Passage
    comment: int
    section: Section
    assessment: Assessment
    objection: Reply | None
    clarity: float
    weight: float
    cost: float

    def item(self) -> Item:
        return Item(
            section=self.section,
            **self.passage.quotation._asdict(),
            comment=self.comment,
            believability=round(self.assessment.believability, 2),
            confirmed_by=_numbers(self.assessment.confirmed_by) if self.section in _CLAIM_SECTIONS else (),
            disputed_by=_numbers(self.assessment.disputed_by) if self.objection else (),
            reply=self.objection,
        )


def _numbers(stances: list[Stance]) -> tuple[int, ...]:
    return tuple(sorted(one.comment.number for one in stances))


class Candidates:
    def __init__(self, reading: Reading, request: Request, tuning: Tuning) -> None:
        self._discussion, self._request, self._tuning = reading.discussion, request, tuning
        self._passages, self._replies = Passages(reading.discussion), Replies(reading, tuning)

    def of(self, statements: Iterable[Statement]) -> list[Candidate]:
        """The statements that make whole passages, each passage at its clearest."""
        found: dict[tuple[range, Section], tuple[Statement, Passage]] = {}
        for statement in sorted(statements, key=lambda statement: -statement.clarity * statement.fit):
            passage = self._passages.of(statement.units)
            if passage and (passage.has_words or statement.section == "solution"):
                found.setdefault((passage.units, statement.section), (statement, passage))
        return [
            self._candidate(*pair)
            for pair in found.values()
            if pair[1].source.comment.number not in self._request.dropped
        ]

    def allowed(self, line: Candidate) -> bool:
        """Whether the trust rules let it be shown. That takes time, so only a line about to be chosen is asked."""
        vouched = line.comment in self._request.pinned or self._replies.vouched_for(line.assessment)
        return line.passage.may_stand(line.section, self._discussion.thread, vouched=vouched)

    def _candidate(self, statement: Statement, passage: Passage) -> Candidate:
        tuning, found = self._tuning, self._replies.assess(passage, statement.section)
        disputes = found.disputed_by if statement.section in _CLAIM_SECTIONS else []
        replies = (self._replies.words(one) for one in disputes if one.comment.number not in self._request.dropped)
        objection = next(filter(None, replies), None)
        # Only what works for some and not for others stays among the fixes, with both marks.
        section = "disputed" if objection and not (found.confirmed_by or found.protected) else statement.section
        clarity = statement.clarity * (tuning.dangling if passage.dangles else 1)
        weight = clarity**tuning.clarity * statement.fit**tuning.fit
        weight *= min(3.0, max(1.0 if found.protected else 0.25, found.believability)) ** tuning.belief
        # A longer budget lowers the bar, or it would show the same lines again.
        bar = min(1, DEFAULT_WORDS / self._request.max_words) ** 2
        cost = bar * (tuning.line_cost + tuning.word_cost * max(passage.words, len(passage.quotation.text) / 8))
        if found.protected:
            cost *= 1 - found.mixed  # The reader rates it lower for the very dispute that must not count.
        elif not objection:
            opposed = found.opponents[0].sure * (1 - found.confirmed) if found.opponents else 0.0
            cost += tuning.refuted_cost * found.refuted + tuning.opposed_cost * opposed
            weight *= found.refuted < 0.5
        return Candidate(passage, passage.source.comment.number, section, found, objection, clarity, weight, cost)
