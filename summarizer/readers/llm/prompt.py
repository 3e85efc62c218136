"""The messages that the model gets. All that can change with a new comment stands at the end, so servers can cache."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby

from summarizer.readers.llm.excerpt import Entry, Excerpt
from summarizer.summary import DEFAULT_WORDS, Request
from summarizer.thread import Thread

CHECK_WORDS = ["amber", "falcon", "quartz"]
"""They open each message and end the last. A model that cannot give them back may have seen only part of the prompt."""

_FOLDER = files("summarizer.readers.llm")
_WHOLE, _PART = (_FOLDER.joinpath(name).read_text("utf-8") for name in ("instructions.txt", "part_instructions.txt"))
_EVENTS = {
    "closed": "closed",
    "reopened": "reopened",
    "duplicate": "closed as a duplicate",
    "fix_linked": "a fix was proposed",
    "fix_merged": "a fix was merged",
    "fix_dropped": "a proposed fix was given up",
}
_MOST_EVENTS = 10
_REF = re.compile(r"[\w/.#-]{1,60}|(?:attachment|bug|merge proposal) \d{1,12}")
_PIECE = re.compile(r"[^\W\d_]+|\d+")


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str

    @property
    def tokens(self) -> int:
        return tokens_in(self.system) + tokens_in(self.user)

    @property
    def fewest_tokens(self) -> int:
        """No tokenizer needs less than one for each word and number."""
        return len(_PIECE.findall(self.system + self.user))


def tokens_in(text: str) -> int:
    """On the high side for most tokenizers, in any script."""
    return len(text.encode()) // 3 + 1


def whole_prompt(excerpt: Excerpt, entries: Sequence[Entry], request: Request) -> Prompt:
    """Asks for the lines, given all of the excerpt's entries or those that were kept from its parts."""
    thread = request.thread
    resolution = " ".join(_PIECE.findall(thread.resolution or ""))[:40]
    notes = [*_events(thread), f"The report is {thread.state}{f' ({resolution})' if resolution else ''}."]
    if len(entries) < len(excerpt.entries):
        notes.append("It is long, so only its main passages are shown.")
    if request.max_words > DEFAULT_WORDS:
        notes.append("A longer summary was asked for: give up to twelve lines, if so many are true and of use.")
    return _prompt(_WHOLE, excerpt, entries, notes + _pins(entries, request) + _standing(excerpt, entries, request))


def part_prompt(excerpt: Excerpt, entries: Sequence[Entry], request: Request) -> Prompt:
    """Asks which of the entries to keep."""
    return _prompt(_PART, excerpt, entries, _pins(entries, request))


def _events(thread: Thread) -> Iterator[str]:
    for event in thread.events[-_MOST_EVENTS:]:
        before = max((each.number for each in thread.comments if each.created <= event.created), default=0)
        ref = f" ({event.ref})" if event.ref and _REF.fullmatch(event.ref) else ""
        yield f"After #{before}, on {event.created:%Y-%m-%d}, the tracker records: {_EVENTS[event.kind]}{ref}."


def _standing(excerpt: Excerpt, entries: Sequence[Entry], request: Request) -> list[str]:
    discussion, shown = excerpt.discussion, []
    for line in request.standing.lines if request.standing else ():
        own = (entry for entry in entries if discussion.comment_of(entry.unit).number == line.item.comment)
        ids = [entry.id for entry in own if line.start <= discussion.units[entry.unit].start < line.end]
        shown += [f"{line.item.section} {ids[0]} to {ids[-1]}"] if ids else []
    advice = "Keep each unless a later comment betters it. List any reply that overturns one as disputing it."
    return [f"The summary now shows: {', '.join(shown)}. {advice}"] if shown else []


def _pins(entries: Iterable[Entry], request: Request) -> list[str]:
    numbers = dict.fromkeys(int(entry.id.partition(".")[0]) for entry in entries)
    return [f"A maintainer pinned #{number}: pick its best passage." for number in numbers if number in request.pinned]


def _prompt(instructions: str, excerpt: Excerpt, entries: Iterable[Entry], notes: list[str]) -> Prompt:
    first, second, third = (f"Check word: {word}" for word in CHECK_WORDS)
    comments = (
        "\n".join([header, *(entry.text for entry in some)])
        for header, some in groupby(entries, lambda entry: entry.header)
    )
    ending = "\n".join(["End of the thread's text.", *notes, third])
    return Prompt(f"{first}\n{instructions}", "\n\n".join([f"{second}\nTitle: {excerpt.title}", *comments, ending]))
