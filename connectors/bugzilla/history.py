"""Fetches what a bug's events are made from, in at most two requests."""

from collections.abc import Sequence
from contextlib import suppress

from connectors.bugzilla.api import Api
from connectors.bugzilla.events import DUPLICATE, History
from connectors.bugzilla.replies import Attachment, Attachments, Audiences, Bug, ChangeSet, Logs, Note
from connectors.errors import AccessError, GoneError


def fetch_history(api: Api, bug: Bug, notes: Sequence[Note]) -> History:
    """What the site lacks or refuses is left out. A passing fault is raised."""
    changes = _changes(api, bug.id)
    if bug.resolution == DUPLICATE:
        return History(changes, original=bug.dupe_of if bug.dupe_of and _is_public(api, bug.dupe_of) else None)
    # Each attachment comes with a comment.
    return History(changes, _attachments(api, bug.id) if any(note.attachment_id for note in notes) else ())


def _changes(api: Api, number: int) -> list[ChangeSet]:
    with suppress(AccessError, GoneError):
        (log,) = api.get(Logs, f"bug/{number}/history").bugs
        return [each for each in log.history if any(change.field_name == "resolution" for change in each.changes)]
    return []


def _attachments(api: Api, number: int) -> Sequence[Attachment]:
    with suppress(AccessError, GoneError):
        return api.get(Attachments, f"bug/{number}/attachment", exclude_fields="data").bugs.get(number, ())
    return ()


def _is_public(api: Api, number: int) -> bool:
    with suppress(AccessError, GoneError):
        return not api.get(Audiences, f"bug/{number}", include_fields="groups").bugs[0].groups
    return False
