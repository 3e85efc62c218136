"""Reading and rendering as the command line does them, for other programs."""

from os import PathLike
from pathlib import Path

from bot.commands.parse import to_summarize
from bot.render.comment import render_comment
from connectors.base import Dialect
from connectors.files import read_threads
from summarizer.summary import Summary
from summarizer.thread import Thread

_MARKDOWN = Dialect("markdown", max_chars=65_536, cite="link", shows_numbers=False)


def load_threads(path: str | PathLike[str]) -> list[Thread]:
    """The threads of a file or an export, without commands and earlier summaries. Raises `InputError`."""
    return [to_summarize(thread) for thread in read_threads(Path(path))]


def render_markdown(thread: Thread, summary: Summary) -> str:
    """The comment as the bot would post it on GitHub, with all quoted text inert."""
    return render_comment(summary, thread, _MARKDOWN, count=thread.replies)
