"""Summarizes threads as they are read, and prints each summary as soon as it is ready."""

import io
import json
import sys
import time
from collections.abc import Iterator
from itertools import chain, tee

from rich.console import Console

from bot.cli.summarize import Format
from bot.render.comment import render_comment
from bot.render.markdown import title
from bot.render.terminal import print_summary
from bot.settings import SummarySettings
from connectors.base import Dialect
from summarizer.summary import Request, Summary
from summarizer.thread import Thread

_MARKDOWN = Dialect("markdown", max_chars=65_536, cite="link", shows_numbers=False)
_SECONDS_BETWEEN_NOTES = 5


def print_summaries(
    threads: Iterator[Thread], settings: SummarySettings, output: Format, percent: float | None
) -> None:
    """Print to standard output, with notes of progress on standard error while the results go elsewhere."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe a legacy encoding, which lacks most of what threads hold.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    console = Console()
    noted = 0.0
    for done, (thread, summary) in enumerate(_summaries(threads, settings, percent), 1):
        if done > 1 and output != "json":
            print()
        _print(summary, thread, output, console)
        now = time.monotonic()
        # Counted from the first summary, since loading the model does not make a job long.
        noted = noted or now
        if now - noted > _SECONDS_BETWEEN_NOTES and not sys.stdout.isatty():
            print(f"{done:,} threads summarized", file=sys.stderr)
            noted = now


def _summaries(
    threads: Iterator[Thread], settings: SummarySettings, percent: float | None
) -> Iterator[tuple[Thread, Summary]]:
    # The model takes seconds to load, which a mistyped file name should not have to wait for.
    if (first := next(threads, None)) is None:
        return
    from summarizer.engine import Summarizer

    shown, asked = tee(chain([first], threads))
    requests = (Request(thread, settings.method, settings.max_words, percent=percent) for thread in asked)
    engine = Summarizer(settings.device, str(settings.encoder) if settings.encoder else None)
    yield from zip(shown, engine.summarize(requests), strict=True)


def _print(summary: Summary, thread: Thread, output: Format, console: Console) -> None:
    match output:
        case "text":
            print_summary(summary, thread, console)
        case "markdown":
            print(
                title(thread), render_comment(summary, thread, _MARKDOWN, count=thread.replies), sep="\n\n", flush=True
            )
        case "json":
            # All in ASCII, so that no character can steer a terminal or pass for a line end.
            print(json.dumps(summary.model_dump(mode="json", exclude_none=True)), flush=True)
