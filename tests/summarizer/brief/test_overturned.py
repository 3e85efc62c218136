"""A line that stood on some date and was refuted since is news, though the summary has left it out."""

import pytest

from summarizer import Request, Summarizer
from summarizer.errors import BugbriefError
from summarizer.news import news_of
from summarizer.summary import Corrections, Words
from tests.servers.llm import Endpoint, by_cues, first_of
from tests.summarizer.test_digest import CAUSE, FIX, MAINTAINER, REMARK, after, report

FAILED = ("rita", "No to 1.1, it did not help.")


def as_instructed(prompt):
    """Picks nothing that is disputed, and judges only what it picks or is told that the summary shows."""
    answer, shown = by_cues(prompt), prompt.partition("The summary now shows:")[2]
    disputed = {each["claim"] for each in answer["judgments"] if each["says"] == "disputes"}
    judgments = [each for each in answer["judgments"] if each["claim"] not in disputed or each["claim"] in shown]
    return {"lines": [each for each in answer["lines"] if first_of(each) not in disputed], "judgments": judgments}


@pytest.fixture
def endpoint():
    with Endpoint() as endpoint:
        endpoint.model = as_instructed
        yield endpoint


def disputes(endpoint, thread, since, **options):
    request = Request(thread, since=since, **options)
    [summary] = Summarizer(llm=endpoint.settings()).summarize([request])
    return [(item.section, item.text, item.reply.text) for item in news_of(request, summary, since).items if item.reply]


@pytest.mark.parametrize("claim", [FIX, ("ben", "Cause: a plugin holds the file open.")])
@pytest.mark.parametrize("closed_after", [None, 3])
def test_a_new_refutation_is_news_though_the_summary_has_no_such_line(endpoint, claim, closed_after):
    thread = report(claim, REMARK, FAILED, closed_after=closed_after)
    [summary] = Summarizer(llm=endpoint.settings()).summarize([Request(thread)])
    assert [item.comment for item in summary.items] == [0]
    assert disputes(endpoint, thread, after(2)) == [("disputed", claim[1], FAILED[1])]


def test_one_that_the_summary_shows_is_told_once(endpoint):
    endpoint.model = by_cues
    assert [each[1:] for each in disputes(endpoint, report(FIX, FAILED), after(1))] == [(FIX[1], FAILED[1])]


@pytest.mark.parametrize("since", [after(0), after(2)], ids=["before the line", "after the refutation"])
def test_a_line_that_did_not_stand_on_that_date_is_no_news(endpoint, since):
    assert disputes(endpoint, report(FIX, FAILED, CAUSE), since) == []


def test_nor_is_a_refutation_that_was_itself_refuted(endpoint):
    thread = report(FIX, FAILED, ("ana", "No to 2.1, that was the old build.", MAINTAINER))
    endpoint.model = by_cues
    assert disputes(endpoint, thread, after(1)) == []


@pytest.mark.parametrize(
    "options",
    [
        {"dropped": frozenset({1})},
        {"dropped": frozenset({2})},
        {"corrections": Corrections(dropped=(Words(1, 0, len(FIX[1])),))},
        {"corrections": Corrections(dropped=(Words(2, 0, len(FAILED[1])),))},
        {"corrections": Corrections(unmarked=(Words(1, 0, len(FIX[1])),))},
    ],
)
def test_what_a_maintainer_took_out_stays_out(endpoint, options):
    assert disputes(endpoint, report(FIX, FAILED), after(1), **options) == []


def test_only_a_thread_with_comments_on_both_sides_of_the_date_is_read_twice(endpoint):
    thread = report(FIX, FAILED)
    dates = [None, after(-1), after(1), after(2)]
    requests = [Request(thread.model_copy(update={"id": str(at)}), since=date) for at, date in enumerate(dates)]
    summaries = Summarizer(llm=endpoint.settings()).summarize(requests)
    assert ([len(each.overturned) for each in summaries], len(endpoint.requests)) == ([0, 0, 1, 0], 5)


def test_a_failure_to_read_the_past_is_not_passed_off_as_no_news(endpoint):
    endpoint.model = lambda prompt: as_instructed(prompt) if FAILED[1] in prompt else "Sorry."
    requests = [Request(report(FIX, FAILED), since=date) for date in (after(1), None)]
    failed, other = Summarizer(llm=endpoint.settings()).attempt(requests)
    assert (isinstance(failed, BugbriefError), other.items[0].comment) == (True, 0)
