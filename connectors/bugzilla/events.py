"""How a bug was resolved, reopened and patched, from its history and its attachments."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from connectors.base import role_by_assignment
from connectors.bugzilla.replies import Attachment, Bug, ChangeSet
from connectors.history import ending_in
from summarizer.thread import Event

DUPLICATE = "DUPLICATE"

# On Mozilla's fork a fix is an attachment that links to a code review, and is not marked as a patch.
_REVIEW_LINKS = ("text/x-phabricator-request", "text/x-github-pull-request")
_DRAFT = re.compile(r"\[?WIP\b|\[draft\]|draft:", re.IGNORECASE)


@dataclass(frozen=True)
class History:
    changes: Sequence[ChangeSet] = ()
    attachments: Sequence[Attachment] = ()
    original: int | None = None
    """The bug that this one duplicates, if it may be named."""


def as_events(site: str, bug: Bug, history: History, name: Callable[[str], str | None]) -> tuple[Event, ...]:
    """`name` turns a login into what may be shown of it."""
    turns = [
        _as_turn(str(change.added or ""), each.when, name(each.who))
        for each in history.changes
        for change in each.changes
        if change.field_name == "resolution"
    ]
    if present := _present(site, bug, history, was_closed=bool(turns)):
        turns = ending_in(turns, present)
    patches = [each for each in history.attachments if _is_fix(each)]
    return (*(event for patch in patches for event in _as_fix(site, bug, patch, name(patch.creator))), *turns)


def _as_turn(resolution: str, when: datetime, actor: str | None = None) -> Event:
    if not resolution:
        return Event(kind="reopened", created=when, actor=actor)
    return Event(
        kind="duplicate" if resolution == DUPLICATE else "closed", created=when, actor=actor, reason=resolution
    )


def _present(site: str, bug: Bug, history: History, *, was_closed: bool) -> Event | None:
    """The last closing or reopening, as far as the bug's own fields tell."""
    if not bug.resolution:
        reopened = was_closed or bug.cf_last_resolved or bug.status == "REOPENED"
        return _as_turn("", bug.last_change_time) if reopened else None
    event = _as_turn(bug.resolution, bug.cf_last_resolved or bug.last_change_time)
    if event.kind == "duplicate" and (number := history.original):
        return event.model_copy(update={"ref": f"bug {number}", "url": f"{site}/show_bug.cgi?id={number}"})
    return event


def _is_fix(attachment: Attachment) -> bool:
    is_patch = attachment.is_patch or attachment.content_type in _REVIEW_LINKS
    return is_patch and not attachment.is_private and not _DRAFT.match(attachment.summary)


def _as_fix(site: str, bug: Bug, patch: Attachment, actor: str | None) -> Iterator[Event]:
    author = patch.creator.lower()
    # Where the flag has no grant group, people can pass their own patches.
    reviews = {flag.status for flag in patch.flags if flag.name == "review" and flag.setter.lower() != author}
    ref, url = f"attachment {patch.id}", f"{site}/attachment.cgi?id={patch.id}"
    role = "maintainer" if "+" in reviews else role_by_assignment(author, bug.assignees)
    yield Event(kind="fix_linked", created=patch.creation_time, actor=actor, role=role, ref=ref, url=url)
    if patch.is_obsolete or ("-" in reviews and "+" not in reviews):
        yield Event(kind="fix_dropped", created=max(patch.creation_time, patch.last_change_time), ref=ref, url=url)
