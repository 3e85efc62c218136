"""Dynamic selection (section 3.4, algorithm 1): beam search for the sentences whose vectors best add up to a target."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import torch
from torch import Tensor

# The search costs the square of its candidates. Past these sizes it runs in rounds, each over the best that are left.
_CANDIDATES = 1024
_ROUND = 256


@dataclass(frozen=True)
class Budget:
    """The most sentences and the most words to choose."""

    lines: int
    words: float = inf

    def less(self, lines: int, words: float) -> "Budget":
        return Budget(self.lines - lines, self.words - words)


class _Beam(NamedTuple):
    """One row for each set of sentences that can still grow."""

    taken: Tensor
    loss: Tensor
    words_left: Tensor
    change: Tensor
    """What each further sentence would add to the loss."""


def gains(vectors: Tensor, target: Tensor) -> Tensor:
    """How far each vector alone lowers the squared error against `target`."""
    lengths: Tensor = torch.linalg.vector_norm(vectors, dim=1)
    return 2 * (vectors @ target) - lengths.square()


def beam_search(vectors: Tensor, target: Tensor, words: Tensor, budget: Budget, width: int) -> list[int]:
    """Of the sets that fill the budget, the one found to have the least MSE between its sum and `target`.

    A sentence whose `words` are infinite is never chosen. The positions come back in rising order.
    """
    chosen: list[int] = []
    words = words.clone()
    while budget.lines > 0 and (fits := words.isfinite() & (words <= budget.words)).any():
        best = gains(vectors, target).masked_fill(~fits, -inf).argsort(descending=True, stable=True)
        pool = best[: min(_CANDIDATES, int(fits.sum()))]
        part = Budget(min(budget.lines, _ROUND), budget.words)
        found = pool[_search(vectors[pool].double(), target.double(), words[pool], part, width)]
        chosen += found.tolist()
        target, budget = target - vectors[found].sum(0), budget.less(len(found), float(words[found].sum()))
        words[found] = inf
    return sorted(chosen)


def _search(vectors: Tensor, target: Tensor, words: Tensor, budget: Budget, width: int) -> Tensor:
    """Which sentences to take, each of which fits the budget alone. The loss is kept less that of the empty set."""
    overlap = 2 * vectors @ vectors.T
    nothing = torch.zeros(1, len(words), dtype=torch.bool, device=words.device)
    beam = _Beam(nothing, target.new_zeros(1), words.new_full((1,), budget.words), -gains(vectors, target)[None])
    best, least = nothing[0], inf
    for size in range(1, budget.lines + 1):
        left = beam.words_left[:, None] - words
        losses = (beam.loss[:, None] + beam.change).masked_fill(beam.taken | (left < 0), inf)
        grows = _can_grow(beam.taken, words, left) & (size < budget.lines)
        loss, at = losses.masked_fill(grows, inf).flatten().min(0)
        if loss < least:
            row, sentence = divmod(int(at), len(words))
            best, least = beam.taken[row].clone(), float(loss)
            best[sentence] = True
        # As in the paper, every single sentence is tried as a start.
        keep = len(words) if size == 1 and width > 1 else width
        rows, sentences, taken = _best_distinct(beam.taken, losses.masked_fill(~grows, inf), keep, size)
        if not len(rows):
            break
        beam = _Beam(taken, losses[rows, sentences], left[rows, sentences], beam.change[rows] + overlap[sentences])
    return best


def _can_grow(taken: Tensor, words: Tensor, left: Tensor) -> Tensor:
    """For each set and each sentence added to it, whether yet another would fit in the words `left`."""
    free = torch.nn.functional.pad(words.masked_fill(taken, inf), (0, 1), value=inf)
    two, where = free.topk(2, largest=False)
    shortest_other = two[:, :1].repeat(1, len(words) + 1).scatter(1, where[:, :1], two[:, 1:])[:, :-1]
    return shortest_other.isfinite() & (shortest_other <= left)


def _best_distinct(taken: Tensor, losses: Tensor, keep: int, size: int) -> tuple[Tensor, Tensor, Tensor]:
    """The `keep` best extensions that are different sets: their rows, their new sentences, and the sets."""
    # One set is reached once for each of its subsets in the beam.
    reach = min(keep * min(size, len(taken)), int(losses.isfinite().sum()))
    order = losses.flatten().topk(reach, largest=False).indices
    rows, sentences = order // losses.shape[1], order % losses.shape[1]
    sets = taken[rows].scatter(1, sentences[:, None], True)
    firsts: dict[bytes, int] = {}
    for at, members in enumerate(sets.cpu().numpy()):
        firsts.setdefault(members.tobytes(), at)
    kept = list(firsts.values())[:keep]
    return rows[kept], sentences[kept], sets[kept]
