"""How a report stands, by the tracker's own fields alone."""

import re
from collections.abc import Iterator

from summarizer.summary import Ending, Outcome
from summarizer.thread import Event, Thread
from summarizer.trust.advice.project import Project
from summarizer.trust.secrets.check import is_sensitive

_WORDS: dict[Ending, str] = {
    "fixed": "fixed fixreleased fixcommitted currentrelease errata",
    # GitHub says this of any closing for which no other reason was chosen, so it is not taken for a fix.
    "completed": "completed done resolved implemented",
    "not_planned": "notplanned wontfix wontdo",
    "invalid": "invalid notabug notaproblem",
    "not_reproducible": "worksforme cannotreproduce",
    "duplicate": "duplicate",
}
_ENDINGS = {word: ending for ending, words in _WORDS.items() for word in words.split()}
_LONGEST = 100


def outcome_of(thread: Thread) -> Outcome | None:
    """None for an open report of which the tracker says nothing more."""
    turn = last_turn(thread)
    fixes = [event for event in _live_fixes(thread) if _is_backed(event, thread)]
    merged = [event for event in fixes if event.kind == "fix_merged"]
    if thread.state == "closed":
        closing = turn if turn and turn.kind != "reopened" else None
        reason = thread.resolution or (closing.reason if closing else None)
        ending, event = _closed(reason, closing, merged, thread)
    else:
        reopened = (turn and turn.kind == "reopened") or _word(thread.resolution) == "reopened"
        reason, event = "reopened" if reopened else None, next(reversed(merged or fixes), None)
        ending = "open" if event is None else "fix_merged" if merged else "fix_linked"
    outcome = Outcome(
        state=thread.state,
        ending=ending,
        reason=_showable(reason),
        ref=_showable(event.ref) if event else None,
        url=event.url if event and event.url and not is_sensitive(event.url[:2000]) else None,
        milestone=_showable(thread.milestone),
        tasks=tuple(
            task for task in thread.tasks if all(map(_showable, (task.target, task.status, task.milestone or "none")))
        )
        or None,
    )
    return None if outcome == Outcome(state="open", ending="open") else outcome


def last_turn(thread: Thread, *kinds: str) -> Event | None:
    """The last closing or reopening, or the last event of one of `kinds`."""
    wanted = kinds or ("closed", "duplicate", "reopened")
    return next((event for event in reversed(thread.events) if event.kind in wanted), None)


def latest_of_each_fix(thread: Thread) -> list[Event]:
    """The last that happened to each pull request or patch."""
    events = [event for event in thread.events if event.kind.startswith("fix_")]
    latest = {event.ref or event.url: event for event in events}
    return sorted(latest.values(), key=lambda event: event.created)


def _closed(
    reason: str | None, closing: Event | None, merged: list[Event], thread: Thread
) -> tuple[Ending, Event | None]:
    ending = _ENDINGS.get(_word(reason), "closed")
    original = last_turn(thread, "duplicate", "reopened")
    original = original if original and original.kind == "duplicate" else None
    # On GitHub, a report is marked as a duplicate and closed in two steps, the second with a reason of its own.
    in_two_steps = _word(reason) in ("", "closed", "completed", "notplanned") and not (closing and _names(closing))
    if ending == "duplicate" or (original and in_two_steps and not merged):
        return "duplicate", original or closing
    if closing and closing.kind == "duplicate":
        return (
            ("duplicate", closing)
            if ending in ("closed", "completed") or _word(reason) == "notplanned"
            else (ending, None)
        )
    if ending not in ("fixed", "completed") and _word(reason) not in ("", "closed"):
        return ending, None
    # A reporter can close a report from a repository of their own.
    if closing and _names(closing) and not _is_foreign(closing, thread):
        return "fixed", closing
    return ("fixed", merged[-1]) if merged else (ending, None)


def _live_fixes(thread: Thread) -> Iterator[Event]:
    """Those that were not given up, nor taken for the fix before the report had to be reopened."""
    reopening, closing = last_turn(thread, "reopened"), last_turn(thread, "closed")
    was_fixed = closing is not None and _ENDINGS.get(_word(closing.reason)) == "fixed"
    for event in latest_of_each_fix(thread):
        failed = (
            (was_fixed or event.kind == "fix_merged") and reopening is not None and event.created <= reopening.created
        )
        if event.kind != "fix_dropped" and not failed:
            yield event


def _is_backed(fix: Event, thread: Thread) -> bool:
    """Anyone can open a pull request that says it fixes a report, or merge one into a fork."""
    if _is_foreign(fix, thread):
        return False
    by_maintainer = (each.role == "maintainer" and each.author == fix.actor for each in thread.comments)
    return fix.kind == "fix_merged" or fix.role == "maintainer" or any(by_maintainer)


def _is_foreign(event: Event, thread: Thread) -> bool:
    project = Project(thread)
    if thread.tracker != "github" or not project.owner:
        return False
    if event.url:
        return not project.has_page(event.url.lower().partition("://")[2].removeprefix("www."))
    owner, slash, _ = (event.ref or "").lower().partition("/")
    return bool(slash) and owner != project.owner


def _names(event: Event) -> bool:
    return bool(event.ref or event.url)


def _word(reason: str | None) -> str:
    return re.sub("[^a-z]", "", (reason or "")[:_LONGEST].lower())


def _showable(text: str | None) -> str | None:
    return text if text and len(text) <= _LONGEST and text.strip(" -") and not is_sensitive(text) else None
