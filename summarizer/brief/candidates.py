"""The lines that a summary could have, each with its section, its marks and its price."""

from collections.abc import Iterable
from dataclasses import dataclass

from summarizer.brief.certainty import Certainties
from summarizer.brief.replies import Assessment, Replies, Stance
from summarizer.brief.timeline import Timeline
from summarizer.brief.tuning import Tuning
from summarizer.readers.reading import Reading, Statement
from summarizer.summary import DEFAULT_WORDS, Certainty, Item, Reply, Request, Section
from summarizer.text.passages import Passage, Passages

_CLAIM_SECTIONS = ("cause", "solution", "status")


@dataclass(frozen=True, eq=False)
class Candidate:
    """`weight` scales the facts that the line adds, and `cost` is taken off the result."""

    passage: Passage
    comment: int
    section: Section
    assessment: Assessment
    confirmation: Reply | None
    confirmed_by: tuple[int, ...]
    objection: Reply | None
    certainty: Certainty | None
    confidence: float
    risk: float
    clarity: float
    weight: float
    cost: float

    def item(self) -> Item:
        return Item(
            section=self.section,
            **self.passage.quotation._asdict(),
            comment=self.comment,
            believability=round(self.assessment.believability, 2),
            confidence=round(self.confidence, 2),
            certainty=self.certainty,
            confirmed_by=self.confirmed_by,
            confirmation=self.confirmation,
            disputed_by=_numbers(self.assessment.disputed_by) if self.objection else (),
            reply=self.objection,
        )


def _numbers(stances: list[Stance]) -> tuple[int, ...]:
    return tuple(sorted(one.comment.number for one in stances))


class Candidates:
    def __init__(self, reading: Reading, request: Request, tuning: Tuning) -> None:
        self._discussion, self._request, self._tuning = reading.discussion, request, tuning
        self._passages, self._replies = Passages(reading.discussion), Replies(reading, tuning)
        self._timeline = Timeline(request.thread)
        self._certainties = Certainties(reading, self._timeline)

    def of(self, statements: Iterable[Statement]) -> list[Candidate]:
        """The statements that make whole passages, each passage at its surest."""
        found: dict[tuple[range, Section], tuple[Statement, Passage]] = {}
        for statement in sorted(statements, key=lambda statement: -statement.confidence):
            passage = self._passages.of(statement.units)
            if passage and (passage.has_words or statement.section == "solution"):
                found.setdefault((passage.units, statement.section), (statement, passage))
        return [line for pair in found.values() if (line := self._candidate(*pair))]

    def exactly(self, statement: Statement) -> Candidate | None:
        """The line of these units and no more."""
        passage = self._passages.of(statement.units, widen=False)
        return self._candidate(statement, passage) if passage else None

    def allowed(self, line: Candidate) -> bool:
        """Whether the events and the trust rules let it be shown. That takes time, so it is asked last."""
        pinned, confirming = line.comment in self._request.pinned, (one.comment for one in line.assessment.confirmed_by)
        if not pinned and self._timeline.overtakes(line.passage, line.section, confirming):
            return False
        vouched = pinned or self._replies.vouched_for(line.assessment)
        return line.passage.may_stand(line.section, self._discussion.thread, vouched=vouched)

    def _candidate(self, statement: Statement, passage: Passage) -> Candidate | None:
        if (number := passage.source.comment.number) in self._request.dropped:
            return None
        tuning, found = self._tuning, self._replies.assess(passage, statement.section)
        is_claim = statement.section in _CLAIM_SECTIONS
        confirmation, objection = (self._words(each * is_claim) for each in (found.confirmed_by, found.disputed_by))
        # Only what works for some and not for others stays among the fixes, with both marks.
        section = "disputed" if objection and not (found.confirmed_by or found.protected) else statement.section
        as_warning = statement.as_warning if section == "disputed" else None
        confidence, risk = as_warning or (statement.confidence, statement.risk)
        if found.protected:  # The reader rates it lower for the very dispute that must not count.
            confidence, risk = min(1.0, confidence + risk * found.mixed), min(risk * (1 - found.mixed), tuning.risk)
        belief = min(3.0, max(1.0 if found.protected else 0.25, found.believability))
        weight = confidence**tuning.trust * belief**tuning.belief
        # A longer budget lowers the bar, or it would show the same lines again.
        bar = min(1, DEFAULT_WORDS / self._request.max_words) ** 2
        cost = bar * (tuning.line_cost + tuning.word_cost * max(passage.words, len(passage.quotation.text) / 8))
        if found.protected:
            cost *= 1 - found.mixed
        elif not objection:
            opposed = found.opponents[0].sure * (1 - found.confirmed) if found.opponents else 0.0
            cost += tuning.refuted_cost * found.refuted + tuning.opposed_cost * opposed
            weight *= found.refuted < 0.5
        confirmed = bool(found.confirmed_by) or number in self._request.pinned
        return Candidate(
            passage,
            number,
            section,
            found,
            confirmation,
            _numbers(found.confirmed_by) if confirmation else (),
            objection,
            None if section == "disputed" else self._certainties.of(statement, passage, confirmed=confirmed),
            confidence,
            risk,
            statement.clarity,
            weight,
            cost,
        )

    def _words(self, stances: list[Stance]) -> Reply | None:
        """Those of the surest reply that can be quoted. Without any, there is no mark."""
        replies = (self._replies.words(one) for one in stances if one.comment.number not in self._request.dropped)
        return next(filter(None, replies), None)
