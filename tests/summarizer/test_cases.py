"""Small made-up threads, each of which stands for a kind of fault. `why` in expect.jsonl is the rule."""

import json
from pathlib import Path

import pytest

from bot import render_markdown
from bot.commands.parse import to_summarize
from connectors.files import read_threads
from summarizer import InputError, Request

CASES = Path(__file__).parent / "cases"


def readable_threads(path):
    try:
        yield from map(to_summarize, read_threads(path))
    except InputError:
        assert "one-bad-bug" in path.name


@pytest.mark.parametrize(
    "case", [*map(json.loads, (CASES / "expect.jsonl").read_text("utf-8").splitlines())], ids=lambda case: case["file"]
)
def test_the_case_holds(summarizer, case):
    threads = list(readable_threads(CASES / case["file"]))
    shown = "\n".join(map(render_markdown, threads, summarizer.summarize(map(Request, threads))))
    assert [text for text in case.get("must", ()) if text not in shown] == [], case["why"]
    assert [text for text in case.get("must_not", ()) if text in shown] == [], case["why"]
    assert [text for text, other in case.get("only_with", {}).items() if text in shown and other not in shown] == []
