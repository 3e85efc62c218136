"""Only the news of a report, for the terminal, as Markdown and as a record."""

from datetime import datetime
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.text import Text

from bot.render import markdown, terminal
from bot.render.lines import Cite, Line, lines_of
from bot.render.outcome import state_of
from bot.render.page.inert import address, title_of
from bot.render.spans import Span, one_line
from bot.render.wording import counted, day
from summarizer.news import News, outcome_date
from summarizer.summary import Summary
from summarizer.thread import Thread


def headline(news: News) -> str:
    """A reader leaves out what it is unsure of, so only a thread in which nothing was said surely has no news."""
    since, comments = day(news.since), counted(len(news.comments), "new comment")
    if news.found:
        return f"News since {since}, from {comments}:" if news.comments else f"News since {since}:"
    undated = " The date of the closing is not known." * (news.outcome is None)
    if news.read_on is not None:
        return f"No sure news since {since}: no cause, fix, verdict or outcome stands out in {comments}.{undated}"
    return f"Nothing new since {since}.{undated}"


def print_news(news: News, summary: Summary, thread: Thread, console: Console) -> None:
    cite: Cite = "link" if console.is_terminal else "phrase"
    context, lines = _lines(news, summary, thread, cite)
    facts = [*state_of(summary, thread), Span("own", ". "), Span("url", one_line(thread.url))]
    rows = [Text(title_of(thread), "bold"), terminal.styled(facts, console)]
    rows += [row for line in context for row in terminal.entry(line, console)]
    rows += [Text(), Text(headline(news), "bold" if news.found else "")]
    if news.outcome:
        rows += [
            Text(),
            Text("Outcome", "bold magenta"),
            Text("  - ") + terminal.styled(_outcome(summary, thread), console),
        ]
    for (section, heading), group in groupby(lines, lambda line: (line.item.section, line.heading)):
        rows += [Text(), Text(heading, f"bold {terminal.COLOURS.get(section, 'blue')}")]
        rows += [row for line in group for row in terminal.entry(line, console)]
    if onward := _onward(news, thread, "url"):
        rows += [Text(), terminal.styled(onward, console)]
    console.print(Text("\n").join(rows), soft_wrap=True)


def news_markdown(news: News, summary: Summary, thread: Thread) -> str:
    context, lines = _lines(news, summary, thread, "link")
    parts = [markdown.title(thread), markdown.phrase(state_of(summary, thread), thread)]
    parts += [*(markdown.entry(line, thread) for line in context), headline(news)]
    if news.outcome:
        parts.append(f"{markdown.heading('Outcome')}\n- {markdown.phrase(_outcome(summary, thread), thread)}")
    for heading, group in groupby(lines, lambda line: line.heading):
        parts.append("\n".join([markdown.heading(heading), *(markdown.entry(line, thread) for line in group)]))
    return "\n\n".join(filter(None, [*parts, markdown.phrase(_onward(news, thread, "link"), thread)]))


def news_record(news: News) -> dict[str, Any]:
    outcome = {} if news.outcome is None else {"outcome": news.outcome}
    context = {"context": news.context.model_dump(mode="json", exclude_none=True)} if news.context else {}
    onward = {} if news.read_on is None else {"read_on": news.read_on}
    always = {"since": timestamp(news.since), "found": news.found, "comments": list(news.comments)}
    return always | onward | outcome | context


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


def _lines(news: News, summary: Summary, thread: Thread, cite: Cite) -> tuple[list[Line], list[Line]]:
    context, told = (
        lines_of(summary.model_copy(update={"items": items}), thread, cite)
        for items in ((news.context,) if news.context else (), news.items)
    )
    return context, told


def _outcome(summary: Summary, thread: Thread) -> list[Span]:
    when = f" ({day(date)})" if (date := outcome_date(thread)) else ""
    return [*state_of(summary, thread), Span("own", when)]


def _onward(news: News, thread: Thread, cite: Cite) -> list[Span]:
    if news.read_on is None:
        return []
    return [Span("own", "Read on from "), pointer_to(news.read_on, thread, cite)]


def pointer_to(number: int, thread: Thread, cite: Cite) -> Span:
    """Markdown needs a `link`: it takes a bare address for quoted text, which must not link to the tracker."""
    url = address(next(comment.url for comment in thread.comments if comment.number == number))
    name = f"comment {number}" if number else "the description"
    if url is None or cite == "phrase":
        return Span("own", name)
    return Span("link", name, url) if cite == "link" else Span("url", url)
