import pytest

from summarizer.text.parsing.units import parse
from summarizer.text.quoting import Quotation, adjoin, quote


def quoted(body, start=0, stop=None):
    return quote(body, parse(body, "markdown").units[start:stop])


def test_a_lead_in_keeps_its_fenced_snippet():
    body = "Try this:\n```vim\nset nofsync\n```"
    assert quoted(body + "\nThanks", 0, 2) == Quotation("text", body)


def test_an_unfenced_snippet_is_marked_by_its_offset():
    assert quoted("Try this:\n  sync = false;") == Quotation("text", "Try this:\n  sync = false;", 10)


def test_steps_keep_their_numbers_and_a_single_step_loses_it():
    assert quoted("1. Open it\n2. Save it").text == "1. Open it\n2. Save it"
    assert quoted("1. Open it\n2. Save it", 1).text == "Save it"


def test_a_snippet_keeps_its_shape():
    assert quoted("```\n    if a:\n        b()\n```") == Quotation("code", "if a:\n    b()")


def test_a_piece_of_a_snippet_says_where_it_was_cut():
    text = quoted("```\n" + "step();\n" * 30 + "```", 1, 2).text
    assert text == "[…]\n" + "step();\n" * 12 + "[…]"


def test_an_overlong_sentence_loses_its_tail_and_an_overlong_run_is_refused():
    assert quoted("It is " + "very " * 100 + "slow.").text == "It is " + "very " * 67 + "[…]"
    assert quoted("It is very slow. " * 20) is None
    assert quoted("x" * 5000) is None


@pytest.mark.parametrize(
    ("body", "start"), [("Write to ana@example.org about it.", 0), ("Log in with password:\n\nhunter2x", 1)]
)
def test_a_secret_is_never_quoted(body, start):
    assert quoted(body, start) is None


@pytest.mark.parametrize(
    ("between", "expected"),
    [(" ", True), ("\n\n- ", True), ("\n> not mine\n", False), (" <!-- hidden --> ", False), ("\n## Logs\n", False)],
)
def test_units_adjoin_only_if_nothing_was_set_aside_between_them(between, expected):
    body = f"It hangs.{between}It is new."
    assert adjoin(body, *parse(body, "markdown").units) is expected
