"""Summarizes threads as they are read, and prints each summary as soon as it is ready."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import tee

from rich.console import Console

from bot.api import render_markdown
from bot.cli.failures import named
from bot.cli.options import Format
from bot.config.settings import SummarySettings
from bot.render.markdown import title
from bot.render.terminal import print_summary
from summarizer.engine import Summarizer
from summarizer.errors import BugbriefError
from summarizer.readers.llm.settings import Llm
from summarizer.summary import Request, Summary
from summarizer.thread import Thread
from summarizer.workers import summarize_all

_SECONDS_BETWEEN_NOTES = 5
_WORDS_OF_A_LINE = 20


def summaries(
    asked_for: Iterator[Request],
    settings: SummarySettings,
    llm: Llm | None,
    complain: Callable[[BugbriefError], None],
    *,
    percent: float | None,
    workers: int | None,
    explain: bool,
) -> Iterator[tuple[Thread, Summary]]:
    """Each thread with its summary. One on which the language model fails is complained of, and the others go on."""
    shown, asked = tee(asked_for)
    requests = (replace(each, percent=percent, explain=explain) for each in asked)
    encoder = str(settings.encoder) if settings.encoder else None
    results = (
        Summarizer(llm=llm).attempt(requests) if llm else summarize_all(requests, settings.device, encoder, workers)
    )
    for thread, result in zip((each.thread for each in shown), results, strict=True):
        if isinstance(result, BugbriefError):
            complain(named(thread.id, result))
        else:
            yield thread, result


def print_summaries(
    reports: Iterator[tuple[Thread, Summary]], output: Format, *, max_words: int, explain: bool
) -> None:
    """Print to standard output, with notes of progress on standard error while the results go elsewhere."""
    reports = _with_progress(reports)
    if output == "html":
        from bot.render.page.document import render_page

        if found := list(reports):
            print(render_page(found, explain=explain))
        return
    console = Console()
    for done, (thread, summary) in enumerate(reports):
        if done and output != "json":
            print()
        _print(summary, thread, output, console)
        if not summary.items and max_words < _WORDS_OF_A_LINE:
            print(f"bugbrief: --words {max_words} may be too few for any line.", file=sys.stderr)


def _with_progress(reports: Iterator[tuple[Thread, Summary]]) -> Iterator[tuple[Thread, Summary]]:
    noted = 0.0
    for done, report in enumerate(reports, 1):
        yield report
        now = time.monotonic()
        # Counted from the first summary, since loading the model does not make a job long.
        noted = noted or now
        if now - noted > _SECONDS_BETWEEN_NOTES and not sys.stdout.isatty():
            print(f"{done:,} threads summarized", file=sys.stderr)
            noted = now


def _print(summary: Summary, thread: Thread, output: Format, console: Console) -> None:
    match output:
        case "text":
            print_summary(summary, thread, console)
        case "markdown":
            print(title(thread), render_markdown(thread, summary), sep="\n\n")
        case "json":
            # All in ASCII, so that no character can steer a terminal or pass for a line end.
            print(json.dumps(summary.model_dump(mode="json", exclude_none=True)))
