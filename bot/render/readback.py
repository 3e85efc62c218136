"""Reads a posted summary back. The tracker is the truth, so nothing here needs the database."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from bot.render.lines import CONFIRMED, DISPUTED, PLACES, href
from bot.render.marker import fingerprint, signed, unsigned, unstamped
from summarizer.summary import Section
from summarizer.thread import Comment, Thread

_MATERIAL: set[Section] = {"cause", "solution", "disputed", "status"}
_TAKEN_OUT = "What this summary quoted has been taken out, and a new one will follow."
_TITLE = re.compile(r"\A(\W*Summary of )(?:[\d,]+ comments?|this report)")
_MILESTONE = re.compile(r", (?:for|in milestone) .*")
_POSITION = re.compile(r"(?<=[\[ ])\d+(?=\]\(http)")
_POINTER = re.compile(r"comment (?P<number>\d{1,18})|(?P<url>https?://[^\s()]+)")
# Names and URLs hold no parentheses, so the last group of the line is ours whatever the quotation says.
_SOURCE = re.compile(r" \((?:[^()]*+\([^()]*+\)|[^()]*+)\)$")
_MARK = re.compile(f" (?=[{CONFIRMED}{DISPUTED}])")


@dataclass(frozen=True)
class Mark:
    confirms: bool
    words: str
    citations: str

    @property
    def source(self) -> str:
        """The citation of the reply whose words are shown, if any are."""
        first = _POINTER.search(self.citations)
        return first[0] if first and self.words else ""


@dataclass(frozen=True)
class Entry:
    """One line of a posted summary, in its parts."""

    heading: str
    written: str
    quotation: str
    source: str
    marks: list[Mark]

    @property
    def section(self) -> Section:
        return PLACES[self.heading].section

    @property
    def citations(self) -> str:
        return " ".join([self.source, *(mark.citations for mark in self.marks)])

    @property
    def sources(self) -> str:
        """Only the citations of the comments whose words the line holds."""
        return " ".join([self.source, *(mark.source for mark in self.marks)])


def same_content(a: str, b: str) -> bool:
    """Whether two summaries differ only in the comment count, comments' positions, or white space at line ends."""
    first, second = (_POSITION.sub("", _TITLE.sub(r"\1", unstamped(body))) for body in (a, b))
    return first == second


def material(body: str, citing: Sequence[Comment] | None = None) -> frozenset[str]:
    """A fingerprint of each cause, fix, disputed and status line, or only of those that cite one of `citing`.

    That it is only suggested, or is disputed, is part of it. Sources and further confirmations are not.
    """
    entries = [entry for entry in entries_of(body) if entry.section in _MATERIAL]
    if citing is not None:
        entries = [entry for entry in entries if named(entry.citations, citing)]
    return frozenset(
        fingerprint(f"{PLACES[entry.heading][:2]} {_is_disputed(entry)}\n{entry.quotation}") for entry in entries
    )


def _is_disputed(entry: Entry) -> bool:
    return any(not mark.confirms for mark in entry.marks)


def outcome_in(body: str) -> str:
    """What the title says of how the report stands, less the milestone."""
    said = _MILESTONE.sub("", body.strip().partition("\n")[0].partition(" · ")[2].strip())
    return "" if said == "Open" else said


def cited(body: str, thread: Thread) -> frozenset[int]:
    """The numbers of the thread's comments that the summary quotes or names in a mark."""
    return named(" ".join(entry.citations for entry in entries_of(body)), thread.comments)


def lost_sources(body: str, thread: Thread) -> list[str]:
    """The quoted comments that the thread no longer holds, each as cited: a URL, or "comment 12"."""
    pointers = (found[0] for entry in entries_of(body) for found in _POINTER.finditer(entry.sources))
    return [each for each in dict.fromkeys(pointers) if not named(each, thread.comments)]


def without(body: str, quotable: Sequence[Comment]) -> str | None:
    """The summary less each line that holds words from outside `quotable`. None if it has no such line."""
    parts = list(_parts(body))
    kept = [
        part
        for part in parts
        if isinstance(part, str) or all(named(found[0], quotable) for found in _POINTER.finditer(part.sources))
    ]
    if len(kept) == len(parts):
        return None
    rows = [] if any(isinstance(part, Entry) for part in kept) else [f"\n{_TAKEN_OUT}"]
    for part, following in zip_longest(kept[1:], kept[2:]):
        text = (part if isinstance(part, str) else part.written).rstrip()
        if text.strip("*:") not in PLACES or isinstance(following, Entry):
            rows.append(text if text.startswith("- ") else f"\n{text}")
    # With no edition, what is left does not keep the next summary from filling the gaps.
    return signed(unstamped("\n".join([str(kept[0]).rstrip(), *rows])), hidden=body.rstrip().endswith("-->"))


def named(citations: str, comments: Sequence[Comment]) -> frozenset[int]:
    pointers = list(_POINTER.finditer(citations))
    numbers = {int(found["number"]) for found in pointers if found["number"]}
    places = {_place(found["url"]) for found in pointers if found["url"]}
    return frozenset(
        each.number for each in comments if each.number in numbers or _place(href(each.url) or "") in places
    )


def _place(url: str) -> str:
    """The end of a comment's address, which outlives the renaming of its project."""
    return url.rstrip("/").rpartition("/")[2]


def entries_of(body: str) -> Iterator[Entry]:
    return (part for part in _parts(body) if isinstance(part, Entry))


def _parts(body: str) -> Iterator[Entry | str]:
    """The summary's lines, and the text around them."""
    heading = ""
    # Whatever is quoted stands in a bullet or is indented, so only our own lines start at the margin.
    for part in re.split(r"\n(?=\S)", unsigned(body)):
        if not part.startswith("- "):
            heading = part.strip("*:\n")
        yield entry_of(heading, part) if heading in PLACES and part.startswith("- ") else part


def entry_of(heading: str, written: str) -> Entry:
    head, _, below = written.partition("\n")
    sourced, *marks = _MARK.split(head)
    source = _SOURCE.search(sourced)
    quotation, name = (sourced[: source.start()], source[0]) if source else (sourced, "")
    parts = (Mark(mark[0] == CONFIRMED, *mark.rpartition("”")[::2]) for mark in marks)
    return Entry(heading, written, f"{quotation}\n{below}".strip(), name.rpartition(", ")[2], list(parts))
