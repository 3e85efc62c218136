"""A bug and its comments as a `Report`, in which nobody's e-mail login shows."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

from connectors.base import OwnComment, Report, ReportId, may_hold_command, role_by_assignment
from connectors.bugzilla.events import History, as_events
from connectors.bugzilla.replies import Bug, Note
from connectors.bugzilla.settings import WITHDRAWN, BugzillaSettings
from summarizer.thread import Comment, Thread

_DUPLICATE_NOTICE = re.compile(r"\*\*\* Bug \d+ has been marked as a duplicate of this bug\. \*\*\*")
# Mozilla's fork gives its automatic accounts addresses under these made-up top-level domains.
_AUTOMATIC_DOMAINS = (".tld", ".bugs")


def short_name(login: str) -> str:
    """What Bugzilla itself shows of a login to anonymous readers."""
    return login.partition("@")[0] or "unknown"


def page_of(site: str, bug: int) -> str:
    return f"{site}/show_bug.cgi?id={bug}"


def as_report(
    report: ReportId,
    bug: Bug,
    notes: Sequence[Note],
    history: History,
    settings: BugzillaSettings,
    me: str,
    now: datetime,
) -> Report:
    """`me` is a login in lower case."""
    bots = {login.lower() for login in settings.bots}
    thread = as_thread(settings.url, bug, notes, history, bots)
    tagged = {note.count for note in notes if note.may_be_folded(settings.harmless_tags)}
    hidden = [note for note in notes if (note.count in tagged or not note.shown) and may_hold_command(note.text)]
    # The description may be private, and the reporter is the reporter all the same.
    accounts = {0: bug.creator.lower()} | {n.count: n.creator.lower() for n in notes if n.shown or n in hidden}
    return Report(
        id=report,
        thread=thread.model_copy(update={"comments": tuple(c for c in thread.comments if c.number not in tagged)}),
        own=tuple(as_own(note, thread.url, settings) for note in notes if me and note.creator.lower() == me),
        labels=frozenset([*bug.keywords, *re.findall(r"\[([^][]+)\]", bug.whiteboard)]),
        accounts=accounts,
        assignees=bug.assignees,
        self_assignable=True,  # It takes `editbugs`, which a new site gives to everyone.
        unquotable=tuple(_as_comment(note, bug, thread.url, short_name(note.creator), None, bots) for note in hidden),
        lasting_id=str(bug.id),
        now=now,
    )


def as_thread(site: str, bug: Bug, notes: Sequence[Note], history: History, bots: Collection[str] = ()) -> Thread:
    """The comments that everyone sees, under the numbers that Bugzilla shows."""
    url = page_of(site, bug.id)
    shown = sorted((note for note in notes if note.shown), key=lambda note: note.count)
    authors = _Names()
    people = filter(None, [bug.creator_detail, bug.assigned_to_detail, *bug.cc_detail])
    # Only these people's real names come with a bug, so none is shown. Some give their address as their name.
    names = {user.name.lower(): user.real_name for user in people if user.real_name and "@" not in user.real_name}
    comments = [
        _as_comment(note, bug, url, authors.of(note.creator), names.get(note.creator.lower()), bots) for note in shown
    ]
    return Thread(
        id="-".join([*bug.product.lower().split(), str(bug.id)]),
        tracker="bugzilla",
        url=url,
        title=bug.summary,
        state="open" if bug.is_open else "closed",
        resolution=bug.resolution or None,
        comments=tuple(comments),
        restricted=bool(bug.groups),
        milestone=bug.milestone,
        events=as_events(site, bug, history, lambda login: authors.of(login) if login else None),
    )


def _as_comment(note: Note, bug: Bug, url: str, author: str, known_as: str | None, bots: Collection[str]) -> Comment:
    login = note.creator.lower()
    automatic = login in bots or login.endswith(_AUTOMATIC_DOMAINS)
    return Comment(
        number=note.count,
        id=str(note.id),
        author=author,
        known_as=known_as,
        created=note.creation_time,
        edited=note.last_change_time,
        url=f"{url}#c{note.count}",
        body=note.text,
        role=role_by_assignment(login, bug.assignees),
        bot=automatic or bool(_DUPLICATE_NOTICE.fullmatch(note.text.strip())),
        reactions={name: count for name, count in note.reactions.items() if count},
    )


class _Names:
    """A short name for each login. The second person called ana is `ana(2)`, which no login can be."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._bearers: Counter[str] = Counter()

    def of(self, login: str) -> str:
        if login.lower() not in self._given:
            name = short_name(login)
            self._bearers[name.lower()] += 1
            place = self._bearers[name.lower()]
            self._given[login.lower()] = name if place == 1 else f"{name}({place})"
        return self._given[login.lower()]


def as_own(note: Note, bug_url: str, settings: BugzillaSettings) -> OwnComment:
    withdrawn = note.tagged(WITHDRAWN)
    # Mozilla's fork says what it folds, and a summary that is known to be in view must be kept true.
    folded = not note.shown or (note.collapsed is None and note.may_be_folded(settings.harmless_tags))
    return OwnComment(
        id=str(note.id),
        body=note.text,
        created=note.creation_time,
        url=f"{bug_url}#c{note.count}",
        edited=note.last_change_time,
        hidden=note.is_private or (folded and not withdrawn),
        withdrawn=withdrawn,
    )
