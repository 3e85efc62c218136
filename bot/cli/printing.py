"""Summarizes threads as they are read, and prints each summary as soon as it is ready."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import tee
from typing import TypeVar

from rich.console import Console

from bot.api import render_markdown
from bot.cli.failures import complaint, exit_code, named
from bot.cli.options import Format
from bot.config.settings import SummarySettings
from bot.logs import redact
from bot.render.digest.listing import digest_markdown, print_rows, record_of
from bot.render.digest.wording import Scope, place
from bot.render.markdown import title
from bot.render.news import news_markdown, news_record, print_news
from bot.render.terminal import print_summary
from summarizer.digest import Row
from summarizer.engine import Summarizer
from summarizer.errors import BugbriefError
from summarizer.news import News, news_of
from summarizer.readers.llm.settings import Llm
from summarizer.summary import Request, Summary
from summarizer.thread import Thread
from summarizer.workers import summarize_all

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_NOTES = 5
_WORDS_OF_A_LINE = 20


class Complaints:
    """Tells of each failure after which the rest goes on."""

    exit_code = 0

    def __call__(self, error: BugbriefError) -> None:
        self.exit_code = max(self.exit_code, exit_code([error]))
        print(redact(complaint(error)), file=sys.stderr)


def summaries(
    asked_for: Iterator[Request],
    settings: SummarySettings,
    llm: Llm | None,
    complain: Callable[[BugbriefError], None],
    *,
    percent: float | None,
    workers: int | None,
    explain: bool,
) -> Iterator[tuple[Request, Summary]]:
    """Each request with its summary. One on which the language model fails is complained of, and the others go on."""
    shown, asked = tee(asked_for)
    requests = (replace(each, percent=percent, explain=explain) for each in asked)
    encoder = str(settings.encoder) if settings.encoder else None
    results = (
        Summarizer(llm=llm).attempt(requests) if llm else summarize_all(requests, settings.device, encoder, workers)
    )
    for request, result in zip(shown, results, strict=True):
        if isinstance(result, BugbriefError):
            complain(named(request.thread.id, result))
        else:
            yield request, result


def print_summaries(
    reports: Iterator[tuple[Request, Summary]], output: Format, *, max_words: int, explain: bool, since: datetime | None
) -> None:
    """Print to standard output, with notes of progress on standard error while the results go elsewhere."""
    if not sys.stdout.isatty():
        reports = with_progress(reports, lambda done: f"{done:,} threads summarized")
    if output == "html":
        from bot.render.page.document import render_page

        if found := [(request.thread, summary) for request, summary in reports]:
            print(render_page(found, explain=explain, since=since))
        return
    console = Console()
    for done, (request, summary) in enumerate(reports):
        if done and output != "json":
            print()
        if since:
            _print_news(news_of(request, summary, since), summary, request.thread, output, console)
        else:
            _print(summary, request.thread, output, console)
        if not summary.items and max_words < _WORDS_OF_A_LINE:
            print(f"bugbrief: --words {max_words} may be too few for any line.", file=sys.stderr)


def print_digest(rows: Iterator[Row], scope: Scope, output: Format) -> None:
    """`scope` is complete once the rows are."""
    if output == "html":
        from bot.render.digest.document import render_digest

        print(render_digest(rows, scope))
        return
    found = sorted(scope.gathered(rows), key=place)
    if output == "json":
        for row in found:
            print_record(record_of(row))
        if left_out := scope.remarks():
            print(left_out, file=sys.stderr)
    elif output == "markdown":
        print(digest_markdown(found, scope))
    else:
        print_rows(found, scope, Console())


def with_progress(results: Iterator[_Result], note: Callable[[int], str]) -> Iterator[_Result]:
    """Now and then, prints to standard error the note for the number that are done."""
    noted = 0.0
    for done, result in enumerate(results, 1):
        yield result
        now = time.monotonic()
        # Counted from the first summary, since loading the model does not make a job long.
        noted = noted or now
        if now - noted > _SECONDS_BETWEEN_NOTES:
            print(note(done), file=sys.stderr)
            noted = now


def print_record(record: object) -> None:
    """All in ASCII, so that no character can steer a terminal or pass for a line end."""
    print(json.dumps(record))


def _print(summary: Summary, thread: Thread, output: Format, console: Console) -> None:
    match output:
        case "text":
            print_summary(summary, thread, console)
        case "markdown":
            print(title(thread), render_markdown(thread, summary), sep="\n\n")
        case "json":
            print_record(summary.model_dump(mode="json", exclude_none=True))


def _print_news(news: News, summary: Summary, thread: Thread, output: Format, console: Console) -> None:
    match output:
        case "text":
            print_news(news, summary, thread, console)
        case "markdown":
            print(news_markdown(news, summary, thread))
        case "json":
            told = summary.model_copy(update={"items": news.items}).model_dump(mode="json", exclude_none=True)
            print_record(told | {"news": news_record(news)})
