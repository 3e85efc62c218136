"""Reads a posted summary back. The tracker is the truth, so nothing here needs the database."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.render import markdown, plain
from bot.render.lines import CONFIRMED, DISPUTED, NO_FIX, NOTE, PLACES, href
from bot.render.marker import Number, fingerprint, signed, unsigned, unstamped, with_numbers
from summarizer.summary import SECTIONS, Section
from summarizer.thread import Comment, Thread

_MATERIAL: set[Section] = {"cause", "solution", "disputed", "status"}
_TAKEN_OUT = "What this summary quoted has been taken out."
_TITLE = re.compile(r"\A(\W*Summary of )(?:[\d,]+ comments?|this report)")
_MILESTONE = re.compile(r", (?:for|in milestone) .*")
_POSITION = re.compile(r"(?<=[\[ ])\d+(?=\]\(http)")
_ISSUE = re.compile(r"/issues/\d+(?=$|#issuecomment-)")
_PRINTED = re.compile(r"(\d{1,18})\]\((https?://[^\s()]+)")
_POINTER = re.compile(r"comment (?P<number>\d{1,18})|(?P<url>https?://[^\s()]+)")
_CITED = re.compile(r"\[\d+\]\([^\s()]+\)|comment \d+")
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

    @property
    def said(self) -> str:
        """Its words without the sign and the quotation mark."""
        return self.words[3:]

    @property
    def written(self) -> str:
        return f"{self.words}”{self.citations}" if self.words else self.citations

    @property
    def further(self) -> list[str]:
        """The citation of each reply whose words are not shown."""
        return _CITED.findall(self.citations)[bool(self.words) :]

    def citing(self, stays: Callable[[str], object]) -> "Mark | None":
        """The mark with only some of its further citations. None if nothing is left of it."""
        cited = _CITED.findall(self.citations)
        kept = [each for each in cited if each not in self.further or stays(each)]
        return replace(self, citations=self.citations.replace(", ".join(cited), ", ".join(kept))) if kept else None


@dataclass(frozen=True)
class Entry:
    """One line of a posted summary, in its parts."""

    heading: str
    written: str
    quotation: str
    source: str
    marks: list[Mark]

    @property
    def name(self) -> str:
        """The whole citation of its source, with the author and any date."""
        return self._head[0][len(self.quotation.partition("\n")[0]) :]

    @property
    def key(self) -> str:
        """All that it says but its marks, wherever its comment has moved."""
        return f"{self.heading}\n{self.quotation}\n{_POINTER.sub('', _POSITION.sub('', self.name))}"

    @property
    def _head(self) -> list[str]:
        return _MARK.split(self.written.partition("\n")[0])

    def with_marks(self, marks: Sequence[Mark]) -> "Entry":
        """The line with these marks in place of its own."""
        head = " ".join([self._head[0], *(mark.written for mark in marks)])
        return entry_of(self.heading, head + "".join(self.written.partition("\n")[1:]))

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
    """Whether two summaries differ only in what is hidden, the count, comments' positions or white space."""
    first, second = (_POSITION.sub("", _TITLE.sub(r"\1", with_numbers(unstamped(body), ()))) for body in (a, b))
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


def printed_numbers(body: str, comments: Sequence[Comment]) -> dict[int, Comment]:
    """The comment that each number in the summary's links stands for."""
    links = _PRINTED.findall(" ".join(entry.citations for entry in entries_of(body)))
    return {int(number): each for number, url in links for each in comments if named(url, [each])}


def holds_only(entry: Entry, quotable: Sequence[Comment]) -> bool:
    """Whether all the words of the line and its marks are from these comments."""
    return all(named(found[0], quotable) for found in _POINTER.finditer(entry.sources))


def cites_within(entry: Entry, url: str) -> bool:
    """Whether the line's source is a comment of the report at `url`, be it there or not."""
    source, number = _POINTER.search(entry.source), url.rpartition("/")[2]
    return source is not None and (
        not source["url"] or source[0].startswith(url) or f"/{number}/comments/" in source[0]
    )


def says_no_fix(body: str) -> bool:
    return f"\n{NO_FIX}" in body


def with_entries(body: str, entries: Iterable[Entry], numbers: Sequence[Number], without: Collection[str] = ()) -> str:
    """The summary with these lines in place of its own. `without` are rows of our own text to leave out."""
    hidden = body.rstrip().endswith("-->")
    title, *others = (part.rstrip() for part in parts_of(body) if isinstance(part, str))
    rows = []
    for heading, group in groupby(sorted(entries, key=_order), lambda entry: entry.heading):
        rows += [f"\n{(markdown if hidden else plain).heading(heading)}", *(entry.written.rstrip() for entry in group)]
    if not rows and _TAKEN_OUT not in others and any(entries_of(body)):
        rows.append(f"\n{_TAKEN_OUT}")
    for text in others:
        if text.strip("*:") not in PLACES and text not in without:
            rows.append(text if text.startswith("- ") else f"\n{text}")
    # With no edition, what is left does not keep the next summary from filling the gaps.
    return signed(with_numbers(unstamped("\n".join([title, *rows])), numbers), hidden=hidden)


def _order(entry: Entry) -> tuple[int, bool, int, str]:
    section, certainty, _ = PLACES[entry.heading]
    return (
        SECTIONS.index(section),
        entry.heading == NOTE,
        ["decided", None, "suggested"].index(certainty),
        entry.heading,
    )


def named(citations: str, comments: Sequence[Comment]) -> frozenset[int]:
    pointers = list(_POINTER.finditer(citations))
    numbers = {int(found["number"]) for found in pointers if found["number"]}
    places = {_place(found["url"]) for found in pointers if found["url"]}
    return frozenset(
        each.number for each in comments if each.number in numbers or _place(href(each.url) or "") in places
    )


def target_of(citation: str) -> str:
    """What a citation points at, whatever position it prints."""
    return " ".join(_place(found[0]) for found in _POINTER.finditer(citation))


def _place(url: str) -> str:
    """The end of a comment's address, which outlives the renaming of its project and the transfer of its issue."""
    above, _, end = _ISSUE.sub("/issue", url.rstrip("/")).rpartition("/")
    return f"comments/{end}" if above.endswith("/comments") else end


def entries_of(body: str) -> Iterator[Entry]:
    return (part for part in parts_of(body) if isinstance(part, Entry))


def parts_of(body: str) -> Iterator[Entry | str]:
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
