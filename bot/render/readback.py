"""Reads a posted summary back. The tracker is the truth, so nothing here needs the database."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from bot.render.lines import CONFIRMED, DISPUTED, HEADINGS, NEUTRAL_HEADINGS, href
from bot.render.marker import fingerprint, signed, unsigned
from summarizer.summary import Section
from summarizer.thread import Comment, Thread

_MATERIAL: set[Section] = {"cause", "solution", "disputed", "status"}
_SECTIONS = {heading: section for headings in (HEADINGS, NEUTRAL_HEADINGS) for section, heading in headings.items()}
_TAKEN_OUT = "What this summary quoted has been taken out, and a new one will follow."
_TITLE = re.compile(r"\A(\W*Summary of )(?:[\d,]+ comments?|this report)")
_POSITION = re.compile(r"(?<=[\[ ])\d+(?=\]\(http)")
_POINTER = re.compile(r"comment (?P<number>\d{1,18})|(?P<url>https?://[^\s()]+)")
# Names and URLs hold no parentheses, so the last group of the line is ours whatever the quotation says.
_SOURCE = re.compile(r" \((?:[^()]*+\([^()]*+\)|[^()]*+)\)$")
_MARK = re.compile(f" (?=[{CONFIRMED}{DISPUTED}])")


@dataclass(frozen=True)
class _Entry:
    section: Section
    written: str
    quotation: str
    citations: str
    sources: str
    """The citations less those of the marks: only those whose words the line holds."""


def same_content(a: str, b: str) -> bool:
    """Whether two summaries differ only in the comment count, comments' positions, or white space at line ends."""
    first, second = (_POSITION.sub("", _TITLE.sub(r"\1", unsigned(body))) for body in (a, b))
    return first == second


def material(body: str, citing: Sequence[Comment] | None = None) -> frozenset[str]:
    """A fingerprint of each cause, fix, disputed and status line, or only of those that cite one of `citing`.

    Sources and confirmations are no part of it.
    """
    entries = [entry for entry in _entries(body) if entry.section in _MATERIAL]
    if citing is not None:
        entries = [entry for entry in entries if _named(entry.citations, citing)]
    return frozenset(fingerprint(f"{entry.section}\n{entry.quotation}") for entry in entries)


def cited(body: str, thread: Thread) -> frozenset[int]:
    """The numbers of the thread's comments that the summary quotes or names in a mark."""
    return _named(" ".join(entry.citations for entry in _entries(body)), thread.comments)


def lost_sources(body: str, thread: Thread) -> list[str]:
    """The quoted comments that the thread no longer holds, each as cited: a URL, or "comment 12"."""
    pointers = (found[0] for entry in _entries(body) for found in _POINTER.finditer(entry.sources))
    return [each for each in dict.fromkeys(pointers) if not _named(each, thread.comments)]


def without(body: str, quotable: Sequence[Comment]) -> str | None:
    """The summary less each line that holds words from outside `quotable`. None if it has no such line."""
    parts = list(_parts(body))
    kept = [
        part
        for part in parts
        if isinstance(part, str) or all(_named(found[0], quotable) for found in _POINTER.finditer(part.sources))
    ]
    if len(kept) == len(parts):
        return None
    rows = [] if any(isinstance(part, _Entry) for part in kept) else [f"\n{_TAKEN_OUT}"]
    for part, following in zip_longest(kept[1:], kept[2:]):
        text = (part if isinstance(part, str) else part.written).rstrip()
        if text.strip("*:") not in _SECTIONS or isinstance(following, _Entry):
            rows.append(text if text.startswith("- ") else f"\n{text}")
    return signed("\n".join([str(kept[0]).rstrip(), *rows]), hidden=body.rstrip().endswith("-->"))


def _named(citations: str, comments: Sequence[Comment]) -> frozenset[int]:
    pointers = list(_POINTER.finditer(citations))
    numbers = {int(found["number"]) for found in pointers if found["number"]}
    places = {_place(found["url"]) for found in pointers if found["url"]}
    return frozenset(
        each.number for each in comments if each.number in numbers or _place(href(each.url) or "") in places
    )


def _place(url: str) -> str:
    """The end of a comment's address, which outlives the renaming of its project."""
    return url.rstrip("/").rpartition("/")[2]


def _entries(body: str) -> Iterator[_Entry]:
    return (part for part in _parts(body) if isinstance(part, _Entry))


def _parts(body: str) -> Iterator[_Entry | str]:
    """The summary's lines, and the text around them."""
    section = None
    # Whatever is quoted stands in a bullet or is indented, so only our own lines start at the margin.
    for part in re.split(r"\n(?=\S)", unsigned(body)):
        if not part.startswith("- "):
            section = _SECTIONS.get(part.strip("*:\n"))
        yield _entry(section, part) if section and part.startswith("- ") else part


def _entry(section: Section, written: str) -> _Entry:
    head, _, below = written.partition("\n")
    sourced, *marks = _MARK.split(head)
    source = _SOURCE.search(sourced)
    quotation, name = (sourced[: source.start()], source[0]) if source else (sourced, "")
    citations = [name.rpartition(", ")[2], *(mark.rpartition("”")[2] for mark in marks)]
    sources = [citations[0], *(mark.rpartition("”")[2] for mark in marks if "”" in mark)]
    return _Entry(section, written, f"{quotation}\n{below}".strip(), " ".join(citations), " ".join(sources))
