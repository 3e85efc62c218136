"""The bot's comment: how it is written, and what can be told from one that was written before."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

from bot.render import markdown, plain
from bot.render.lines import NO_FIX, NOTHING_TO_QUOTE, Line, href, lines_of
from bot.render.marker import Number, is_intact, is_summary, signed, stamped, with_numbers
from bot.render.mistakes import MISTAKES, Failure, told
from bot.render.outcome import outcome_spans
from bot.render.readback import cited, entry_of, lost_sources, material, parts_of, same_content
from bot.render.wording import counted
from connectors.base import Dialect
from summarizer.summary import Item, Section, Summary
from summarizer.thread import Thread

__all__ = ["cited", "is_intact", "is_summary", "lost_sources", "material", "render_comment", "same_content"]

NOTICE = "Quoted automatically from the thread, and may be wrong."
_TOO_LONG = "The lines worth quoting are too long to show here."
_USAGE = """\
- `/summarize` refreshes this summary. Add `short` or `long` to change its length.
- Maintainers: quote some words, and write `/summarize drop`, `unmark` or `pin fix` below (or `pin problem`, `steps`, \
`cause`, `disputed`, `status`). `drop N` and `pin N` take a whole comment, `note TEXT` adds your own words, and \
`reset` undoes it all.
- `/summarize optout` keeps your own words out of it.
- `/summarize off` or `on` stops or resumes summaries here (maintainers and the reporter)."""
_MOST_NEEDED_FIRST: list[Section] = ["solution", "problem", "status", "cause", "disputed", "reproduction"]


def render_comment(
    summary: Summary,
    thread: Thread,
    dialect: Dialect,
    *,
    count: int,
    usage: bool = False,
    can_edit: bool = True,
    docs_url: str | None = None,
    edition: str | None = None,
    failure: Failure | None = None,
    numbers: Sequence[Number] = (),
) -> str:
    """The whole comment, within the dialect's size. All quoted text in it is inert.

    `count` is the number of comments that the title names, and `usage` adds the list of commands. That list
    can only be added by an edit, so the footer offers it only with `can_edit`. With `docs_url`, the footer
    points there instead. `edition` tells later which release, reader and settings chose these lines.
    `failure` adds a line on a command that went wrong, and `numbers` hides what those in commands stood for.
    """
    is_markdown = dialect.markup == "markdown"
    heading = markdown.heading if is_markdown else plain.heading
    lines = lines_of(summary, thread, dialect.cite)
    entries = [written(line, thread, dialect) for line in lines]
    footer = _footer(can_edit, docs_url)
    opening = [(heading(_title(count)) if is_markdown else _title(count)) + _outcome(summary, thread, dialect)]
    closing = [
        stamped(with_numbers(f"<sub>{footer}</sub>", numbers) if is_markdown else footer, edition, hidden=is_markdown)
    ]
    if failure:
        closing.insert(0, _failure(failure, is_markdown=is_markdown))
    if usage:
        closing.insert(0, usage_note(dialect))

    def body(shown: list[int]) -> str:
        sections = [
            "\n".join([heading(text), *(entries[index] for index in group)])
            for text, group in groupby(sorted(shown), lambda index: lines[index].heading)
        ]
        middle = sections or [_TOO_LONG if lines else NOTHING_TO_QUOTE]
        return signed("\n\n".join([*opening, *middle, *[NO_FIX] * summary.unsolved, *closing]), hidden=is_markdown)

    return _fitted(body, lines, dialect.max_chars)


def written(line: Line, thread: Thread, dialect: Dialect) -> str:
    """One bullet of the comment."""
    if dialect.markup == "markdown":
        return markdown.entry(line, thread)
    return plain.entry(line, harvests_references=dialect.harvests_references)


def usage_note(dialect: Dialect) -> str:
    return f"{(markdown if dialect.markup == 'markdown' else plain).heading('Commands')}\n{_USAGE}"


def quotations(items: Sequence[Item], thread: Thread, dialect: Dialect) -> set[str]:
    """Each item's quotation, as it is read back from a comment."""
    lines = lines_of(Summary(id=thread.id, items=tuple(items)), thread, dialect.cite)
    return {entry_of(line.heading, written(line, thread, dialect)).quotation for line in lines}


def failure_in(body: str, url: str) -> Failure | None:
    """What the summary says went wrong with a command at `url`."""
    for row in (part for part in parts_of(body) if isinstance(part, str)):
        if mistake := next((each for each in MISTAKES if f"{href(url)}) {told(each)}" in row), None):
            place = re.search(r"Command (\d+) of", row)
            return Failure(mistake, url, int(place[1]) if place else None)
    return None


def _failure(failure: Failure, *, is_markdown: bool) -> str:
    target, said = href(failure.url), told(failure.mistake)
    command = f"Command {failure.place} of a comment" if failure.place else "A command"
    if target:
        command = f"[{command}]({target})" if is_markdown else f"{command} ({target})"
    return f"<sub>{command} {said}</sub>" if is_markdown else f"{command} {said}"


def _outcome(summary: Summary, thread: Thread, dialect: Dialect) -> str:
    if summary.outcome is None:
        return ""
    spans = outcome_spans(summary.outcome, thread)
    if dialect.markup == "markdown":
        return f" · {markdown.phrase(spans, thread)}"
    return f" · {plain.phrase(spans, harvests_references=dialect.harvests_references)}"


def _title(count: int) -> str:
    return f"Summary of {counted(count, 'comment')}" if count else "Summary of this report"


def _footer(can_edit: bool, docs_url: str | None) -> str:
    if docs_url and (target := href(docs_url)):
        return f"{NOTICE} Commands: {target}"
    return f"{NOTICE} `/summarize help`" if can_edit else f"{NOTICE} `/summarize` asks for a new summary."


def _fitted(body: Callable[[list[int]], str], lines: list[Line], max_chars: int) -> str:
    shown: list[int] = []
    for index in _by_need(lines):
        if len(body([*shown, index])) <= max_chars:
            shown.append(index)
    return body(shown)


def _by_need(lines: list[Line]) -> list[int]:
    """What a maintainer chose comes first. Each section's most believable line comes before any section's second."""
    items = [line.item for line in lines]
    seen: Counter[Section] = Counter()
    need = {}
    for index in sorted(
        range(len(items)), key=lambda index: (not items[index].confirmed_by, -items[index].believability)
    ):
        section = items[index].section
        need[index] = (not items[index].pinned, seen[section], _MOST_NEEDED_FIRST.index(section))
        seen[section] += 1
    return sorted(need, key=need.__getitem__)
