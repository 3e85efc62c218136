"""Made-up passages, one a line. ⏎ stands for a line break, and ## starts a heading. None is ever run."""

from pathlib import Path


def passages(name):
    lines = (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if not line.startswith("##")]
