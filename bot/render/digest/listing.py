"""A digest for the terminal, as Markdown and as records. The rows come in their order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.text import Text

from bot.render import markdown, terminal
from bot.render.digest.wording import HEADINGS, NOTICE, Scope, facts_of, gap_in, lines_in
from bot.render.lines import Cite, Line
from bot.render.news import news_record, timestamp
from bot.render.page.inert import address, title_of
from bot.render.spans import Span
from summarizer.digest import Group, Row
from summarizer.news import last_change

_COLOURS: dict[Group, str] = {"confirmed_fix": "green", "disputed": "red", "proposed_fix": "cyan", "cause": "yellow"}


def print_rows(rows: Sequence[Row], scope: Scope, console: Console) -> None:
    cite: Cite = "link" if console.is_terminal else "phrase"
    text = [Text(scope.title(len(rows)), "bold")]
    for group, heading, members in _groups(rows):
        text += [Text(), Text(f"== {heading} ==", f"bold {_COLOURS.get(group, 'blue')}")]
        for row in members:
            url = address(row.thread.url)
            facts = [*facts_of(row), *([Span("own", " · "), Span("url", url)] if url else [])]
            text += [Text(), Text(title_of(row.thread), "bold"), terminal.styled(facts, console)]
            text += [each for line in _labelled(row, cite) for each in terminal.entry(line, console)]
            text += [Text("  - ") + terminal.styled(gap, console)] if (gap := gap_in(row, cite)) else []
    if closing := _closing(rows, scope):
        text += [Text(), Text(closing, "dim")]
    console.print(Text("\n").join(text), soft_wrap=True)


def digest_markdown(rows: Sequence[Row], scope: Scope) -> str:
    parts = [f"# {scope.title(len(rows))}"]
    for _, heading, members in _groups(rows):
        parts.append(f"## {heading}")
        for row in members:
            thread, url = row.thread, address(row.thread.url)
            facts = [*facts_of(row), *([Span("own", " · "), Span("link", "report", url)] if url else [])]
            entries = [markdown.entry(line, thread) for line in _labelled(row, "link")]
            entries += [f"- {markdown.phrase(gap, thread)}"] if (gap := gap_in(row, "link")) else []
            parts += [markdown.title(thread), markdown.phrase(facts, thread), "\n".join(entries)]
    return "\n\n".join(filter(None, [*parts, _closing(rows, scope)]))


def record_of(row: Row) -> dict[str, Any]:
    thread, changed = row.thread, last_change(row.thread)
    grounds = "objection" if row.objection else row.grounds.section if row.grounds else ""
    parts = {"outcome": row.summary.outcome, "problem": row.problem, "fix": row.fix, grounds: row.grounds}
    record = {
        "id": thread.id,
        "url": address(thread.url),
        "title": title_of(row.thread),
        "group": row.group,
        "source": row.source,
        "state": thread.state,
        "comments": thread.replies,
        "changed": changed and timestamp(changed),
        "restricted": thread.restricted or None,
        **{key: part.model_dump(mode="json", exclude_none=True) for key, part in parts.items() if part},
        "news": row.news and news_record(replace(row.news, context=None)),
    }
    return {key: value for key, value in record.items() if value is not None}


def _groups(rows: Sequence[Row]) -> Iterator[tuple[Group, str, list[Row]]]:
    for group, run in groupby(rows, lambda row: row.group):
        members = list(run)
        yield group, f"{HEADINGS[group]} ({len(members):,})", members


def _labelled(row: Row, cite: Cite) -> list[Line]:
    return [
        replace(line, quotation=[Span("label", f"{label}:"), Span("own", " "), *line.quotation])
        for label, line in lines_in(row, cite)
    ]


def _closing(rows: Sequence[Row], scope: Scope) -> str:
    return " ".join(filter(None, [NOTICE * bool(rows), scope.remarks()]))
