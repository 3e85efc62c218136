import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_demo_shows_a_comment_for_each_example_and_leaves_them_untouched():
    before = {path: path.read_bytes() for path in (EXAMPLES / "threads").iterdir()}
    result = subprocess.run([sys.executable, EXAMPLES / "demo.py"], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Summary of") == result.stdout.count("Problem") == len(before)
    assert "fsync_on_save = false" in result.stdout
    assert {path: path.read_bytes() for path in (EXAMPLES / "threads").iterdir()} == before
