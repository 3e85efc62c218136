"""Reads a posted summary back. The tracker is the truth, so nothing here needs the database."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.render.lines import CONFIRMED, DISPUTED, HEADINGS, NEUTRAL_HEADINGS, href
from bot.render.marker import fingerprint, unsigned
from summarizer.summary import Section
from summarizer.thread import Thread

_MATERIAL: set[Section] = {"cause", "solution", "disputed", "status"}
_SECTIONS = {heading: section for headings in (HEADINGS, NEUTRAL_HEADINGS) for section, heading in headings.items()}
_TITLE = re.compile(r"\A(\W*Summary of )(?:[\d,]+ comments?|this report)")
_POSITION = re.compile(r"(?<=[\[ ])\d+(?=\]\(http)")
_POINTER = re.compile(r"comment (?P<number>\d{1,18})|(?P<url>https?://[^\s()]+)")
# Names and URLs hold no parentheses, so the last group of the line is ours whatever the quotation says.
_SOURCE = re.compile(r" \((?:[^()]*+\([^()]*+\)|[^()]*+)\)$")
_VERDICT = re.compile(f" (?=[{CONFIRMED}{DISPUTED}])")


@dataclass(frozen=True)
class _Entry:
    section: Section
    quotation: str
    citations: str


def same_content(a: str, b: str) -> bool:
    """Whether two summaries differ only in the comment count, comments' positions, or white space at line ends."""
    first, second = (_POSITION.sub("", _TITLE.sub(r"\1", unsigned(body))) for body in (a, b))
    return first == second


def material(body: str) -> frozenset[str]:
    """A fingerprint of each cause, fix, disputed and status line. Sources and confirmations are no part of it."""
    entries = (entry for entry in _entries(body) if entry.section in _MATERIAL)
    return frozenset(fingerprint(f"{entry.section}\n{entry.quotation}") for entry in entries)


def cited(body: str, thread: Thread) -> frozenset[int]:
    """The numbers of the thread's comments that the summary quotes or names as witnesses."""
    pointers = [found for entry in _entries(body) for found in _POINTER.finditer(entry.citations)]
    numbers = {int(found["number"]) for found in pointers if found["number"]}
    urls = {found["url"] for found in pointers if found["url"]}
    return frozenset(each.number for each in thread.comments if each.number in numbers or href(each.url) in urls)


def _entries(body: str) -> Iterator[_Entry]:
    section = None
    # Whatever is quoted stands in a bullet or is indented, so only our own lines start at the margin.
    for part in re.split(r"\n(?=\S)", unsigned(body)):
        if not part.startswith("- "):
            section = _SECTIONS.get(part.strip("*:\n"))
        elif section:
            head, _, below = part.partition("\n")
            sourced, *verdicts = _VERDICT.split(head)
            source = _SOURCE.search(sourced)
            quotation, name = (sourced[: source.start()], source[0]) if source else (sourced, "")
            citations = [name.rpartition(", ")[2], *(verdict.rpartition("”")[2] for verdict in verdicts)]
            yield _Entry(section, f"{quotation}\n{below}".strip(), " ".join(citations))
