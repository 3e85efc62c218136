"""The selection phase: beam search over believability-weighted vectors, then informativeness enhancement."""

from collections.abc import Sequence
from math import inf

from torch import Tensor

from summarizer.bugsum.enhancement import enhance
from summarizer.bugsum.measures import Measures
from summarizer.bugsum.parameters import Parameters
from summarizer.bugsum.search import Budget, beam_search
from summarizer.extracts import units_of


def weigh(vectors: Tensor, beliefs: Sequence[float]) -> Tensor:
    """Bscore times the vector, for each sentence. Their sum is the full-text vector (formula 3)."""
    return vectors * vectors.new_tensor(beliefs)[:, None]


def select(
    measures: Measures,
    beliefs: Sequence[float],
    words: Sequence[int | None],
    budget: Budget,
    parameters: Parameters,
    required: Sequence[int] = (),
) -> list[int]:
    """The sentences to show, in thread order: those `required`, and more while the budget lasts.

    `words` is each sentence's cost, or None for one that must not be chosen.
    """
    vectors = weigh(measures.vectors, beliefs)
    costs = vectors.new_tensor(_costs(measures, beliefs, words, required))
    chosen, share = list(required), 1 - parameters.enhancement
    searched = _left(Budget(round(budget.lines * share), budget.words * share), chosen, words)
    chosen += beam_search(vectors, vectors.sum(0) - vectors[chosen].sum(0), costs, searched, parameters.beam)
    return enhance(vectors, measures.types, costs, chosen, _left(budget, chosen, words))


def _left(budget: Budget, chosen: Sequence[int], words: Sequence[int | None]) -> Budget:
    return budget.less(len(chosen), sum(words[at] or 0 for at in chosen))


def _costs(
    measures: Measures, beliefs: Sequence[float], words: Sequence[int | None], required: Sequence[int]
) -> list[float]:
    """Infinite also for a repeat, and for a refuted sentence, whose zero vector would pass for harmless filling."""
    texts = [tuple(unit.text.lower().split()) for unit in units_of(measures.posts)]
    said, costs = {texts[at] for at in required}, [inf] * len(texts)
    for at in sorted(range(len(texts)), key=lambda at: -beliefs[at]):
        if (cost := words[at]) is not None and beliefs[at] > 0 and texts[at] not in said:
            said.add(texts[at])
            costs[at] = cost
    return costs
