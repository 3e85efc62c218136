"""From the network's scores for single units to whole lines, each with the verifier's confidence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, product

import numpy as np

from summarizer.readers.builtin import evidence
from summarizer.readers.builtin.language import is_english
from summarizer.readers.builtin.network import HELD, WHOLE
from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.builtin.verifier import Verifier
from summarizer.readers.reading import FACTS, SECTION_OF_FACT, VERDICTS, Floats, Held, Link, Reading, Statement
from summarizer.summary import DEFAULT_WORDS, Request
from summarizer.text.passages import Passage, Passages
from summarizer.text.stages import hints_at_a_fix

_CAUSE, _SOLUTION = FACTS.index("cause"), FACTS.index("solution")
_SEEDS = (6, 3, 5, 6, 5)  # For each of FACTS, within the default budget.
_WARNING_SEEDS = 3
_PIN_SEEDS = 3
_HOPELESS = 0.03
_FAINT_DOUBT = 0.15
_REACH = 5
_RUNS_PER_SEED = 2
_SETTLED = 0.7
_UNSOLVED = 0.7


def reading_of(prediction: Prediction, verifier: Verifier, request: Request) -> Reading:
    """Lines are built only around the likeliest units, which bounds the time."""
    discussion, lines = prediction.graph.discussion, _Lines(prediction, verifier, request.max_words)
    numbers = np.array([post.comment.number for post in discussion.posts])[discussion.post_of]
    allowed, good = np.isin(numbers, list(request.dropped), invert=True), prediction.good
    scale = max(request.max_words, DEFAULT_WORDS) / DEFAULT_WORDS
    seeds = [
        (unit, kind)
        for kind, count in enumerate(_SEEDS)
        for rank, unit in enumerate(_best(good[:, kind] * allowed, round(count * scale)))
        if good[unit, kind] > _HOPELESS / scale or not rank
    ]
    doubt = prediction.warning + prediction.verdict[:, VERDICTS.index("refuted")]
    for unit in _best(doubt * allowed * (doubt > _FAINT_DOUBT), _WARNING_SEEDS):
        seeds.append((unit, max(_CAUSE, _SOLUTION, key=lambda kind: prediction.wrong[unit, kind])))
    pinned = {
        number: lines.around(
            [(unit, int(good[unit].argmax())) for unit in _best(good.max(1) * (numbers == number), _PIN_SEEDS)],
            ragged=True,
        )
        for number in request.pinned
    }
    english = is_english(discussion)
    is_request, unsolved = (float(prediction.whole[WHOLE.index(name)]) for name in ("request", "unsolved"))
    # The network learned from English alone. In another language it backs no mark, and only guesses at the problem.
    links = [_verified(link, prediction, verifier) for link in prediction.links] if english else []
    statements = lines.around(seeds)
    if not english:
        statements = [
            replace(one, confidence=(1 + one.confidence) / 4) for one in statements if one.section == "problem"
        ]
    return Reading(
        discussion,
        (prediction.pick + prediction.fact) / 2,
        prediction.verdict,
        links,
        statements,
        pinned,
        "request" if is_request > 0.5 else "bug",
        english and unsolved > _UNSOLVED and not _hints_at_a_fix(prediction),
    )


def _best(scores: Floats, count: int) -> list[int]:
    return [unit for unit in np.argsort(-scores, kind="stable")[:count].tolist() if scores[unit] > 0]


def _verified(link: Link, prediction: Prediction, verifier: Verifier) -> Link:
    """The chance that it judges its likeliest unit becomes the verifier's."""
    right, most = verifier.mark(evidence.of_mark(prediction, link), link.sign), max(link.about.values())
    return replace(link, chance=right, about={unit: share / most for unit, share in link.about.items()})


def _hints_at_a_fix(prediction: Prediction) -> bool:
    """The network overlooks fixes too often to be believed alone that there is none."""
    units, refuted = prediction.graph.discussion.units, prediction.verdict[:, VERDICTS.index("refuted")]
    return any(hints_at_a_fix(unit.text) for unit, doubt in zip(units, refuted, strict=True) if doubt < 0.5)


class _Lines:
    def __init__(self, prediction: Prediction, verifier: Verifier, max_words: int) -> None:
        self._prediction, self._verifier, self._max_words = prediction, verifier, max_words
        self._passages = Passages(prediction.graph.discussion)
        self._follows = cache(self._passages.follows)

    def around(self, seeds: Iterable[tuple[int, int]], *, ragged: bool = False) -> list[Statement]:
        """The likeliest lines that hold each unit, for the position in `FACTS` that comes with it."""
        found: dict[tuple[range, int], Statement] = {}
        for unit, kind in seeds:
            runs = (run for run in self._runs(unit) if len(run) == 1 or not self._opens_elsewhere(run, kind))
            fitting = (
                (run, passage)
                for run in runs
                if (passage := self._passages.of(run))
                and passage.words <= self._max_words
                and (ragged or not passage.ragged)
            )
            for run, passage in islice(fitting, _RUNS_PER_SEED):
                if (passage.units, kind) not in found:
                    found[passage.units, kind] = self._statement(run, passage, kind)
        return list(found.values())

    def _opens_elsewhere(self, run: range, kind: int) -> bool:
        """Whether it would take in another section's line, as a fix may take in the cause before it."""
        picked = self._prediction.pick[run.start]
        return bool(picked.argmax() != kind and picked.max() > 0.5)

    def _runs(self, unit: int) -> list[range]:
        """The few likeliest, and last the unit alone, in case none of them fits."""
        ends = product(self._ends(unit, -1), self._ends(unit, 1))
        likeliest = sorted(ends, key=lambda pair: -pair[0][1] * pair[1][1])[: 2 * _RUNS_PER_SEED]
        return list(
            dict.fromkeys([*(range(first, last + 1) for (first, _), (last, _) in likeliest), range(unit, unit + 1)])
        )

    def _ends(self, unit: int, step: int) -> Iterator[tuple[int, float]]:
        """Where a line that holds the unit may end in this direction, and how likely that is."""
        going = 1.0
        for at in range(unit, unit + step * _REACH, step):
            stops = float(self._prediction.ends[at, int(step > 0)])
            if not self._follows(at + (step > 0)):
                yield at, going
                return
            yield at, going * stops
            going *= 1 - stops

    def _statement(self, run: range, passage: Passage, kind: int) -> Statement:
        seen, section = evidence.of_line(self._prediction, passage, kind), SECTION_OF_FACT[kind]
        confidence, risk = self._verifier.line(seen, section)
        as_warning = self._verifier.line(seen, "disputed")
        clarity = evidence.clarity(self._prediction, passage.units)
        return Statement(run, section, confidence, self._held(passage.units, kind), risk, as_warning, clarity)

    def _held(self, units: range, kind: int) -> Held:
        main = units[self._prediction.good[units, kind].argmax()]
        settled, decided = (self._prediction.held[main, HELD.index(name)] for name in ("settled", "decided"))
        return "suggested" if settled + decided < _SETTLED else "decided" if decided > settled else "settled"
