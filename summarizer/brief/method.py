"""`brief` from end to end, with any reader."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from summarizer.brief.candidates import Candidate
from summarizer.brief.explain import explain, explain_share
from summarizer.brief.known import known_of
from summarizer.brief.overturned import as_standing, earlier_request, overturned, with_lines_of
from summarizer.brief.ranking import top_share
from summarizer.brief.selection import choose
from summarizer.brief.steadiness import steadied
from summarizer.brief.timeline import Timeline
from summarizer.brief.tuning import Tuning
from summarizer.errors import BugbriefError
from summarizer.extracts import Extract
from summarizer.readers.reading import Reader, Reading
from summarizer.summary import SECTIONS, Item, Request, Standing, Summary, says_enough
from summarizer.text.posts import read_posts
from summarizer.text.stages import tells_of_a_fix


class Brief:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    def summarize(self, requests: Iterable[Request]) -> Iterator[Summary | BugbriefError]:
        ours, theirs = tee(self._with_past(requests))
        asked = (with_lines_of(past, request) if isinstance(past, Standing) else request for request, past in theirs)
        for reading, (request, past) in zip(self.reader.read(asked), ours, strict=True):
            if isinstance(past, BugbriefError):
                yield past
            else:
                yield summarize(reading, request, past=past) if isinstance(reading, Reading) else reading

    def _with_past(self, requests: Iterable[Request]) -> Iterator[tuple[Request, Standing | BugbriefError | None]]:
        """Each request with the lines that stood at its `since`."""
        ours, theirs = tee((request, earlier_request(request)) for request in requests)
        readings = self.reader.read(earlier for _, earlier in theirs if earlier)
        for request, earlier in ours:
            reading = next(readings) if earlier else None
            yield request, as_standing(reading, request, Tuning()) if isinstance(reading, Reading) else reading


def summarize(
    reading: Reading,
    request: Request,
    tuning: Tuning = Tuning(),  # noqa: B008
    past: Standing | None = None,
) -> Summary:
    if not reading.discussion.units:
        return Summary(id=request.thread.id, items=(), units=() if request.explain else None)
    if request.percent:
        extract = Extract(request, read_posts(request.thread))
        summary = top_share(reading, extract)
        return explain_share(summary, extract, reading, request) if request.explain else summary
    if request.standing and request.standing.topic:
        reading = replace(reading, topic=request.standing.topic)
    chosen = choose(reading, request, tuning)
    chosen = steadied(chosen, reading, request, tuning) if request.standing else chosen
    chosen.sort(key=_place)
    items = tuple(line.item() for line in chosen)
    sure = _is_sure(chosen, tuning)
    unsolved = _is_unsolved(items, reading, request)
    known = known_of(reading, request, tuning) if request.triage else None
    summary = Summary(id=request.thread.id, sure=sure, topic=reading.topic, unsolved=unsolved, known=known, items=items)
    if past:
        summary = summary.model_copy(update={"overturned": overturned(past, chosen, reading, request, tuning)})
    return explain(summary, chosen, reading, request) if request.explain else summary


def _is_sure(lines: list[Candidate], tuning: Tuning) -> bool:
    enough = says_enough(line.item() for line in lines if line.confidence >= tuning.sure)
    return enough and sum(_unasked_risk(line, tuning) for line in lines) <= tuning.unasked_risk


def _unasked_risk(line: Candidate, tuning: Tuning) -> float:
    by_maintainer = line.section == "solution" and line.passage.source.comment.role == "maintainer"
    return line.risk * (tuning.maintainers_fix if by_maintainer else 1)


def _place(line: Candidate) -> tuple[int, int, int]:
    return SECTIONS.index(line.section), ["decided", None, "suggested"].index(line.certainty), line.passage.units.start


def _is_unsolved(items: Sequence[Item], reading: Reading, request: Request) -> bool:
    """A comment that may not be quoted may hold the fix. And a standing summary gains the remark only with news."""
    thread, standing = request.thread, request.standing
    if thread.state == "closed" or reading.topic == "request" or request.dropped or Timeline(thread).has_fix:
        return False
    if any(item.section == "solution" or tells_of_a_fix(item.text) for item in items):
        return False
    if (
        standing
        and not standing.unsolved
        and [item.text for item in items] == [one.item.text for one in standing.lines]
    ):
        return False
    return reading.unsolved
