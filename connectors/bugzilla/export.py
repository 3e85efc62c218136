"""Reads the XML that `show_bug.cgi?ctype=xml` gives for one bug or several."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from lxml import etree

from connectors.bugzilla.events import History
from connectors.bugzilla.replies import Attachment, Bug, Flag, Note, User
from connectors.bugzilla.threads import as_thread
from summarizer.errors import InputError
from summarizer.thread import Thread

_ERRORS = {
    "NotFound": "does not exist",
    "NotPermitted": "is restricted, and whoever saved the file could not see it",
    "InvalidBugId": "is not a bug number",
}
_BEYOND_RECOVERY = "it is not valid XML: it has a stray byte that cannot be passed over without losing text."
_PREDEFINED = {b"&lt;": b"&#60;", b"&gt;": b"&#62;", b"&amp;": b"&#38;", b"&quot;": b"&#34;", b"&apos;": b"&#39;"}
_MASK = b"~"
"""Allowed in text and in an attribute's value, and nowhere else in a tag."""
_MASKED = bytes(byte for byte in range(256) if not 0x20 <= byte < 0x7F and byte not in b"\t\n\r")
_CONTROL_REFERENCE = re.compile(rb"&#(?:0*(?:[12]?\d|3[01])|x0*1?[\da-fA-F]);")


def threads_from_xml(content: bytes) -> Iterator[Thread | InputError]:
    """Yield each bug less its private comments, or else the fault that makes it unreadable.

    A file that cannot be read at all raises `InputError` before anything is yielded.
    """
    root = _parse(content.lstrip())
    bugs = root.xpath("/bugzilla/bug | /bug")
    if not bugs:
        raise InputError("it holds no Bugzilla bug. Save the page at show_bug.cgi?ctype=xml&id=NUMBER.")
    hidden = {bug.findtext("bug_id", "").strip() for bug in bugs if bug.get("error") or bug.find("group") is not None}
    for place, bug in enumerate(bugs, 1):
        try:
            yield _thread(root.get("urlbase", "").rstrip("/"), bug, place, hidden)
        except InputError as error:
            yield error


def _parse(content: bytes) -> Any:
    try:
        with suppress(etree.XMLSyntaxError):
            return _tree(content)
        return _recovered(content)
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not valid XML: {error.msg}.") from None


def _tree(content: bytes, *, encoding: str | None = None, recover: bool = False) -> Any:
    parser = etree.XMLParser(
        encoding=encoding,
        recover=recover,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,  # Attachments are inlined, and may pass libxml2's usual limit of 10 MB for one text.
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(content, parser)
    if root is None:
        raise InputError(_BEYOND_RECOVERY)
    doctype = root.getroottree().docinfo.internalDTD
    if (doctype is not None and doctype.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise InputError("it uses XML entities of its own, which Bugzilla never writes and which are not loaded.")
    return root


def _recovered(content: bytes) -> Any:
    """The tree that libxml2 recovers from stray bytes, provided that it has mended nothing else.

    Recovery also closes a cut-off file and guesses at broken tags, and its log, which ends after 100 errors, may not
    say so. It must therefore agree with a strict parse of a copy in which all but plain ASCII is masked.
    """
    encoding = None
    if (saved_as := json.detect_encoding(content)) != "utf-8":
        content, encoding = content.decode(saved_as, "replace").encode(), "utf-8"
    masked = _CONTROL_REFERENCE.sub(_MASK, content).translate(bytes.maketrans(_MASKED, _MASK * len(_MASKED)))
    expected = _outline(_tree(masked, encoding="utf-8"))
    # After its first error libxml2 drops every named entity from text, but it keeps character references.
    for name, reference in _PREDEFINED.items():
        content = content.replace(name, reference)
    # Without its escape character, a log's colour code would pass for text.
    root = _tree(content.replace(b"\x1b", b"&#27;"), encoding=encoding, recover=True)
    if _outline(root) != expected:
        raise InputError(_BEYOND_RECOVERY)
    return root


def _outline(root: Any) -> list[object]:
    """All of a tree that masking leaves as it was."""
    return [
        (element.tag, len(element), element.keys(), [*map(_visible, [element.text, element.tail, *element.values()])])
        for element in root.iter()
    ]


def _visible(text: str | None) -> bytes:
    return (text or "").encode().translate(None, _MASKED + _MASK + b" \t\n\r")


def _thread(site: str, element: Any, place: int, hidden: Collection[str]) -> Thread:
    """`hidden` has the numbers of the bugs that the file shows not to be public."""
    number = element.findtext("bug_id", "").strip()
    name = f"bug {number}" if number else f"the bug in position {place}"
    if error := element.get("error"):
        raise InputError(f"{name} {_ERRORS.get(error, 'could not be exported')}.")
    if not number.isdecimal() or element.find("short_desc") is None or element.find("long_desc") is None:
        raise InputError(f"{name} lacks its number in <bug_id>, its <short_desc> or its comments in <long_desc>.")
    resolution = element.findtext("resolution", "").strip()
    try:
        notes = [_note(each, index) for index, each in enumerate(element.iterfind("long_desc"))]
        bug = Bug(
            id=int(number),
            product=element.findtext("product", ""),
            summary=element.findtext("short_desc"),
            is_open=not resolution,
            last_change_time=_time_in(element, "delta_ts") or max(note.creation_time for note in notes),
            status=element.findtext("bug_status", "").strip(),
            resolution=resolution,
            target_milestone=element.findtext("target_milestone"),
            cf_last_resolved=_time_in(element, "cf_last_resolved"),
            groups=tuple(group.text or "" for group in element.iterfind("group")),
            assigned_to=element.findtext("assigned_to", ""),
            cc_detail=tuple(User(name=who.text or "", real_name=who.get("name", "")) for who in element.iter("who")),
        )
        original = element.findtext("dup_id", "").strip()
        history = History(
            attachments=[*filter(None, map(_attachment, element.iterfind("attachment")))],
            original=int(original) if original.isdecimal() and original not in hidden else None,
        )
        return as_thread(site, bug, notes, history)
    except (ValueError, OverflowError):
        raise InputError(f"{name} has a comment whose number or date is missing, repeated or garbled.") from None


def _note(element: Any, place: int) -> Note:
    # Old versions number no comments.
    count = int(element.findtext("comment_count", place))
    return Note(
        id=int(element.findtext("commentid", count)),
        count=count,
        creator=element.findtext("who", ""),
        creation_time=_moment(element.findtext("bug_when", "")),
        text=element.findtext("thetext", ""),
        is_private=element.get("isprivate", "0") != "0",
    )


def _attachment(element: Any) -> Attachment | None:
    number, created = element.findtext("attachid", "").strip(), _time_in(element, "date")
    if not number.isdecimal() or created is None:
        return None
    flags = element.iterfind("flag")
    return Attachment(
        id=int(number),
        creation_time=created,
        last_change_time=_time_in(element, "delta_ts") or created,
        is_patch=element.get("ispatch") == "1",
        is_obsolete=element.get("isobsolete") == "1",
        is_private=element.get("isprivate", "0") != "0",
        creator=element.findtext("attacher", ""),
        summary=element.findtext("desc", ""),
        content_type=element.findtext("type", ""),
        flags=tuple(Flag(**{key: flag.get(key, "") for key in Flag.model_fields}) for flag in flags),
    )


def _time_in(element: Any, tag: str) -> datetime | None:
    """A time without which the bug can still be read."""
    with suppress(ValueError, OverflowError):
        return _moment(element.findtext(tag, ""))
    return None


def _moment(text: str) -> datetime:
    """Read `2006-03-02 23:35:15 -0500`. Old versions name the zone, as mail does, and may leave out the seconds."""
    day, _, rest = text.strip().partition(" ")
    moment = parsedate_to_datetime(f"{datetime.fromisoformat(day):%d %b %Y} {rest}")
    return moment.astimezone(UTC) if moment.tzinfo else moment
