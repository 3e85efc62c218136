"""The lines that a summary would have had on some date, and that a reply has refuted since.

A summary leaves most refuted advice out, and a reader is not asked about what it leaves out. So the thread is first
read as it was, and the lines of that day are then put to the reader as those of a standing summary are.
"""

from dataclasses import replace
from datetime import datetime

from summarizer.brief.candidates import Candidate
from summarizer.brief.selection import choose
from summarizer.brief.steadiness import meet, steadied
from summarizer.brief.tuning import Tuning
from summarizer.outcome import last_turn
from summarizer.readers.reading import Reading
from summarizer.summary import Item, Request, Standing, StandingLine
from summarizer.thread import Thread


def earlier_request(request: Request) -> Request | None:
    """For the thread as it was at `request.since`. None unless people wrote both before and after."""
    if request.since is None or request.percent:
        return None
    now, then = request.thread, _as_it_was(request.thread, request.since)
    if then.replies == now.replies or then.comments[:1] != now.comments[:1]:
        return None
    return replace(request, thread=then, standing=None)


def _as_it_was(thread: Thread, date: datetime) -> Thread:
    """But for edits, since only the latest text is known."""
    comments = tuple(each for each in thread.comments if each.created <= date)
    events = tuple(each for each in thread.events if each.created <= date)
    then = thread.model_copy(update={"comments": comments, "events": events, "resolution": None, "tasks": ()})
    turn = last_turn(then)
    return then.model_copy(update={"state": "closed" if turn and turn.kind != "reopened" else "open"})


def as_standing(earlier: Reading, request: Request, tuning: Tuning) -> Standing:
    """The claims that a summary of the `earlier` reading shows with no ✗."""
    then, units = earlier.discussion.thread, earlier.discussion.units
    lines = tuple(
        StandingLine(line.item(), units[line.passage.units[0]].start, units[line.passage.units[-1]].end)
        for line in (choose(earlier, replace(request, thread=then), tuning) if units else ())
        if line.section in ("cause", "solution", "status") and not line.objection
    )
    news = {each.number for each in request.thread.comments} - {each.number for each in then.comments}
    return Standing(lines, frozenset(), frozenset(news), None, unsolved=False)


def with_lines_of(past: Standing, request: Request) -> Request:
    """What to ask of the reader, so that it also judges the lines of the `past`."""
    if request.standing is None:
        return replace(request, standing=past)
    lines = tuple(dict.fromkeys(request.standing.lines + past.lines))
    return replace(request, standing=replace(request.standing, lines=lines))


def overturned(
    past: Standing, shown: list[Candidate], reading: Reading, request: Request, tuning: Tuning
) -> tuple[Item, ...]:
    """Each passes the same tests as a ✗ on a posted summary."""
    held = steadied([], reading, replace(request, standing=past), tuning)
    return tuple(line.item() for line in held if line.objection and not any(meet(line, each) for each in shown))
