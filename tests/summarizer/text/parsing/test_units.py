from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.text.parsing.units import parse


def texts(body, markup="markdown"):
    return [unit.text for unit in parse(body, markup).units]


def kinds(body, markup="markdown"):
    return [unit.kind for unit in parse(body, markup).units]


@pytest.mark.parametrize("markup", ["markdown", "plain"])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Use a pool, e.g. four threads.", ["Use a pool, e.g. four threads."]),
        ("Fails on drive C. Reboot helps.", ["Fails on drive C.", "Reboot helps."]),
        ("It broke in 2.4. The nightly is fine.", ["It broke in 2.4.", "The nightly is fine."]),
        ("It hung.Reboot helped.", ["It hung.", "Reboot helped."]),
        ("Edit app.py and use etree.Element for it.", ["Edit app.py and use etree.Element for it."]),
        ("Call `a. B()` first. Then wait.", ["Call `a. B()` first.", "Then wait."]),
        ("It hangs when\nthe lid closes.", ["It hangs when\nthe lid closes."]),
        ("-open it\n-click Save", ["open it", "click Save"]),
        ("Tried:\n\n-reboot\n-reinstall", ["Tried:", "reboot", "reinstall"]),
        ("Hmm .. Still broken", ["Hmm ..", "Still broken"]),
        ("See ☝ above. It works.", ["See ☝ above.", "It works."]),
        ("请更新GPU驱动。然后重启。", ["请更新GPU驱动。", "然后重启。"]),
        ("Vec<Foo> in __init__ is wrong.", ["Vec<Foo> in __init__ is wrong."]),
        ("First.\r\nSecond one.\r\n", ["First.", "Second one."]),
        ("> Try 2.1\nStill fails.", ["Still fails."]),
        ("Am 3. Mai schrieb X <\nx@example.org>:\n> Try 2.1\nStill fails.", ["Still fails."]),
        ("On Tue, 4 May 2021, Ana wrote:\n> Try 2.1\n\nStill fails.", ["Still fails."]),
        ("(In reply to Ana from comment #3)\n> Try 2.1\n\nStill fails.", ["Still fails."]),
        ("Still fails.\n-- \nAna Berg, Acme Ltd", ["Still fails."]),
        ("Still fails.\n\nSent from my phone", ["Still fails."]),
        ("### Steps to reproduce\n\nSave twice.\n\n### Logs\n\n_No response_", ["Save twice."]),
    ],
)
def test_prose_becomes_the_sentences_that_a_reader_sees(body, expected, markup):
    assert texts(body, markup) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<!-- Say what broke -->\nIt hangs.", ["It hangs."]),
        ("It hangs.\n<!-- my key\n\nis here", ["It hangs."]),
        ("It hangs on <!-- alone. Odd.", ["It hangs on <!-- alone.", "Odd."]),
        ("~~Fixed in 2.1.~~ It is back.", ["It is back."]),
        ("~It works~ It is back.", ["It is back."]),
        ("Copy ~ana/a to ~/b in ~5 ms.", ["Copy ~ana/a to ~/b in ~5 ms."]),
        ("Write `<!--` there. It hangs.", ["Write `<!--` there.", "It hangs."]),
        ("```\n<!-- kept -->\n```", ["<!-- kept -->"]),
    ],
)
def test_hidden_and_struck_out_text_is_set_aside(body, expected):
    assert texts(body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("~~~\nIt works.\n~~~", ["code"]),
        ("````\n```\nIt works.\n```\n````\nDone.", ["code", "text"]),
        ("Run:\n```sh\nmake clean```\nIt helps.", ["text", "code"]),
        ("It dies here:\n#3 0x4f in draw()\n#4 0x50 in main()\nAny idea?", ["text", "log", "text"]),
        ('Traceback (most recent call last):\n  File "a.py", line 1\n    go\nKeyError: 1', ["log"]),
        ("if (a) {\n  return b;\n}\nThis is the place.", ["code", "text"]),
        ('<disk type="file">\n  <source file="a"/>\n</disk>', ["xml"]),
    ],
)
def test_code_xml_and_logs_are_told_from_prose(body, expected):
    assert kinds(body) == expected


def test_an_indent_makes_code_only_where_the_tracker_shows_it_so():
    body = "    Take the lock before the flush, so that\n    the writer cannot pass it."
    assert (kinds(body), kinds(body, "plain")) == (["code"], ["text"])


def test_a_unit_knows_its_heading_its_step_and_the_quote_that_it_answers():
    parsed = parse("## Steps\n1. Open it. Wait.\n2. Save\n\n>> old\n> Try 2.1\n\nNo luck.", "markdown")
    assert [(unit.heading, unit.step, unit.quote) for unit in parsed.units] == [
        ("## Steps", 1, None),
        ("## Steps", 1, None),
        ("## Steps", 2, None),
        ("## Steps", None, 0),
    ]
    assert parsed.quotes == ("Try 2.1",)


def test_a_long_snippet_comes_in_pieces_that_know_where_it_goes_on():
    units = parse("```\n" + "step();\n" * 30 + "```", "markdown").units
    assert [(unit.cut_above, unit.cut_below) for unit in units] == [(False, True), (True, True), (True, False)]


PIECES = [
    *"\n\n\n .:`>#-*~[]()<\x1f\x00é。",
    "\r\n",
    "```",
    "<!--",
    "-->",
    "1. ",
    "It works",
    "a = b;",
    "http://a.b/c",
    "-- ",
]
BODIES = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40).map("".join)


@given(BODIES, st.sampled_from(["markdown", "plain"]))
def test_units_are_the_bodys_own_characters_in_order(body, markup):
    units = parse(body, markup).units
    assert all(unit.text == body[unit.start : unit.end] == unit.text.strip() != "" for unit in units)
    assert all(earlier.end <= later.start for earlier, later in pairwise(units))
