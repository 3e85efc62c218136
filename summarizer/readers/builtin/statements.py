"""From the network's scores for single units to the runs of them that could be a line."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.reading import CLAIMS, FACTS, SECTION_OF_FACT, VERDICTS, Floats, Reading, Statement
from summarizer.summary import DEFAULT_WORDS, Request
from summarizer.text.discussion import Discussion
from summarizer.text.passages import Passages
from summarizer.text.posts import words_of
from summarizer.text.stages import hints_at_a_fix, topic_of

_CONFIRMED_FIX = 1.3  # The bonus for a fix that the thread bears out, chosen on the validation threads.
_NO_FIX = 0.15
_WORDS_PER_SEED = 10
_WARNING_SEEDS = 6
_PIN_SEEDS = 3
_REACH = 2
_ENGLISH = frozenset(
    "the and that this with for not but it you have was are when can be of same works there should from".split()  # noqa: SIM905
)


def reading_of(prediction: Prediction, request: Request) -> Reading:
    """Statements are built only around the most salient and the most doubted units, which bounds the time."""
    discussion, statements = prediction.graph.discussion, _Statements(prediction)
    numbers = np.array([post.comment.number for post in discussion.posts])[discussion.post_of]
    confirmed, refuted, mixed = (prediction.verdict[:, VERDICTS.index(name)] for name in VERDICTS)
    worth = prediction.fact.copy()
    worth[:, FACTS.index("solution")] += _CONFIRMED_FIX * (confirmed * prediction.claim[:, CLAIMS.index("solution")])

    def best(scores: Floats, count: int) -> list[int]:
        allowed = scores * np.isin(numbers, list(request.dropped), invert=True)
        return [unit for unit in np.argsort(-allowed, kind="stable")[:count].tolist() if allowed[unit] > 0]

    salience, english = worth.sum(1), _is_english(discussion)
    seeds = best(salience, max(request.max_words, DEFAULT_WORDS) // _WORDS_PER_SEED)
    return Reading(
        discussion,
        prediction.fact,
        worth,
        prediction.verdict,
        # The network learned from English alone, so it backs no mark in another language.
        prediction.links if english else [],
        statements.around(seeds + best(refuted + mixed, _WARNING_SEEDS)),
        {number: statements.around(best(salience * (numbers == number), _PIN_SEEDS)) for number in request.pinned},
        topic_of(request.thread),
        english and _offers_no_fix(discussion, worth[:, FACTS.index("solution")], refuted),
    )


def _offers_no_fix(discussion: Discussion, worth: Floats, refuted: Floats) -> bool:
    """The network overlooks fixes too often to be believed alone, so the wording must not hint at one either."""
    standing = (unit.text for unit, doubt in zip(discussion.units, refuted, strict=True) if doubt < 0.5)
    return (worth * (1 - refuted)).max(initial=0) < _NO_FIX and not any(map(hints_at_a_fix, standing))


def _is_english(discussion: Discussion) -> bool:
    words = words_of(" ".join(unit.text[:200] for unit in discussion.units[:100] if unit.kind == "text"))
    return 20 * sum(word in _ENGLISH for word in words) >= len(words)


class _Statements:
    def __init__(self, prediction: Prediction) -> None:
        self._prediction = prediction
        self._units = prediction.graph.discussion.units
        self._follows = cache(Passages(prediction.graph.discussion).follows)
        self._needs: list[list[float]] = prediction.needs.tolist()

    def around(self, seeds: list[int]) -> list[Statement]:
        """Each seed with up to two neighbours each way."""
        spans = dict.fromkeys(span for seed in seeds for span in _near(seed))
        return [self._statement(span) for span in spans if self._is_run(span)]

    def _is_run(self, span: range) -> bool:
        return 0 <= span.start < span.stop <= len(self._units) and all(map(self._follows, span[1:]))

    def _statement(self, span: range) -> Statement:
        """Its salient units decide where it belongs."""
        rows = slice(span.start, span.stop)
        fact, role = self._prediction.fact[rows], self._prediction.role[rows]
        salience = fact.sum(1) + 1e-6
        fits = salience @ role / salience.sum()
        kind = int((fits * (fact.sum(0) + 0.2 * salience.sum())).argmax())
        return Statement(span, SECTION_OF_FACT[kind], self._clarity(span), float(fits[kind]))

    def _clarity(self, span: range) -> float:
        _, looks_back, _, leans = self._needs[span.start]
        _, _, looks_on, trails = self._needs[span[-1]]
        clarity = (1 - looks_back - leans) * (1 - looks_on) * (1 - trails / 2 if len(span) > 1 else 1)
        return clarity * 0.9 ** sum(
            a.block != b.block and b.kind == "text" and b.step is None and not a.text.endswith(":")
            for a, b in pairwise(self._units[span.start : span.stop])
        )


def _near(unit: int) -> Iterator[range]:
    for before in range(_REACH + 1):
        yield from (range(unit - before, unit + after + 1) for after in range(min(_REACH, _REACH + 1 - before) + 1))
