"""Hold a posted summary still: a line or mark stays until something newer overturns or betters it."""

from dataclasses import replace

from summarizer.brief.candidates import Candidate, Candidates
from summarizer.brief.replies import Stance, words_in
from summarizer.brief.tuning import Tuning
from summarizer.corrections.matching import touches
from summarizer.readers.reading import VERDICTS, Link, Reading, Statement
from summarizer.summary import Item, Reply, Request, Standing, StandingLine, max_items

_LIKELY = 0.5


def steadied(fresh: list[Candidate], reading: Reading, request: Request, tuning: Tuning) -> list[Candidate]:
    """The standing lines that still hold, and those of the `fresh` choice that are news."""
    assert request.standing
    # A line that a correction will take out must not first displace another.
    displaced = request.corrections.displaced
    fresh = [one for one in fresh if not touches(one.passage.quotation.text, one.passage.source.comment, displaced)]
    return _Update(fresh, reading, request, request.standing, tuning).lines()


class _Update:
    def __init__(
        self, fresh: list[Candidate], reading: Reading, request: Request, standing: Standing, tuning: Tuning
    ) -> None:
        self._fresh, self._request, self._standing, self._tuning = fresh, request, standing, tuning
        self._discussion, self._statements = reading.discussion, reading.statements
        self._units = [self._units_of(line) for line in standing.lines]
        self._candidates = Candidates(self._as_it_stood(reading), request, tuning)

    def lines(self) -> list[Candidate]:
        held = [self._held(line.item, units) for line, units in zip(self._standing.lines, self._units, strict=True)]
        lost = (line.item.section for line, now in zip(self._standing.lines, held, strict=True) if _is_lost(line, now))
        vacant, lines = {*self._standing.vacant, *lost}, [line for line in held if line]
        for line in sorted(self._fresh, key=lambda line: -line.confidence):
            if line.section in vacant or line.comment in self._request.pinned or self._is_news(line, lines):
                lines = self._with(line, lines)
        return lines

    def _units_of(self, line: StandingLine) -> range:
        """Empty if the reader left some of them out."""
        discussion = self._discussion
        own = [at for at in self._units_in(line.item.comment) if line.start <= discussion.units[at].start < line.end]
        return range(own[0], own[-1] + 1) if own else range(0)

    def _units_in(self, number: int) -> range:
        posts = (at for at, post in enumerate(self._discussion.posts) if post.comment.number == number)
        return next(map(self._discussion.units_of, posts), range(0))

    def _as_it_stood(self, reading: Reading) -> Reading:
        """The reading with the standing marks in place of all that the reader now makes of the old replies."""
        posts, news = self._discussion.posts, self._standing.news
        links = [link for link in reading.links if posts[link.reply].comment.number in news]
        disputed = {link.claim for link in links if link.sign < 0 and link.chance > _LIKELY}
        verdict, marks = reading.verdict.copy(), list[Link]()
        confirmed, refuted, mixed = map(VERDICTS.index, ("confirmed", "refuted", "mixed"))
        for line, units in zip(self._standing.lines, self._units, strict=True):
            item = line.item
            marks += filter(None, (self._link(item.confirmation, 1, units), self._link(item.reply, -1, units)))
            if disputed.isdisjoint(units):
                verdict[units, refuted] = verdict[units, mixed] = 0
                verdict[units, confirmed] = verdict[units, confirmed].clip(bool(item.confirmation))
            if item.reply:
                verdict[units, mixed] = 1
        return replace(reading, links=[*marks, *links], verdict=verdict)

    def _link(self, reply: Reply | None, sign: int, units: range) -> Link | None:
        discussion = self._discussion
        for at in self._units_in(reply.comment) if reply and units else ():
            if words_in(discussion.comment_of(at), discussion.units[at], discussion.thread) == reply:
                return Link(discussion.post_of[at], discussion.post_of[units.start], sign, 1.0, {units.start: 1.0}, at)
        return None

    def _held(self, old: Item, units: range) -> Candidate | None:
        """The standing line as it must be now, if it may stay."""
        section = "solution" if old.section == "disputed" else old.section
        statement = Statement(units, section, confidence=1.0, held=old.certainty or "settled")
        line = self._candidates.exactly(statement) if units else None
        if line is None or line.passage.quotation.text != old.text or not self._candidates.allowed(line):
            return None
        if not line.weight or (old.section == "disputed" and not line.objection and not line.confirmation):
            return None
        if old.certainty == "suggested" and self._discussion.thread.state == "closed":
            line = replace(
                line, certainty=next((one.certainty for one in self._fresh if meet(one, line)), line.certainty)
            )
        if self._holds(old.confirmation, line.assessment.confirmed_by) and line.confirmation:
            line = replace(line, confirmation=old.confirmation, confirmed_by=old.confirmed_by)
        return (
            replace(line, objection=old.reply)
            if self._holds(old.reply, line.assessment.disputed_by) and line.objection
            else line
        )

    def _holds(self, reply: Reply | None, stances: list[Stance]) -> bool:
        """Whether a standing mark's words still count, and may still be shown."""
        return reply is not None and reply.comment in {one.comment.number for one in stances} - self._request.dropped

    def _is_news(self, line: Candidate, lines: list[Candidate]) -> bool:
        marks = (reply.comment for reply in (line.confirmation, line.objection) if reply)
        if self._standing.news.isdisjoint([line.comment, *marks]):
            return False
        fixes = [_rank(old) for old in lines if old.section == "solution"]
        if line.section == "solution" and line.certainty != "suggested" and _rank(line) > max(fixes, default=0):
            return True
        retold = line.section in ("problem", "reproduction") and any(old.section == line.section for old in lines)
        return line.confidence >= (self._tuning.retold if retold else self._tuning.sure)

    def _with(self, line: Candidate, lines: list[Candidate]) -> list[Candidate]:
        """The lines with this one, less what it betters. As they were, if it adds nothing or finds no room."""
        if any(meet(line, old) for old in lines):
            return lines
        passed_over = [old for old in lines if not any(meet(old, one) for one in self._fresh)]
        outdone = [old for old in passed_over if _betters(line, old)]
        kept = [old for old in lines if old not in outdone[: None if line.section == "status" else 1]]
        if any(self._repeats(line, old) for old in kept):
            return lines
        # A fix that has been borne out is worth the room of any lesser line.
        spare = [old for old in passed_over if old.section != "problem" and _rank(old) < _rank(line)]
        while not self._fits([*kept, line]) and spare:
            least = spare.pop()
            kept = [old for old in kept if old is not least]
        if not self._fits([*kept, line]):
            return lines
        # News must not pile risk on risk either, so the riskiest lines that it may displace go.
        for least in sorted((old for old in passed_over if self._may_yield(old, line)), key=self._risk, reverse=True):
            if sum(map(self._risk, [*kept, line])) > self._tuning.standing_risk:
                kept = [old for old in kept if old is not least]
        return [*kept, line]

    def _may_yield(self, old: Candidate, line: Candidate) -> bool:
        marked = old.confirmation or old.objection or old.assessment.protected
        return old.section != "problem" and not marked and self._risk(old) > self._risk(line)

    def _risk(self, line: Candidate) -> float:
        """As the reader rates it now. A line that it no longer puts forward counts as its riskiest."""
        if line.comment in self._request.pinned:
            return 0.0
        units, every = line.passage.units, self._statements
        own = [one.risk for one in every if one.section == line.section and one.units.start in units]
        return min(own) if own else min(self._tuning.risk, max((one.risk for one in every), default=0.0))

    def _repeats(self, line: Candidate, old: Candidate) -> bool:
        discussion = self._discussion
        ours, theirs = (frozenset().union(*(discussion.terms[at] for at in one.passage.units)) for one in (line, old))
        alike = discussion.overlap.cosine(ours, theirs) > self._tuning.same_words
        return alike and line.section == old.section and _rank(line) <= _rank(old)

    def _fits(self, lines: list[Candidate]) -> bool:
        budget = self._request.max_words
        return sum(line.passage.words for line in lines) <= budget and len(lines) <= max_items(budget)


def _is_lost(old: StandingLine, now: Candidate | None) -> bool:
    return now is None or (now.section == "disputed" and old.item.section != "disputed")


def meet(one: Candidate, other: Candidate) -> bool:
    return one.passage.units.start < other.passage.units.stop and other.passage.units.start < one.passage.units.stop


def _rank(line: Candidate) -> int:
    return (line.section == "solution") * (1 + (line.certainty != "suggested")) + (line.confirmation is not None)


def _betters(line: Candidate, old: Candidate) -> bool:
    if line.section != old.section:
        return False
    return line.comment > old.comment if line.section == "status" else _rank(line) >= _rank(old)
