"""A bug with its tasks and messages, as a `Report`."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime

from connectors.base import OwnComment, Report, ReportId, may_hold_command, role_by_assignment
from connectors.errors import MovedError
from connectors.launchpad.events import History, as_events, deciding, resolution_of
from connectors.launchpad.replies import Bug, Message, Task
from connectors.launchpad.settings import LaunchpadSettings, covers
from summarizer.thread import Comment, Thread
from summarizer.thread import Task as Standing

_JANITOR = "janitor"
"""Launchpad's own automatic account."""
_NOBODY = "~"
"""The account of a comment whose author is withheld. No name can be this."""


def as_report(
    report: ReportId,
    bug: Bug,
    tasks: Sequence[Task],
    messages: Sequence[Message],
    history: Callable[[Sequence[Task]], History],
    settings: LaunchpadSettings,
    me: str,
    now: datetime,
) -> Report:
    """`history` is given our tasks. Raises `MovedError` if the bug has left the project."""
    ours, home = _our_tasks(report, tasks, settings.projects)
    assignees = frozenset(task.assignee for task in ours if task.assignee)
    bots = {_JANITOR, *(name.lstrip("~").lower() for name in settings.bots)}
    past = history(ours)
    shown = [_description(bug, past), *(message for message in messages if message.shown and message.number > 0)]
    hidden = [each for each in messages if not each.shown and each.number > 0 and may_hold_command(each.content or "")]
    # Anyone can edit a description, and the log that says so may be withheld. Message 0 is still the reporter's own.
    filed = [each for each in messages if each.number == 0]
    edited = past.described or [(each.content or "").split() for each in filed] != [bug.description.split()]
    original = [_as_comment(each, assignees, bots).model_copy(update={"id": "original"}) for each in filed if edited]
    resolution = resolution_of(bug, ours)
    thread = Thread(
        id=f"{report.project.rpartition('/')[2] or 'launchpad'}-{bug.id}",
        tracker="launchpad",
        url=bug.web_link,
        title=bug.title,
        state="closed" if resolution else "open",
        resolution=resolution,
        comments=tuple(_as_comment(message, assignees, bots) for message in shown),
        restricted=bug.restricted,
        milestone=_milestone(ours),
        events=as_events(bug, ours, past),
        tasks=tuple(Standing(target=task.name, status=task.status, milestone=task.milestone) for task in ours),
    )
    # A comment counts as the reporter's answer in every project that waits for one, not only in ours.
    waiting = any(task.status.startswith("Incomplete") for task in tasks)
    return Report(
        id=report,
        thread=thread,
        own=tuple(as_own(message) for message in messages if message.owner == me and message.number > 0),
        labels=frozenset(bug.tags),
        accounts={message.number: message.owner or _NOBODY for message in (*shown, *hidden)},
        assignees=assignees,
        self_assignable=True,
        unquotable=(*original, *(_as_comment(message, assignees, bots) for message in hidden)),
        unsigned=frozenset([0] if edited else []),
        unwritable=None if home == report.project else f"the bug also affects {home}, and is summarized there",
        on_request_only="the bug is Incomplete, and a comment would count as the awaited answer" if waiting else None,
        lasting_id=str(bug.id),
        now=now,
    )


def _our_tasks(report: ReportId, tasks: Sequence[Task], projects: Sequence[str]) -> tuple[Sequence[Task], str]:
    """The bug's tasks in all our projects, and the first of those. It has one thread, so only one may write to it."""
    if report.project not in projects:  # It was asked for by its URL.
        return [task for task in tasks if covers(report.project, task.target)] or tasks, report.project
    affected = [project for project in projects if any(covers(project, task.target) for task in tasks)]
    if report.project not in affected:
        to = ReportId(affected[0] if affected else "", report.number)
        raise MovedError(f"Bug {report.number} no longer affects {report.project}.", to)
    return [task for task in tasks if any(covers(project, task.target) for project in affected)], affected[0]


def _milestone(tasks: Sequence[Task]) -> str | None:
    """That of a task in which the bug is fixed, or else of any that decides whether it is open."""
    main = sorted(deciding(tasks), key=lambda task: task.status != "Fix Released")
    return next((task.milestone for task in main if task.milestone), None)


def _description(bug: Bug, history: History) -> Message:
    """What the bug's page shows first. Message 0 holds only the original text, and can be hidden or deleted."""
    return Message(
        self_link=f"{bug.web_link}/comments/0",
        web_link=bug.web_link,
        owner_link=bug.owner_link,
        content=bug.description,
        visible=True,
        date_created=bug.date_created,
        date_last_edited=history.described,
    )


def _as_comment(message: Message, assignees: Collection[str], bots: Collection[str]) -> Comment:
    return Comment(
        number=message.number,
        id=str(message.number),
        author=message.owner or "ghost",
        created=message.date_created,
        edited=message.date_last_edited,
        url=message.web_link,
        body=message.content or "",
        role=role_by_assignment(message.owner, assignees),
        bot=message.owner in bots,
    )


def as_own(message: Message) -> OwnComment:
    return OwnComment(
        id=str(message.number),
        body=message.content or "",
        created=message.date_created,
        url=message.web_link,
        edited=message.date_last_edited,
        hidden=not message.shown,
        locator=message.self_link,
    )
