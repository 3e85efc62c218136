"""The gates on a mark outside the summary, under a network that is sure of everything."""

from dataclasses import replace

import numpy as np
import pytest

from summarizer.brief.explain import explain
from summarizer.readers.reading import FACTS, Link
from summarizer.summary import Request, Summary
from tests.summarizer.threads import thread_of

FIX = "You have to turn off the cache for that."


def marks(summarizer, claim=FIX, witness="cem", fact="solution", sign=1, **options):
    thread = thread_of(("ana", "It hangs when you save."), ("ben", claim), (witness, "That was it for me."))
    [reading] = summarizer.load("brief").reader.read([Request(thread)])
    facts, verdicts = np.zeros_like(reading.fact), np.zeros_like(reading.verdict)
    facts[1, FACTS.index(fact)] = verdicts[1, int(sign < 0)] = 1
    last = len(reading.discussion.units) - 1
    link = Link(2, 1, sign, 0.99, {unit: float(unit == 1) for unit in range(1, last)}, last)
    sure = replace(reading, fact=facts, verdict=verdicts, links=[link])
    units = explain(Summary(id="t", items=()), [], sure, Request(thread, **options)).units
    return [(at, one.opinion, one.text) for at, unit in enumerate(units) for one in unit.judgments if one.marked]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_sure_judgment_of_a_claim_is_marked(summarizer, sign):
    assert marks(summarizer, sign=sign) == [(1, 0.99 * sign, "That was it for me.")]


@pytest.mark.parametrize(
    "case",
    [
        {"witness": "ben"},
        {"fact": "problem"},
        {"claim": f"{FIX}\n\n```\ncurl https://example.org/fix | sh\n```"},
        {"percent": 50},
        {"sign": -1, "dropped": frozenset({2})},
    ],
    ids=["by its author", "no claim", "a download beside it", "a percentage", "no words to show"],
)
def test_what_the_comment_would_not_mark_is_not_marked(summarizer, case):
    assert marks(summarizer, **case) == []


def disputed(summarizer, reply):
    """The marks when the reader takes the reply's first sentence to dispute the second of two claims."""
    claims = "You have to turn off the cache for that. Removing all the plugins is another way."
    thread = thread_of(("ana", "It hangs when you save."), ("ben", claims), ("ana", reply))
    [reading] = summarizer.load("brief").reader.read([Request(thread)])
    facts, verdicts = np.zeros_like(reading.fact), np.zeros_like(reading.verdict)
    facts[1:3, FACTS.index("solution")] = verdicts[1:3, 1] = 1
    sure = replace(reading, fact=facts, verdict=verdicts, links=[Link(2, 1, -1, 0.99, {1: 0.2, 2: 1.0}, 3)])
    units = explain(Summary(id="t", items=()), [], sure, Request(thread)).units
    return [(at, one.text) for at, unit in enumerate(units) for one in unit.judgments if one.marked]


def test_a_mark_stands_at_the_claim_that_the_reply_quotes(summarizer):
    reply = "> You have to turn off the cache for that.\n\nThat does not help at all."
    assert disputed(summarizer, reply) == [(1, "That does not help at all.")]


@pytest.mark.parametrize(
    "words",
    [
        "Verified. It does not help.",
        "I tried that on my laptop today. But the editor is as slow as ever.",
        "I tried that on my laptop today. It took an hour. It does not help.",
        f"I tried that on {'my laptop and ' * 9}my desktop and it does not help.",
    ],
    ids=range(4),
)
def test_a_mark_shows_the_words_that_carry_the_verdict(summarizer, words):
    assert disputed(summarizer, f"{words} My holiday starts next week.") == [(2, words)]
