"""The last line of a summary, by which the bot knows its own work and sees whether someone has changed it."""

import hashlib
import re

_MARKER = re.compile(r"^(?:<!-- |\[)bugbrief ([0-9a-f]{8})(?: -->|\])$", re.MULTILINE)


def signed(text: str, *, hidden: bool) -> str:
    """The text with a marker that carries its checksum."""
    marker = f"bugbrief {fingerprint(unsigned(text))}"
    return f"{text}\n\n<!-- {marker} -->" if hidden else f"{text}\n\n[{marker}]"


def unsigned(body: str) -> str:
    """The text without its marker, and without the white space that trackers change on the way."""
    return _MARKER.sub("", _tidy(body)).strip()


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
