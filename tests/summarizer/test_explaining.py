from typing import get_args

import pytest

from summarizer.believability import Opinion
from summarizer.explain.ratings import judgments_of
from summarizer.extracts import units_of
from summarizer.summary import Method, Request
from summarizer.text.posts import read_posts
from tests.summarizer.threads import EXAMPLES, thread_of

METHODS = get_args(Method)


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("budget", [{}, {"percent": 30}], ids=["words", "percent"])
@pytest.mark.parametrize("method", METHODS)
def test_an_explanation_covers_every_unit_and_line_and_changes_no_line(summarizer, method, budget):
    for thread in EXAMPLES:
        plain, summary = summarizer.summarize(Request(thread, method, explain=on, **budget) for on in (False, True))
        assert plain.units is None
        assert tuple(item.model_copy(update={"reason": None}) for item in summary.items) == plain.items
        bodies = {comment.number: comment.body for comment in thread.comments}
        texts = [bodies[unit.comment][unit.start : unit.end] for unit in summary.units]
        assert texts == [unit.text for unit in units_of(read_posts(thread))]
        by_rank = sorted(summary.units, key=lambda unit: unit.rank)
        assert [unit.rank for unit in by_rank] == list(range(1, len(texts) + 1))
        assert [unit.importance for unit in by_rank] == sorted((unit.importance for unit in by_rank), reverse=True)
        assert all(one.comment > unit.comment for unit in summary.units for one in unit.judgments)
        for item in summary.items:
            assert {summary.units[at].comment for at in item.reason.units} == {item.comment}
            assert all(squeezed(texts[at])[:20] in squeezed(item.text) for at in item.reason.units)
            marked = {one.comment for one in item.reason.judgments if one.marked}
            assert marked == {*item.confirmed_by, *item.disputed_by}


@pytest.mark.parametrize("method", METHODS)
def test_a_thread_with_no_text_has_an_empty_explanation(summarizer, method):
    [summary] = summarizer.summarize([Request(thread_of(("ana", "")), method, explain=True)])
    assert (summary.items, summary.units) == ((), ())


@pytest.mark.parametrize("method", METHODS)
def test_a_pinned_line_says_so(summarizer, method):
    [summary] = summarizer.summarize([Request(EXAMPLES[-1], method, pinned=frozenset({15}), explain=True)])
    assert {item.comment for item in summary.items if "pinned" in item.reason.why} == {15}


@pytest.mark.parametrize("method", METHODS)
def test_a_line_is_traced_to_the_unit_that_it_quotes_though_its_words_stand_elsewhere_too(summarizer, method):
    thread = thread_of(("ana", "They say It hangs. It hangs."))
    [summary] = summarizer.summarize([Request(thread, method, percent=100, explain=True)])
    assert {item.text: item.reason.units for item in summary.items} == {"They say It hangs.": (0,), "It hangs.": (1,)}


def test_a_judgment_quotes_no_secret_and_no_dropped_comment():
    thread = thread_of(("ana", "It hangs."), ("ben", "It does."), ("cem", "Yes, ask zoe@corp.example"), ("dev", "No."))
    opinions = [Opinion(judge, 0, 0.5) for judge in (1, 2, 3)]
    judged = judgments_of(opinions, read_posts(thread), Request(thread, dropped=frozenset({3})))
    assert [(one.comment, one.text) for one in judged[0]] == [(1, "It does."), (2, None), (3, None)]
