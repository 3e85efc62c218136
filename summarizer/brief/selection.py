"""Choose the lines: the most believable, salient and unredundant within the budget."""

import numpy as np

from summarizer.brief.candidates import Candidate, Candidates
from summarizer.brief.tuning import Tuning
from summarizer.readers.reading import FACTS, Floats, Reading
from summarizer.summary import DEFAULT_WORDS, Request, max_items

_FEW_POSTS = 8
_WORDS_PER_WARNING = 125
_REPEAT_SLOPE = 4  # A quarter more overlap than `Tuning.same_words` makes a full repeat.


def choose(reading: Reading, request: Request, tuning: Tuning) -> list[Candidate]:
    lines = _Selection(reading, request, tuning).choose()
    # A report that a shown fix works is no suggestion of its own.
    confirming = {one.link.source for line in lines if line.confirmation for one in line.assessment.confirmed_by}
    lines = [line for line in lines if line.certainty != "suggested" or confirming.isdisjoint(line.passage.units)]
    # Warnings are chosen last, and their ✗ may say just what the status does.
    objections = {(line.objection.comment, line.objection.text) for line in lines if line.objection}
    return [
        line
        for line in lines
        if line.comment in request.pinned or (line.comment, line.passage.quotation.text) not in objections
    ]


class _Selection:
    """Greedy: each step takes the line that adds the most expected facts for its cost."""

    def __init__(self, reading: Reading, request: Request, tuning: Tuning) -> None:
        self._reading, self._request, self._tuning = reading, request, tuning
        self._worth: Floats = reading.fact.copy()
        """For each unit and kind of fact, what it would add to the lines already chosen."""
        self._candidates = Candidates(reading, request, tuning)
        self._chosen: list[Candidate] = []
        self._shown: set[int] = set()
        self._marks: set[int] = set()
        """What a mark already says needs no line of its own, unless it is a fix too."""
        self._words_left, self._risk = request.max_words, 0.0
        self._is_short = len(reading.discussion.posts) <= _FEW_POSTS
        self._bar = min(1, DEFAULT_WORDS / request.max_words)
        """A longer budget lowers the bars, or it would show the same lines again."""

    def choose(self) -> list[Candidate]:
        reading, tuning, lines = self._reading, self._tuning, self._candidates
        for number in sorted(reading.pinned):
            self._add_best(lines.of(reading.pinned[number]), forced=True)
        bar, every = self._bar, lines.of(reading.statements)
        safe = [line for line in every if line.risk * bar <= tuning.risk]
        likely = [line for line in safe if line.confidence >= bar * tuning.needed]
        shown = [line for line in likely if line.confidence >= bar * tuning.shown]
        self._add_one([line for line in likely if line.section == "problem"])
        if not self._add_one([line for line in safe if line.section == "solution" and self._is_needed(line)]):
            self._add_best([line for line in shown if line.section == "solution"])  # A fix is worth the risk most.
        standing = [line for line in shown if line.section != "disputed"]
        while self._add_best(standing):
            pass
        self._add_warnings([line for line in shown if line.section == "disputed"])
        # Where the reader is at a loss, as with another language, a fair guess at the problem still helps.
        unpinned = [line for line in self._chosen if line.comment not in self._request.pinned]
        if (self._is_short or not unpinned) and all(line.section != "problem" for line in self._chosen):
            self._add_one([line for line in every if line.section == "problem" and line.confidence >= tuning.alone])
        return self._chosen

    def _is_needed(self, fix: Candidate) -> bool:
        """The best fix needs less confidence if it is backed, or if the thread has hardly anything else."""
        if self._is_short:
            return fix.confidence >= self._tuning.alone
        return bool(fix.confirmation or fix.assessment.protected) and fix.confidence >= self._bar * self._tuning.needed

    def _add_one(self, candidates: list[Candidate]) -> bool:
        """The best of them, whatever it costs."""
        return self._add_best([line for line in candidates if line.weight], forced=True)

    def _fits(self, line: Candidate) -> bool:
        risk = self._risk + line.risk
        return (
            line.passage.words <= self._words_left
            and (line.comment in self._request.pinned or risk * self._bar**2 <= self._tuning.total_risk)
            and self._shown.isdisjoint(line.passage.units)
            and (line.section == "solution" or self._marks.isdisjoint(line.passage.units))
            and len(self._chosen) < max_items(self._request.max_words)
            and not (line.objection and any(line.objection == old.objection for old in self._chosen))
        )

    def _take(self, line: Candidate) -> None:
        self._chosen.append(line)
        self._shown.update(line.passage.units)
        self._marks.update(one.link.source for one in line.assessment.disputed_by + line.assessment.confirmed_by)
        self._risk += line.risk * (line.comment not in self._request.pinned)
        self._words_left -= line.passage.words
        discussion, tuning = self._reading.discussion, self._tuning
        live = np.flatnonzero(self._worth.sum(1) > 0.03)
        shared = [
            max(discussion.overlap.cosine(discussion.terms[at], discussion.terms[old]) for old in line.passage.units)
            for at in live
        ]
        self._worth[live] *= (
            1 - (_REPEAT_SLOPE * (np.array(shared, np.float32) - tuning.same_words)).clip(0, 1)[:, None]
        )
        if line.section != "disputed":
            stated = 1 - (1 - self._reading.fact[line.passage.units]).prod(0)
            self._worth *= 1 - np.array(tuning.same_fact, np.float32) * stated

    def _add_warnings(self, disputed: list[Candidate]) -> None:
        def merit(line: Candidate) -> float:
            return line.assessment.disputed_by[0].sure * line.confidence - line.cost

        warned: set[int] = set()
        for line in sorted(disputed, key=merit, reverse=True):
            room = len(warned) < self._request.max_words // _WORDS_PER_WARNING
            if room and line.comment not in warned and self._fits(line) and self._candidates.allowed(line):
                self._take(line)
                warned.add(line.comment)

    def _add_best(self, candidates: list[Candidate], *, forced: bool = False) -> bool:
        lines = [line for line in candidates if self._fits(line)]
        if not lines:
            return False
        # Running sums of log(1 − worth) give each passage's chance of stating each kind of fact.
        missed = np.vstack([np.zeros(len(FACTS)), np.log1p(-self._worth.clip(max=0.99)).cumsum(0, np.float64)])
        starts, stops = [line.passage.units.start for line in lines], [line.passage.units.stop for line in lines]
        facts = -np.expm1(missed[stops] - missed[starts]).sum(1)
        gains = facts * [line.weight for line in lines] - [line.cost for line in lines]
        for at in np.argsort(-gains, kind="stable"):
            if gains[at] <= 0 and not forced:
                break
            if self._candidates.allowed(lines[at]):
                self._take(lines[at])
                return True
            candidates.remove(lines[at])
        return False
