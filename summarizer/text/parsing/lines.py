"""Tell what each line of a comment is.

People paste traces without fences and answer right under a quote, so a Markdown parser's blocks are not what
they meant. Markdown and plain text therefore share these rules, which look at one line at a time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from summarizer.text.parsing import html
from summarizer.text.parsing.machine_text import looks_machine_made, looks_spoken
from summarizer.thread import Markup

Role = Literal["blank", "aside", "heading", "quote", "prose", "verbatim"]

_LINE = re.compile(r"^(?:\s*(?=\n)|.*)$", re.M)  # A run of blank lines counts as one.
_FENCE = re.compile(r"\s*(?:(?:[-*+]|\d{1,2}[.)]) +)?(?:(`{3,})[^`]*|(~{3,})[ \w+-]*|<pre\b[^<>]*>(?:<code>)?\s*)$")
# What the page does not show, or shows as withdrawn. An unclosed HTML comment hides all that follows it.
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(del|s|strike)>[^<]{0,1000}</\1>|(?<!~)~~(?!~)[^~]{1,1000}~~"
    r"|(?<!\S)~[A-Za-z][^~\n]{1,500}(?<=\S)~(?![~\w/])",
    re.S,
)
_CODE = re.compile(r"^ {0,3}(`{3,}|~{3,}).*?^ {0,3}\1|`[^`\n]{1,200}`", re.S | re.M)
_QUOTE = re.compile(r"\s{0,8}(?:>(?!>> \S*[(=]|=)|&gt;)")
_HEADING = re.compile(r"#{1,6} +\S|\*\*[^*]{2,60}(?::\*\*|\*\*:?)$|={2,} ?\w[^=]{1,60}={2,}$|\[[A-Z][A-Za-z ]{3,30}\]$")
_TEMPLATE_HEADING = re.compile(
    r"(?:(?:steps|how) to repro\w*|str|(?:expected|actual)(?: results?| behaviou?r)?|description(?: of problem)?"
    r"|environment|additional info\w*|logs (?:&|and) configs):?$",
    re.I,
)
_UNDERLINE = re.compile(r"={3,}$|-{3,}$")
_FURNITURE = re.compile(
    r"[-=*_~#+|: ]+$|(?:</?(?:details|p|br|div|pre|code|hr)\b[^<>]{0,200}>\s*|<summary>.{0,200}</summary>\s*)+$"
    r"|!\[[^\]]{0,300}\]\([^)]*\)$|<img\b[^<>]*>$|_No response_$|[-*] \[[xX ]\] I(?:'ve| have| am| agree)\b"
    r"|(?:Sent from my|Get Outlook for) .{1,30}$"
)
_ATTRIBUTION = re.compile(
    r"\(In reply to .{0,200}\)$|.{0,200}\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto)\b.{0,100}:$"
    r"|.{0,200}<[^<>]*@[^<>]*>\s?:$"
)
_DATED = re.compile(r"(?:On|Am|Le|El|Il) .{0,40}\d")
# Nothing below one of these is the author's own message.
_END = re.compile(
    r"-- \r?$|\s*(?:-{3,} ?Original Message ?-{3,}|You are receiving this because|Reply to this email directly)"
)
_PROBE = 400  # Rules read only this much of a line, which bounds their time.


@dataclass(slots=True)
class BodyLine:
    """One line, without the white space around it. `fence` numbers the fenced block that holds it, from 1."""

    start: int
    end: int
    text: str
    indent: int
    role: Role
    fence: int = 0


def read_lines(body: str, markup: Markup) -> list[BodyLine]:
    """Split `body` into lines, each with its role. The offsets are those of `body`."""
    if markup == "html":
        return [BodyLine(start, end, text, 0, role, fence) for start, end, text, role, fence in html.pieces(body)]
    lines = list(_classify(_without_unseen(body) if markup == "markdown" else body))
    for before, line, after in zip(lines, lines[1:], [*lines[2:], None], strict=False):
        if before.role == "prose" and _UNDERLINE.match(line.text) and not line.fence:
            before.role = "heading" if len(before.text) < 50 and not before.text.endswith(".") else "prose"
        elif before.role == "prose" and _is_wrapped_attribution(before.text, line.text):
            before.role = line.role = "aside"
        elif line.role == "prose" and before.role == "verbatim" and not before.fence:
            enclosed = line.indent > 1 or (after is not None and after.role == "verbatim")
            if enclosed and not looks_spoken(line.text[:_PROBE]):
                line.role = "verbatim"
    return lines


def _is_wrapped_attribution(first: str, second: str) -> bool:
    return second.endswith(":") and bool(_DATED.match(first) and _ATTRIBUTION.match(f"{first} {second}"[:_PROBE]))


def _without_unseen(body: str) -> str:
    """Turn hidden and struck-out text into line ends, so that offsets hold and no unit spans it."""
    if not _UNSEEN.search(body):
        return body
    outside_code = _CODE.sub(lambda code: "x" * len(code[0]), body)
    pieces, done = [], 0
    for unseen in _UNSEEN.finditer(outside_code):
        pieces += [body[done : unseen.start()], "\n" * len(unseen[0])]
        done = unseen.end()
    return "".join([*pieces, body[done:]])


def _classify(body: str) -> Iterator[BodyLine]:
    closer, fences = "", 0
    for found in _LINE.finditer(body):
        raw = found[0]
        text = raw.strip()
        indent = len(raw) - len(raw.lstrip())
        line = BodyLine(found.start() + indent, found.start() + indent + len(text), text, indent, "blank")
        if closer:
            if text.endswith(closer) and (closer == "</pre>" or not text.endswith("`" + closer) or len(set(text)) == 1):
                line.text = text.removesuffix(closer).removesuffix("</code>").rstrip(closer[0]).rstrip()
                line.end, closer = line.start + len(line.text), ""
            line.role, line.fence = "verbatim" if line.text else "blank", fences
        elif _END.match(raw):
            return
        elif fence := _FENCE.match(raw[:_PROBE]):
            closer, fences = fence[1] or fence[2] or "</pre>", fences + 1
        elif text:
            line.role = "quote" if _QUOTE.match(raw) else _role(text[:_PROBE], indent)
        yield line


def _role(text: str, indent: int) -> Role:
    if _FURNITURE.match(text) or (text[-1] in ":)" and _ATTRIBUTION.match(text)):
        return "aside"
    if (_HEADING.match(text) and len(text) < 90) or _TEMPLATE_HEADING.match(text):
        return "heading"
    return "verbatim" if looks_machine_made(text, indent) else "prose"
