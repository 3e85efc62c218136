from itertools import combinations
from math import comb, inf

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from summarizer.bugsum import search
from summarizer.bugsum.classifier import TYPES
from summarizer.bugsum.enhancement import enhance, shortfall
from summarizer.bugsum.search import Budget, beam_search, gains

FIGURE_4 = torch.tensor([[3.0, 0], [0, 2], [2, 0], [0, 1]])


def loss(vectors, chosen):
    return float(torch.nn.functional.mse_loss(vectors[list(chosen)].sum(0), vectors.sum(0)))


def found(vectors, words, budget, width):
    return beam_search(vectors, vectors.sum(0), torch.tensor(words, dtype=vectors.dtype), budget, width)


def extensions(chosen, words, budget):
    room = budget.words - sum(words[at] for at in chosen)
    fitting = [at for at, size in enumerate(words) if at not in chosen and size <= room and size < inf]
    return [frozenset({*chosen, at}) for at in fitting if len(chosen) < budget.lines]


def is_full(chosen, words, budget):
    spent = sum(words[at] for at in chosen)
    within = len(chosen) <= budget.lines and spent <= budget.words and spent < inf
    return within and not extensions(chosen, words, budget)


@st.composite
def cases(draw, most=7):
    words = draw(st.lists(st.sampled_from([1, 2, 3, 5, 8, inf]), min_size=1, max_size=most))
    seeded = torch.Generator().manual_seed(draw(st.integers(0, 1000)))
    budget = Budget(draw(st.integers(0, most)), draw(st.integers(0, 20) | st.just(inf)))
    return torch.randn(len(words), 4, generator=seeded, dtype=torch.float64), words, budget


def test_the_losses_are_those_of_the_papers_figure_4():
    full_text = FIGURE_4.sum(0)
    assert (full_text.square().sum() - gains(FIGURE_4, full_text)[0]) / 2 == 6.5
    rest = full_text - FIGURE_4[0]
    assert ((rest.square().sum() - gains(FIGURE_4, rest)[1:3]) / 2).tolist() == [2.5, 4.5]


@pytest.mark.parametrize("width", [1, 8])
def test_a_new_feature_beats_a_redundant_one(width):
    assert found(FIGURE_4, [1] * 4, Budget(2), width) == [0, 1]


@given(cases())
def test_a_wide_beam_finds_what_brute_force_does(case):
    vectors, words, budget = case
    sets = (one for size in range(len(words) + 1) for one in combinations(range(len(words)), size))
    least = min(loss(vectors, one) for one in sets if is_full(one, words, budget))
    chosen = found(vectors, words, budget, comb(7, 3))
    assert is_full(chosen, words, budget)
    assert loss(vectors, chosen) == pytest.approx(least)


@given(cases(most=12), st.integers(2, 4))
def test_a_narrow_beam_follows_algorithm_1(case, width):
    vectors, words, budget = case
    old, finished = extensions((), words, budget), []
    while old:
        finished += [one for one in old if is_full(one, words, budget)]
        new = {longer for one in old for longer in extensions(one, words, budget)}
        finished += [one for one in new if is_full(one, words, budget)]
        old = sorted(new.difference(finished), key=lambda one: loss(vectors, one))[:width]
    assert found(vectors, words, budget, width) == sorted(min(finished, key=lambda one: loss(vectors, one), default=()))


def test_the_beam_escapes_a_start_that_misleads_greedy_search():
    vectors, target = torch.tensor([[3.0, 3], [4, 0], [0, 4]]), torch.tensor([4.0, 4])
    assert 0 in beam_search(vectors, target, torch.ones(3), Budget(2), 1)
    assert beam_search(vectors, target, torch.ones(3), Budget(2), 2) == [1, 2]


@given(cases(most=12))
def test_a_search_in_rounds_still_fills_the_budget(case):
    vectors, words, budget = case
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_CANDIDATES", 3)
        patch.setattr(search, "_ROUND", 2)
        chosen = found(vectors, words, budget, 2)
    assert len(set(chosen)) == len(chosen)
    assert is_full(chosen, words, budget)


def test_the_shortfall_is_that_of_the_papers_example():
    types = torch.tensor([0] * 30 + [1] * 30 + [2] * 40)
    chosen = [0, 1, *range(30, 34), *range(60, 64)]
    assert dict(zip(TYPES, shortfall(types, chosen).tolist(), strict=True)) == pytest.approx(
        {"reproduction": 0.1, "solution": -0.1, "other": 0}
    )


def test_enhancement_adds_the_best_sentence_of_the_lacking_type_that_fits():
    vectors, types = torch.tensor([9.0, 8, 1, 2, 3]).diag(), torch.tensor([1, 1, 0, 0, 0])
    assert enhance(vectors, types, torch.tensor([1.0, 1, 1, 1, 9]), [0], Budget(1, 5)) == [0, 3]
