from hypothesis import given
from hypothesis import strategies as st

from summarizer.believability import Opinion, believability


def test_support_adds_the_supporters_own_believability():
    assert believability(3, [Opinion(1, 0, 1), Opinion(2, 1, 0.5)]) == [2.5, 1.5, 1]


def test_a_dispute_that_is_itself_refuted_loses_its_weight():
    assert believability(2, [Opinion(1, 0, -1)]) == [0, 1]
    assert believability(3, [Opinion(1, 0, -1), Opinion(2, 1, -1)]) == [1, 0, 1]


def test_an_endless_chain_of_agreement_stays_finite():
    opinions = [Opinion(at + step, at, 1) for at in range(4998) for step in (1, 2)]
    assert believability(5000, opinions)[0] == 1e6


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 5), st.floats(-1, 1)), max_size=12))
def test_every_score_satisfies_the_formula(draws):
    opinions = [Opinion(judged + ahead, judged, opinion) for judged, ahead, opinion in draws]
    scores = believability(10, opinions)
    for at, score in enumerate(scores):
        assert score == max(0, 1 + sum(scores[one.judge] * one.opinion for one in opinions if one.judged == at))
