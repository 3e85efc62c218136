"""A posted summary is read back into the very lines that it was written from."""

from dataclasses import replace

import pytest

from bot import load_threads
from bot.render.comment import render_comment
from bot.render.standing import standing_of
from summarizer.summary import Request
from tests.bot.render.examples import DIALECTS
from tests.summarizer.threads import EXAMPLES

UNSHOWN = {"believability", "confidence", "confirmed_by", "disputed_by"}


def assert_read_back(summarizer, threads, dialect):
    dialect = replace(dialect, max_chars=65_536)
    for thread, summary in zip(threads, summarizer.summarize(map(Request, threads)), strict=True):
        body = render_comment(summary, thread, dialect, count=1)
        standing = standing_of(body, thread, dialect, frozenset())
        assert [line.item.model_dump(exclude=UNSHOWN) for line in standing.lines] == [
            item.model_dump(exclude=UNSHOWN) for item in summary.items
        ]
        [again] = summarizer.summarize([Request(thread, standing=standing)])
        assert render_comment(again, thread, dialect, count=1) == body


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_examples(summarizer, dialect):
    assert_read_back(summarizer, EXAMPLES, dialect)


@pytest.mark.parametrize("dialect", DIALECTS[:2])
def test_real_threads(summarizer, data, dialect):
    assert_read_back(summarizer, load_threads(data / "threads" / "keyed.jsonl")[::3], dialect)
