import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from summarizer.lexrank import DAMPING, lexrank


def test_the_middle_of_a_path_gets_the_share_worked_out_by_hand():
    # middle = 0.05 + 0.85 · 2 · end and end = 0.05 + 0.85 · middle / 2
    edges = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], bool)
    assert lexrank(edges) == pytest.approx([19 / 74, 36 / 74, 19 / 74])


@given(st.integers(1, 8).flatmap(lambda size: arrays(bool, (size, size))))
def test_the_ranks_are_the_random_surfers_stationary_distribution(edges):
    size = len(edges)
    follow = np.array([row / row.sum() if row.any() else np.full(size, 1 / size) for row in edges])
    solved = np.linalg.solve(np.eye(size) - DAMPING * follow.T, np.full(size, (1 - DAMPING) / size))
    assert lexrank(edges) == pytest.approx(solved)


def test_no_units_have_no_ranks():
    assert lexrank(np.zeros((0, 0), bool)).size == 0
