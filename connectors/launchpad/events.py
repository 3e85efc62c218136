"""How a bug was closed, reopened and fixed, from its activity log and its merge proposals."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import TypeVar

from pydantic import BaseModel, RootModel

from connectors.base import role_by_assignment
from connectors.errors import AccessError, GoneError
from connectors.history import ending_in
from connectors.launchpad.api import Api, encode
from connectors.launchpad.replies import Activity, Bug, Page, Proposal, Target, Task, pages
from connectors.launchpad.settings import covers
from summarizer.thread import Event

DUPLICATE = "Duplicate"

# The log gives statuses by name alone, with no `is_complete`.
_COMPLETE = {"Fix Released", "Invalid", "Won't Fix", "Expired", "Opinion", "Does Not Exist"}
_MARKED = ("marked as duplicate", "changed duplicate marker")
_UNMARKED = "removed duplicate marker"
_STATUS = ": status"

_Entry = TypeVar("_Entry", bound=BaseModel)


@dataclass(frozen=True)
class History:
    activity: Sequence[Activity] = ()
    proposals: Sequence[Proposal] = ()
    """Those that are public, no drafts, and aimed at the project's own repository."""
    original: tuple[int, str] | None = None
    """The number and page of the bug that this one duplicates, if it is public."""
    described: datetime | None = None
    """When the description was last changed."""


def fetch_history(api: Api, bug: Bug, tasks: Sequence[Task]) -> History:
    """What the server lacks or refuses is left out. A passing fault is raised."""
    url = f"{api.root}bugs/{bug.id}"
    log = _entries(api, Page[Activity], f"{url}/activity")
    activity = [each for each in log if each.whatchanged.endswith((_STATUS, *_MARKED, _UNMARKED))]
    described = max((each.datechanged for each in log if each.whatchanged == "description"), default=None)
    if bug.duplicate_of_link:
        return History(activity, original=_original(api, bug.duplicate_of_link), described=described)
    linked = _entries(api, Page[Proposal], f"{url}/linked_merge_proposals")
    proposals = [each for each in linked if not each.private and each.queue_status != "Work in progress"]
    # Anyone can make a repository under a project's name, and approve and merge there.
    targets = {each.target for each in proposals if any(covers(task.target, each.target) for task in tasks)}
    official = {_default_repository(api, target) for target in sorted(targets)} - {None}
    proposals = [each for each in proposals if each.target_git_repository_link in official]
    return History(activity, proposals, described=described)


def _entries(api: Api, shape: type[Page[_Entry]], url: str) -> list[_Entry]:
    with suppress(AccessError, GoneError):
        return list(chain.from_iterable(pages(api, shape, url)))
    return []


def _original(api: Api, link: str) -> tuple[int, str] | None:
    if (number := link.rpartition("/")[2]).isdecimal():
        with suppress(AccessError, GoneError):
            bug = api.get(Bug, f"{api.root}bugs/{number}")
            return None if bug.restricted else (bug.id, bug.web_link)
    return None


def _default_repository(api: Api, target: str) -> str | None:
    query = encode("getDefaultRepository", {"target": api.root + target})
    with suppress(AccessError, GoneError):
        found = api.get(RootModel[Target | None], f"{api.root}+git?{query}").root
        return found.self_link if found else None
    return None


def deciding(tasks: Sequence[Task]) -> Sequence[Task]:
    """The tasks that say whether the bug is open. Backports to a series do not hold it open."""
    return [task for task in tasks if not task.in_series] or tasks


def resolution_of(bug: Bug, tasks: Sequence[Task]) -> str | None:
    """How the bug ended, or None while it is open."""
    if bug.duplicate_of_link:
        return DUPLICATE
    main = deciding(tasks)
    return _foremost([task.status for task in main]) if main and all(task.is_complete for task in main) else None


def _foremost(statuses: Sequence[str]) -> str:
    return "Fix Released" if "Fix Released" in statuses else statuses[0]


def as_events(bug: Bug, tasks: Sequence[Task], history: History) -> tuple[Event, ...]:
    turns = list(_turns(history.activity, deciding(tasks)))
    if present := _present(bug, tasks, history, was_closed=bool(turns)):
        turns = ending_in(turns, present)
    assignees = {task.assignee for task in tasks if task.assignee}
    fixes = (_as_fix(each, assignees) for each in history.proposals)
    return (*chain.from_iterable(fixes), *turns)


def _turns(activity: Sequence[Activity], tasks: Sequence[Task]) -> Iterator[Event]:
    """Play the log from the start, since a bug closes only with the last of its tasks."""
    log = sorted(activity, key=lambda entry: entry.datechanged)
    statuses = {task.name + _STATUS: task.status for task in tasks}
    statuses |= {each.whatchanged: each.oldvalue or "" for each in reversed(log) if each.whatchanged in statuses}

    def standing() -> str | None:
        return _foremost([*statuses.values()]) if statuses and _COMPLETE.issuperset(statuses.values()) else None

    duplicate = False
    for entry in log:
        before, reopens = standing(), False
        if entry.whatchanged in _MARKED:
            duplicate = True
            yield _as_turn(DUPLICATE, entry.datechanged, entry.person)
        elif entry.whatchanged == _UNMARKED:
            duplicate, before, reopens = False, None, True
        elif entry.whatchanged in statuses:
            statuses[entry.whatchanged] = entry.newvalue or ""
            reopens = entry.oldvalue in _COMPLETE and entry.newvalue not in _COMPLETE
        if reopens and not duplicate:
            yield _as_turn(None, entry.datechanged, entry.person)
        if standing() not in (None, before) and not duplicate:
            yield _as_turn(standing(), entry.datechanged, entry.person)


def _as_turn(resolution: str | None, when: datetime, actor: str | None = None) -> Event:
    if resolution is None:
        return Event(kind="reopened", created=when, actor=actor)
    return Event(
        kind="duplicate" if resolution == DUPLICATE else "closed", created=when, actor=actor, reason=resolution
    )


def _present(bug: Bug, tasks: Sequence[Task], history: History, *, was_closed: bool) -> Event | None:
    """The last closing or reopening, as far as the bug's own fields tell."""
    resolution = resolution_of(bug, tasks)
    if resolution == DUPLICATE:
        link = {"ref": f"bug {history.original[0]}", "url": history.original[1]} if history.original else {}
        return _as_turn(DUPLICATE, bug.date_last_updated).model_copy(update=link)
    dates = [date for task in deciding(tasks) if (date := task.date_closed if resolution else task.date_left_closed)]
    return (
        _as_turn(resolution, max(dates, default=bug.date_last_updated)) if resolution or dates or was_closed else None
    )


def _as_fix(proposal: Proposal, assignees: Collection[str]) -> Iterator[Event]:
    status, ref, url = proposal.queue_status, f"merge proposal {proposal.number}", proposal.web_link
    if proposal.date_created is None:
        return
    # The reviewer of a merged proposal is whoever approved it.
    backed = status == "Approved" or (status == "Merged" and proposal.reviewer_link)
    role = "maintainer" if backed else role_by_assignment(proposal.registrant, assignees)
    yield Event(
        kind="fix_linked", created=proposal.date_created, actor=proposal.registrant, role=role, ref=ref, url=url
    )
    ended = max(filter(None, [proposal.date_created, proposal.date_reviewed, proposal.date_merged]))
    # People may set their own proposal to Merged. A merge that Launchpad saw for itself has no reporter.
    if status == "Merged" and (backed or proposal.merge_reporter != proposal.registrant):
        yield Event(
            kind="fix_merged", created=ended, actor=proposal.merge_reporter, role="maintainer", ref=ref, url=url
        )
    elif status in ("Rejected", "Superseded"):
        yield Event(kind="fix_dropped", created=ended, ref=ref, url=url)
