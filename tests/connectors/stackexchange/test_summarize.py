"""`bugbrief summarize` on a discussion, with each real method and both kinds of budget."""

import json
from typing import get_args

import pytest
from typer.testing import CliRunner

from bot.cli import app
from summarizer.errors import InputError
from summarizer.summary import Method
from tests.servers.stackexchange import LINK


def summarize(*arguments):
    return CliRunner().invoke(app, ["summarize", "--device", "cpu", *arguments])


@pytest.mark.parametrize("method", get_args(Method))
def test_the_smallest_percentage_has_the_question_and_an_answer(method):
    items = json.loads(summarize(LINK, "--method", method, "--percent", "1", "--format", "json").stdout)["items"]
    assert [item["comment"] > 1 for item in items] == [False, True]


@pytest.mark.parametrize("method", get_args(Method))
def test_html_is_shown_as_text_and_code(method):
    shown = summarize(LINK.removeprefix("https://"), "--method", method).stdout
    assert "My client hangs in `readLine()` and never returns." in shown
    assert "</" not in shown


def test_all_of_a_discussion_keeps_its_code_as_written():
    shown = summarize(LINK, "--method", "holirank", "--percent", "100%").stdout
    assert "      List<String> lines = new ArrayList<>();\n      lines.add(reader.readLine());\n" in shown
    assert "it doesn't hang now." in shown


def test_a_missing_question_is_named_and_the_others_go_on():
    result = summarize("https://stackoverflow.com/q/5", LINK, "--method", "holirank")
    assert result.exit_code == 1
    assert "https://stackoverflow.com/q/5: stackoverflow.com has no such post" in result.stderr
    assert "readLine" in result.stdout


@pytest.mark.parametrize("percent", ["0", "-5", "101", "nan", "half", ""])
def test_a_percentage_out_of_range_is_bad_usage(percent):
    result = summarize(LINK, "--percent", percent)
    assert result.exit_code == 2
    assert "Invalid value" in result.stderr


def test_words_and_percent_exclude_each_other():
    error = summarize(LINK, "--percent", "5", "--words", "50").exception
    assert isinstance(error, InputError)
    assert "only one" in str(error)
