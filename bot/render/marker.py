"""The last line of a summary, by which the bot knows its own work and sees whether someone has changed it."""

import hashlib
import re
from collections.abc import Iterable

_MARKER = re.compile(r"^(?:<!-- |\[)bugbrief ([0-9a-f]{8})(?: -->|\])$", re.MULTILINE)
_EDITION = re.compile(r" (?:<!-- |\()edition ([0-9a-f]{6})(?: -->|\))\Z")
_NUMBERS = re.compile(r"^<sub>.*</sub> <!-- numbers ([^<>\n]+) -->", re.MULTILINE)
_FOOTER = re.compile(r"(?s)((?:.*\n)?<sub>[^\n]*</sub>)(?: <!-- numbers [^<>\n]+ -->)?")

Number = tuple[str, int, str]
"""The tag of a command's comment, a number in the command, and the tag of the comment which that stood for."""


def signed(text: str, *, hidden: bool) -> str:
    """The text with a marker that carries its checksum."""
    marker = f"bugbrief {fingerprint(unsigned(text))}"
    return f"{text}\n\n<!-- {marker} -->" if hidden else f"{text}\n\n[{marker}]"


def unsigned(body: str) -> str:
    """The text without its marker, and without the white space that trackers change on the way."""
    return _MARKER.sub("", _tidy(body)).strip()


def stamped(footer: str, edition: str | None, *, hidden: bool) -> str:
    """The edition stands apart from the marker, which every release must be able to read."""
    if edition is None:
        return footer
    return f"{footer} <!-- edition {edition} -->" if hidden else f"{footer} (edition {edition})"


def with_numbers(text: str, numbers: Iterable[Number]) -> str:
    """The text with these hidden behind its last footer line. Only Markdown needs them."""
    listed = " ".join(f"{command}:{number}:{meant}" for command, number, meant in numbers)
    footer = _FOOTER.match(text)
    return footer[1] + f" <!-- numbers {listed} -->" * bool(listed) + text[footer.end() :] if footer else text


def numbers_in(body: str) -> list[Number]:
    found = re.findall(r"([\w-]+\.\w+\.\w+):(\d{1,20}):([\w-]+\.\w+\.\w+)", " ".join(_NUMBERS.findall(body)))
    return [(command, int(number), meant) for command, number, meant in found]


def edition_of(body: str) -> str | None:
    found = _EDITION.search(unsigned(body))
    return found[1] if found else None


def unstamped(body: str) -> str:
    """The text without its marker and its edition."""
    return _EDITION.sub("", unsigned(body))


def is_summary(body: str) -> bool:
    """Whether the comment carries the marker. Anyone can paste that, so check the author too."""
    return bool(_MARKER.search(_tidy(body)))


def is_intact(body: str) -> bool:
    """Whether the comment is a summary that still reads as it was written."""
    return _MARKER.findall(_tidy(body)) == [fingerprint(unsigned(body))]


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _tidy(body: str) -> str:
    return "\n".join(line.rstrip() for line in body.splitlines())
