"""The public Python API, its page and its example."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import bot
import summarizer
from summarizer import InputError, summarize

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
[THREAD] = bot.load_threads(str(ROOT / "examples" / "threads" / "quillpad-2817.json"))


@pytest.mark.parametrize("package", [bot, summarizer])
def test_each_public_name_exists_and_is_documented(package):
    for name in package.__all__:
        assert getattr(package, name).__name__ == name
        assert re.search(rf"`{name}\b", PAGE)
    assert not hasattr(package, "Dialect")


def test_importing_loads_nothing_heavy():
    script = """if True:
        import sys, bot, summarizer
        assert "pydantic" not in sys.modules
        from bot import *
        from summarizer import *
        assert not {"torch", "github", "sqlalchemy"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_example_prints_each_line_with_its_reason(capsys):
    runpy.run_path(str(ROOT / "examples" / "api.py"))["main"]()
    output, items = capsys.readouterr().out, summarize(THREAD, max_words=150, explain=True).items
    assert items
    assert all(f"{item.text!r}\n  {item.reason.why}" in output for item in items)


def test_the_code_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code, {})
    assert "Summary of 22 comments" in capsys.readouterr().out
    assert THREAD.title in (tmp_path / "summaries.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "lexrank"}, "method must be one of brief"),
        ({"device": "gpu"}, "device must be one of auto"),
        ({"max_words": 0}, "at least 1"),
        ({"percent": 0}, "above 0"),
        ({"thread": [THREAD]}, "Expected a Thread, not list"),
    ],
)
def test_a_bad_argument_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        summarize(**{"thread": THREAD} | options)
