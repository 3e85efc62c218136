"""Only the news of a report, for the terminal, as Markdown and as a record."""

from datetime import datetime
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.text import Text

from bot.render import markdown, terminal
from bot.render.lines import Cite, Line, href, lines_of
from bot.render.outcome import outcome_spans
from bot.render.spans import Span, one_line
from bot.render.wording import counted, day
from summarizer.news import News
from summarizer.summary import Summary
from summarizer.thread import Thread


def state_of(summary: Summary, thread: Thread) -> list[Span]:
    return outcome_spans(summary.outcome, thread) if summary.outcome else [Span("own", thread.state.capitalize())]


def headline(news: News) -> str:
    """A reader leaves out what it is unsure of, so only a thread in which nothing was said surely has no news."""
    since, comments = day(news.since), counted(len(news.comments), "new comment")
    if news.found:
        return f"News since {since}, from {comments}:" if news.comments else f"News since {since}:"
    undated = " The date of the closing is not known." * (news.outcome is None)
    if news.comments:
        return f"No sure news since {since}: no cause, fix, verdict or outcome stands out in {comments}.{undated}"
    return f"Nothing new since {since}.{undated}"


def print_news(news: News, summary: Summary, thread: Thread, console: Console) -> None:
    cite: Cite = "link" if console.is_terminal else "phrase"
    context, lines = _lines(news, summary, thread, cite)
    facts = [*state_of(summary, thread), Span("own", ". "), Span("url", one_line(thread.url))]
    rows = [Text(one_line(thread.title) or one_line(thread.id), "bold"), terminal.styled(facts, console)]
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
    if onward := _onward(news, thread):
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
    return "\n\n".join(filter(None, [*parts, markdown.phrase(_onward(news, thread), thread)]))


def news_record(news: News) -> dict[str, Any]:
    outcome = {} if news.outcome is None else {"outcome": news.outcome}
    context = {"context": news.context.model_dump(mode="json", exclude_none=True)} if news.context else {}
    return {"since": timestamp(news.since), "found": news.found, "comments": list(news.comments)} | outcome | context


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


def _lines(news: News, summary: Summary, thread: Thread, cite: Cite) -> tuple[list[Line], list[Line]]:
    context, told = (
        lines_of(summary.model_copy(update={"items": items}), thread, cite)
        for items in ((news.context,) if news.context else (), news.items)
    )
    return context, told


def _outcome(summary: Summary, thread: Thread) -> list[Span]:
    when = f" ({day(thread.events[-1].created)})" if thread.events else ""
    return [*state_of(summary, thread), Span("own", when)]


def _onward(news: News, thread: Thread) -> list[Span]:
    first = next((one for one in thread.comments if one.number in news.comments), None)
    if first is None:
        return []
    target = href(first.url)
    return [Span("own", "Read on from "), Span("url", target) if target else Span("own", f"comment {first.number}")]
