"""Informativeness enhancement (section 3.5): add sentences of the types that the summary has too few of."""

from collections.abc import Sequence
from math import inf

import torch
from torch import Tensor

from summarizer.bugsum.classifier import TYPES
from summarizer.bugsum.search import Budget, gains


def shortfall(types: Tensor, chosen: Sequence[int]) -> Tensor:
    """For each information type, its share of the report's sentences less its share of those `chosen`."""
    in_report, in_summary = (torch.bincount(some, minlength=len(TYPES)) for some in (types, types[list(chosen)]))
    return in_report / len(types) - in_summary / max(1, len(chosen))


def enhance(vectors: Tensor, types: Tensor, words: Tensor, chosen: Sequence[int], budget: Budget) -> list[int]:
    """`chosen`, then while `budget` lasts the sentence of the most lacking type that lowers the loss most."""
    chosen, words = list(chosen), words.clone()
    words[chosen] = inf
    gain = gains(vectors, vectors.sum(0) - vectors[chosen].sum(0))
    while budget.lines > 0 and (fits := words.isfinite() & (words <= budget.words)).any():
        lack = shortfall(types, chosen)[types].masked_fill(~fits, -inf)
        best = int(gain.masked_fill(lack < lack.max(), -inf).argmax())
        chosen.append(best)
        budget = budget.less(1, float(words[best]))
        words[best] = inf
        gain -= 2 * (vectors @ vectors[best])
    return sorted(chosen)
