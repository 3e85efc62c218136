"""A draft as a difference from the summary that stands, for the terminal."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rich.text import Text

from bot.render.comment import written
from bot.render.lines import lines_of
from bot.render.readback import Entry, entries_of, parts_of
from connectors.base import Dialect
from summarizer.summary import Item, Summary
from summarizer.thread import Thread

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_HIDDEN = re.compile(r"</?sub>| <!--.*?-->| \(edition \w+\)")
_STYLES = {"+": "green", "-": "red", " ": ""}


def numbered(summary: Summary, body: str, thread: Thread, dialect: Dialect) -> list[Item]:
    """The item behind each line of the draft, in the order in which `difference` numbers them."""
    lines = [(written(line, thread, dialect).split(), line.item) for line in lines_of(summary, thread, dialect.cite)]
    return [next(item for words, item in lines if words == entry.written.split()) for entry in entries_of(body)]


def difference(old: str, new: str) -> Iterator[Text]:
    before, after = list(parts_of(old)) if old else [], list(parts_of(new))
    numbers = {entry.written: number for number, entry in enumerate(entries_of(new), 1)}
    matcher = SequenceMatcher(a=list(map(_shown, before)), b=list(map(_shown, after)), autojunk=False)
    for change, *at in matcher.get_opcodes():
        if change != "equal":
            yield from _rows("-", before[at[0] : at[1]], {})
        yield from _rows(" " if change == "equal" else "+", after[at[2] : at[3]], numbers)


def _rows(sign: str, parts: Sequence[Entry | str], numbers: dict[str, int]) -> Iterator[Text]:
    for part in parts:
        number = numbers.get(part.written, "") if isinstance(part, Entry) else ""
        for at, row in enumerate(_shown(part).split("\n")):
            yield Text(f"{sign} {'' if at else number:>2}  {row}".rstrip(), _STYLES[sign])


def _shown(part: Entry | str) -> str:
    """As it will be posted, but for what is hidden there and the addresses behind its citations."""
    if isinstance(part, str):
        return _HIDDEN.sub("", part).strip()
    text = part.written.rstrip()
    for citation in _LINK.finditer(f"{part.name} {' '.join(mark.citations for mark in part.marks)}"):
        text = text.replace(citation[0], citation[1])
    return text
