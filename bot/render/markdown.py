"""Writes lines as Markdown in which quoted text is only ever text, code, or a link that shows its target."""

import re
from collections.abc import Iterable

from bot.render.blocks import Block, Prose, Snippet
from bot.render.commands import disarmed, may_command
from bot.render.lines import Line
from bot.render.page.inert import title_of
from bot.render.references import defused
from bot.render.spans import Span, merged, spans_of
from summarizer.thread import Thread

_SPECIAL = re.compile(
    r"[\\`*\[\]<~|$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|!$|:(?=//)|(?<=www)\.",
    re.IGNORECASE,
)
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>+=/:!-]))")
# Only highlighting is let through: other names, such as mermaid, make GitHub draw a picture.
_LANGUAGES = re.compile(
    r"bash|c|console|cpp|csharp|css|diff|go|html|ini|java|javascript|js|json|kotlin|lua|perl|php|powershell|py|python"
    r"|ruby|rust|sh|shell|sql|swift|toml|ts|typescript|vim|xml|yaml|yml"
)


def heading(text: str) -> str:
    return f"**{text}**"


def title(thread: Thread) -> str:
    """A heading that says which report follows, for output that stands apart from its thread."""
    return f"### {_paragraph(spans_of(title_of(thread), 'plain'), thread)}"


def phrase(spans: Iterable[Span], thread: Thread) -> str:
    """For the middle of a line."""
    return _paragraph(spans, thread)


def entry(line: Line, thread: Thread) -> str:
    """One list item, with its steps and snippets nested inside."""
    rows = [f"- {_paragraph([*line.quotation, *line.citations], thread)}"]
    numbered = _counts_from_one(line.blocks)
    indent = within = "  "
    for block in line.blocks:
        if isinstance(block, Snippet):
            rows += [indent + row if row else "" for row in _snippet(block)]
        elif block.marker:
            # Markdown would renumber a list that starts late or skips a step, so those numbers are kept as text.
            keep = block.marker == "-" or (numbered and not block.nested)
            bullet, number = (block.marker, "") if keep else ("-", f"{block.marker} ")
            margin = within if block.nested else "  "
            rows.append(f"{margin}{bullet} {_paragraph([Span('text', number), *block.spans], thread)}")
            indent = margin + " " * (1 + len(bullet))
            within = within if block.nested else indent
        else:
            indent = within = "  "
            rows += ["", indent + _paragraph(block.spans, thread)]
    return "\n".join(rows)


def _counts_from_one(blocks: list[Block]) -> bool:
    """Whether the steps are one numbered list, unbroken by a paragraph or a bullet."""
    markers = [block.marker for block in blocks if isinstance(block, Prose) and not block.nested]
    while markers and not markers[-1]:
        markers.pop()
    return markers in (["1."] * len(markers), [f"{number}." for number in range(1, len(markers) + 1)])


def _paragraph(spans: Iterable[Span], thread: Thread) -> str:
    pieces = merged(piece for span in merged(spans) for piece in defused(span, thread))
    return _OPENS_BLOCK.sub(r"\g<0>\\", "".join(map(_written, pieces)).strip())


def _written(span: Span) -> str:
    match span.kind:
        case "text":
            return _escaped(span.text)
        case "code":
            return _inline_code(span.text)
        case "url":
            return f"<{span.text}>"
        case "link":
            return f"[{_escaped(span.text)}]({span.target})"
        case "label":
            return f"*{span.text}*"
    return span.text


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _inline_code(code: str) -> str:
    written = []
    for piece in disarmed(code):
        ticks = "`" * (_longest_backticks(piece) + 1)
        padding = " " if piece.strip() and ({piece[0], piece[-1]} & {"`", " "}) else ""
        written.append(f"{ticks}{padding}{piece}{padding}{ticks}")
    return " ".join(written)


def _snippet(snippet: Snippet) -> list[str]:
    if any(map(may_command, snippet.lines)):
        # A code span for each line hides the command from bots, and unlike an invisible character it copies intact.
        rows = [_inline_code(line) if line else "" for line in snippet.lines]
        return ["", *(f"{row}\\" for row in rows[:-1]), rows[-1]]
    fence = "`" * max(3, _longest_backticks("\n".join(snippet.lines)) + 1)
    return [fence + (snippet.language if _LANGUAGES.fullmatch(snippet.language) else ""), *snippet.lines, fence]
