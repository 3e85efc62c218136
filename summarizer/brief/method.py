"""`brief` from end to end, with any reader."""

from collections.abc import Iterable, Iterator
from itertools import tee

from summarizer.brief.explain import explain, explain_share
from summarizer.brief.ranking import top_share
from summarizer.brief.selection import choose, summary_of
from summarizer.brief.tuning import Tuning
from summarizer.errors import BugbriefError
from summarizer.extracts import Extract
from summarizer.readers.reading import Reader, Reading
from summarizer.summary import Request, Summary
from summarizer.text.posts import read_posts


class Brief:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    def summarize(self, requests: Iterable[Request]) -> Iterator[Summary | BugbriefError]:
        ours, theirs = tee(requests)
        for reading, request in zip(self.reader.read(theirs), ours, strict=True):
            yield summarize(reading, request) if isinstance(reading, Reading) else reading


def summarize(reading: Reading, request: Request, tuning: Tuning = Tuning()) -> Summary:  # noqa: B008
    if not reading.discussion.units:
        return Summary(id=request.thread.id, items=(), units=() if request.explain else None)
    if request.percent:
        extract = Extract(request, read_posts(request.thread))
        summary = top_share(reading, extract)
        return explain_share(summary, extract, reading, request) if request.explain else summary
    chosen = choose(reading, request, tuning)
    summary = summary_of(chosen, request)
    return explain(summary, chosen, reading, request) if request.explain else summary
