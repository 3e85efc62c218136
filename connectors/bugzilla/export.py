"""Reads the XML that `show_bug.cgi?ctype=xml` gives for one bug or several."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from lxml import etree

from connectors.bugzilla.replies import Bug, Note, User
from connectors.bugzilla.threads import as_thread
from summarizer.errors import InputError
from summarizer.thread import Thread

_ERRORS = {
    "NotFound": "does not exist",
    "NotPermitted": "is restricted, and whoever saved the file could not see it",
    "InvalidBugId": "is not a bug number",
}


def threads_from_xml(content: bytes) -> list[Thread]:
    """Every bug in the file, less its private comments. Raises `InputError`, which names the fault."""
    root = _parse(content)
    if root.tag != "bugzilla" or root.find("bug") is None:
        raise InputError("it holds no Bugzilla bug. Save the page at show_bug.cgi?ctype=xml&id=NUMBER.")
    return [_thread(root.get("urlbase", "").rstrip("/"), bug) for bug in root.iterfind("bug")]


def _parse(content: bytes) -> Any:
    # Attachments are inlined, and may pass libxml2's usual limit of 10 MB for one text.
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not valid XML: {error.msg}.") from None
    doctype = root.getroottree().docinfo.internalDTD
    if (doctype is not None and doctype.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise InputError("it uses XML entities of its own, which Bugzilla never writes and which are not loaded.")
    return root


def _thread(site: str, element: Any) -> Thread:
    number = element.findtext("bug_id", "").strip()
    if error := element.get("error"):
        raise InputError(f"bug {number} {_ERRORS.get(error, 'could not be exported')}.")
    if not number.isdecimal() or element.find("short_desc") is None or element.find("long_desc") is None:
        raise InputError("a <bug> lacks its <bug_id>, its <short_desc> or its comments in <long_desc>.")
    resolution = element.findtext("resolution", "").strip()
    try:
        bug = Bug(
            id=int(number),
            product=element.findtext("product", ""),
            summary=element.findtext("short_desc"),
            is_open=not resolution,
            resolution=resolution,
            groups=tuple(group.text or "" for group in element.iterfind("group")),
            assigned_to=element.findtext("assigned_to", ""),
            cc_detail=tuple(User(name=who.text or "", real_name=who.get("name", "")) for who in element.iter("who")),
        )
        return as_thread(site, bug, [_note(each, place) for place, each in enumerate(element.iterfind("long_desc"))])
    except (ValueError, OverflowError):
        raise InputError(f"bug {number} has a comment whose number or date is missing, repeated or garbled.") from None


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


def _moment(text: str) -> datetime:
    """Read `2006-03-02 23:35:15 -0500`. Old versions name the zone, as mail does, and may leave out the seconds."""
    day, _, rest = text.strip().partition(" ")
    moment = parsedate_to_datetime(f"{datetime.fromisoformat(day):%d %b %Y} {rest}")
    return moment.astimezone(UTC) if moment.tzinfo else moment
