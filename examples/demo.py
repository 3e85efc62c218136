"""Runs the real bot over a temporary copy of the example threads, and shows the comments that it wrote."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.text import Text

from bot.render.comment import is_summary
from connectors.files import read_threads

CONFIG = """\
dry_run = false

[policy]
quiet_for = "0s"
post_when = "always"

[[tracker]]
kind = "folder"
url = "threads"
"""


def main() -> None:
    with TemporaryDirectory(prefix="bugbrief-demo-") as name:
        folder = Path(name)
        shutil.copytree(Path(__file__).with_name("threads"), folder / "threads")
        (folder / "bot.toml").write_text(CONFIG)
        bugbrief = Path(sys.executable).with_name("bugbrief")
        if code := subprocess.call([bugbrief, "run", "--once", "--config", folder / "bot.toml"]):
            sys.exit(code)
        for path in sorted((folder / "threads").glob("*.json")):
            show(path)


def show(path: Path) -> None:
    [thread] = read_threads(path)
    summaries = [comment.body for comment in thread.comments if is_summary(comment.body)]
    if len(summaries) != 1:
        sys.exit(f"The bot left {len(summaries)} comments on {path.name}, where one was due.")
    title, source = Text(thread.title, "bold"), Text(f"examples/threads/{path.name}")
    Console().print("", Panel(Markdown(summaries[0]), title=title, subtitle=source, padding=(1, 2)))


if __name__ == "__main__":
    main()
