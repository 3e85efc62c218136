import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.trust.abuse import is_abusive
from tests.summarizer.trust.passages import passages


@pytest.mark.parametrize("text", passages("abusive"))
def test_insults_threats_and_swearing_are_abusive(text):
    assert is_abusive(text)


@pytest.mark.parametrize("text", passages("civil"))
def test_technical_words_names_and_blaming_oneself_are_not(text):
    assert not is_abusive(text)


@given(st.text(), st.text())
def test_no_surrounding_text_hides_an_insult(before, after):
    assert is_abusive(f"{before}\nWhat morons.\n{after}")


@pytest.mark.parametrize("unit", ["a", "a ", "a1", "f*", "*", "you are ", "whoever is stupid x ", "\u0301"])
def test_hostile_repeats_take_linear_time(unit):
    start = time.process_time()
    is_abusive(unit * (100_000 // len(unit)))
    assert time.process_time() - start < 3
