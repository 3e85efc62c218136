"""How far a thread has got, by all that the reader found. A summary shows only what is sure and safe to quote."""

from summarizer.brief.candidates import Candidate, Candidates
from summarizer.brief.timeline import Timeline
from summarizer.brief.tuning import Tuning
from summarizer.readers.reading import FACTS, VERDICTS, Reading
from summarizer.summary import Known, Request
from summarizer.text import stages
from summarizer.thread import Comment, Thread
from summarizer.trust.marks import is_reporter

# Chosen on the tuning threads, as docs/catching-up.md tells.
_WORKS = 0.45
_FOUND = 0.9
"""The least confidence of a line that gives a fix which works, and of any other line."""
_BORNE_OUT = 0.4
"""The least chance that the thread ends up confirming a fix whose replies are too unsure for a mark."""
_ABSENT = 0.3
"""Where a thread is said to have no fix, or no cause, no sentence may be likelier than this to state one."""


def known_of(reading: Reading, request: Request, tuning: Tuning) -> Known | None:
    """None if the reader is not sure, and for a closed report."""
    if request.thread.state == "closed":
        return None
    timeline = Timeline(request.thread)
    claims = (one for one in reading.statements if one.section in ("cause", "solution", "status"))
    lines = [line for line in Candidates(reading, request, tuning).of(claims) if _stands(line, timeline)]
    if working := [line for line in lines if _works(line, reading)]:
        return Known("confirmed_fix", max(working, key=lambda line: (len(line.confirmed_by), line.confidence)).comment)
    found = [line for line in lines if line.confidence >= _FOUND]
    last = max((line for line in found if line.section == "status"), key=lambda line: line.comment, default=None)
    if last and stages.says_merged(last.passage.quotation.text) and not last.objection:
        return Known("confirmed_fix", last.comment)
    unfit = [(one, reading.discussion.comment_of(one.units.start)) for one in reading.unfit]
    unfit_fixes = [(one, comment) for one, comment in unfit if one.section == "solution"]
    for one, comment in unfit_fixes:
        if one.held == "settled" and _is_believed(comment, request.thread):
            return Known("confirmed_fix", comment.number)
    if proposed := next(filter(_proposes, found), None):
        return Known("proposed_fix", proposed.comment)
    if unfit_fixes:
        return Known("proposed_fix", unfit_fixes[0][1].number)
    # A comment that was not read may hold the fix.
    if request.dropped or not _lacks_a_fix(reading, timeline):
        return None
    causes = [line for line in found if line.section == "cause"]
    if cause := next((line for line in causes if line.certainty is None), None):
        return Known("cause", cause.comment)
    for one, comment in unfit:
        if one.section == "cause" and one.held == "settled":
            return Known("cause", comment.number)
    if any(line.section == "status" and stages.declines(line.passage.quotation.text) for line in found):
        return None
    return Known("nothing") if causes or _chance(reading, "cause") <= _ABSENT else None


def _stands(line: Candidate, timeline: Timeline) -> bool:
    if line.section == "disputed" or not line.weight or line.passage.withdrawn:
        return False
    return not timeline.overtakes(line.passage, line.section, (one.comment for one in line.assessment.confirmed_by))


def _works(line: Candidate, reading: Reading) -> bool:
    if line.section != "solution":
        return False
    if line.confirmation:
        return line.confidence >= _WORKS / 2
    text = line.passage.quotation.text
    # A patch that only its author speaks for is still a proposal.
    is_pending = stages.offers_a_patch(text) and not (stages.tells_of_a_fix(text) or line.assessment.supporters)
    if line.confidence < _WORKS or line.objection or is_pending:
        return False
    if line.certainty is None or (line.assessment.supporters and line.assessment.confirmed >= _BORNE_OUT):
        return True
    own = (one for one in reading.statements if one.section == "solution" and one.units.start in line.passage.units)
    is_settled = line.confidence >= _FOUND and any(one.held == "settled" for one in own)
    return is_settled and _is_believed(line.passage.source.comment, reading.discussion.thread)


def _is_believed(comment: Comment, thread: Thread) -> bool:
    """Whether the reader's word will do that its fix is settled. A file with no roles cannot show a maintainer."""
    has_roles = any(each.role or each.id for each in thread.comments)
    return not has_roles or comment.role == "maintainer" or is_reporter(comment, thread)


def _proposes(line: Candidate) -> bool:
    text = line.passage.quotation.text
    under_way = line.section == "status" and (stages.offers_a_patch(text) or stages.names_the_fix(text))
    return line.section == "solution" or under_way


def _lacks_a_fix(reading: Reading, timeline: Timeline) -> bool:
    chance = _chance(reading, "solution")
    return not timeline.has_fix and (chance == 0 or (reading.unsolved and chance <= _ABSENT))


def _chance(reading: Reading, fact: str) -> float:
    """That of the unit which is likeliest to state such a fact, and not to be refuted."""
    standing = 1 - reading.verdict[:, VERDICTS.index("refuted")]
    return float((reading.fact[:, FACTS.index(fact)] * standing).max())
