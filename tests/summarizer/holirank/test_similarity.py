from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.holirank.meta import Meta
from summarizer.holirank.names import Names
from summarizer.holirank.similarity import cosine, similarity


def unit(terms="", types="", variables="", invocations=""):
    return Meta(terms.split(), Names(*(frozenset(names.split()) for names in (types, variables, invocations))))


def test_the_cosine_weighs_each_term_by_its_count_and_rarity():
    common, rare = log(3 / 2), log(3)
    expected = 2 * common * common / sqrt((4 * common**2 + rare**2) * (common**2 + rare**2))
    assert cosine([["lock", "lock", "file"], ["lock", "save"], ["menu"]])[0] == pytest.approx([1, expected, 0])


def test_similarity_is_the_norm_over_the_shared_kinds_divided_by_its_maximum():
    code = unit("read", types="File Reader", variables="path", invocations="read open close")
    prose = unit("read", types="Reader", invocations="read")
    # V = ⟨1, 1/2, 1/3⟩. Only one unit has variables, so they are no dimension.
    assert similarity([code, prose, unit("other")])[0, 1] == pytest.approx(sqrt(1 + 1 / 4 + 1 / 9) / sqrt(3))


def test_a_shared_kind_with_nothing_in_common_lowers_the_similarity():
    units = [unit("read", types="File"), unit("read", types="Socket"), unit("read"), unit("other")]
    assert similarity(units)[0] == pytest.approx([1, 1 / sqrt(2), 1, 0])


BAGS = st.lists(st.sampled_from("abcd"), max_size=4).map(" ".join)


@given(st.lists(st.builds(unit, BAGS, BAGS, BAGS, BAGS), min_size=1, max_size=6))
def test_similarity_is_symmetric_and_between_0_and_1(units):
    found = similarity(units)
    assert np.allclose(found, found.T)
    assert ((found >= 0) & (found < 1 + 1e-6)).all()
