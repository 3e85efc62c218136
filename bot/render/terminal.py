"""A summary for the terminal: coloured, wrapped and linked, or plain when piped."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Console
from rich.style import Style
from rich.text import Text

from bot.render.blocks import Snippet
from bot.render.lines import NO_FIX, NOTHING_TO_QUOTE, Line, href, lines_of
from bot.render.outcome import state_of
from bot.render.page.inert import title_of
from bot.render.reasons import MOST_JUDGMENTS, figures, stance
from bot.render.spans import Span, one_line, spans_of
from bot.render.wording import counted
from summarizer.summary import Reason, Section, Summary
from summarizer.thread import Markup, Thread

COLOURS: dict[Section, str] = {"cause": "yellow", "solution": "green", "disputed": "red", "status": "magenta"}
_STYLES = {
    "code": "cyan",
    "url": "underline",
    "link": "blue",
    "label": "italic",
    "confirmed": "green",
    "disputed": "red",
}


def print_summary(summary: Summary, thread: Thread, console: Console) -> None:
    """Print the thread's title and its summary. No escape sequence in the thread reaches the terminal."""
    rows = [Text(title_of(thread), "bold")]
    facts = [Span("own", f"{counted(thread.replies, 'comment')}. "), *state_of(summary, thread), Span("own", ". ")]
    rows.append(styled([*facts, Span("url", one_line(thread.url))], console))
    lines = lines_of(summary, thread, "link" if console.is_terminal else "phrase")
    for (section, heading), group in groupby(lines, lambda line: (line.item.section, line.heading)):
        rows += [Text(), Text(heading, f"bold {COLOURS.get(section, 'blue')}")]
        for line in group:
            rows += entry(line, console)
            if line.item.reason:
                rows += _reason(line.item.reason, len(summary.units or ()), thread.markup, console)
    if not lines:
        rows += [Text(), Text(NOTHING_TO_QUOTE, "dim")]
    if summary.unsolved:
        rows += [Text(), Text(NO_FIX)]
    for row in rows:
        row.rstrip()
    console.print(Text("\n").join(rows), soft_wrap=True)


def entry(line: Line, console: Console) -> Iterator[Text]:
    yield from _hanging("  - ", [*line.quotation, *line.citations], console)
    for block in line.blocks:
        if isinstance(block, Snippet):
            # Never wrapped, so that it copies as it was written.
            yield from (Text(f"      {row}", _STYLES["code"]) for row in block.lines)
        else:
            yield from _hanging(
                f"    {'   ' * block.nested}{block.marker} " if block.marker else "    ", block.spans, console
            )


def _reason(reason: Reason, units: int, markup: Markup, console: Console) -> Iterator[Text]:
    rows = [*_hanging("      Why: ", [Span("own", reason.why)], console)]
    rows += _hanging("      ", [Span("own", figures(reason, units))], console)
    for one in reason.judgments[:MOST_JUDGMENTS]:
        words = spans_of(one.text or "", markup)
        said = [Span("own", ": “"), *words, Span("own", "”")] if words else []
        rows += _hanging(f"      Comment {one.comment} ", [Span("own", stance(one)), *said], console)
    for row in rows:
        row.stylize("dim")
        yield row


def _hanging(prefix: str, spans: list[Span], console: Console) -> Iterator[Text]:
    text = styled(spans, console)
    rows = text.wrap(console, max(console.width - len(prefix), 20)) if console.is_terminal else [text]
    for number, row in enumerate(rows):
        yield Text(" " * len(prefix) if number else prefix) + row


def styled(spans: Iterable[Span], console: Console) -> Text:
    text = Text()
    for span in spans:
        link = href(span.text) if span.kind == "url" else span.target or None
        shown = (
            f"`{span.text}`" if span.kind == "code" and (console.no_color or not console.color_system) else span.text
        )
        text.append(shown, Style.parse(_STYLES.get(span.kind, "none")) + Style(link=link))
    return text
