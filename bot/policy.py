"""Decide what to read, and whether to post, edit, withdraw or wait, always with a reason. Pure."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from bot.case import Case
from bot.orders import HOUR
from bot.record import Record, Work, digest
from bot.render.comment import material, same_content
from bot.settings import Policy
from connectors.base import Change

LONGEST_LULL = timedelta(hours=6)
LONGEST_BACKOFF = timedelta(hours=6)
SETTLE = timedelta(seconds=30)
"""How long a post whose reply was lost gets to show up, before another is sent."""


@dataclass(frozen=True)
class Decision:
    reason: str
    write: Literal["post", "edit"] | None = None
    withdraw: bool = False
    """Take the standing summary out of view. A post replaces it anyway."""
    wait: tuple[Work, datetime] | None = None
    current: bool = False
    """The standing summary is right for the thread as it is, or will be after the write."""


def triage(change: Change, record: Record, policy: Policy, now: datetime) -> Record:
    """Note a change, and queue the report if it is worth a read."""
    if change.commanded or record.work == "command":
        return replace(record, work="command", due_at=now)
    if record.work and not (record.watched or record.failures):
        return record
    if not record.watched:
        if change.replies is not None and change.replies < policy.min_comments:
            return replace(record, reason=_too_short(change.replies, policy), decided_at=now)
        # A closed report is read once all the same: the database may have been lost since it got its summary.
        if not change.open and record.replies is not None:
            return replace(record, reason="the report is closed", decided_at=now)
    return replace(record, work="change", due_at=now)


def next_slot(posts: tuple[int, datetime | None], policy: Policy, now: datetime) -> datetime:
    """When the cap may next allow an unasked post, given the number of those in the last hour, and the first's time."""
    count, first = posts
    return now if count < policy.max_new_per_hour else (first or now) + HOUR


def backoff(failures: int) -> timedelta:
    """A first failure is retried at the next poll. Then the wait doubles from two minutes."""
    return timedelta() if failures < 2 else min(timedelta(minutes=2 ** min(failures - 1, 10)), LONGEST_BACKOFF)


def before_summarizing(case: Case, policy: Policy, slot: datetime, now: datetime) -> Decision | None:
    """The decision, if it needs no new summary."""
    orders = case.orders
    if case.barred:
        return Decision(case.barred, withdraw=orders.off or case.exposed)
    if orders.off:
        return Decision("switched off by a command", withdraw=True)
    if case.left_alone:
        return Decision(f"someone {case.undone} the summary, so only a maintainer's command brings it back")
    if case.own.standing is None:
        if case.summoned:
            return None
        return _hold_post(case, policy, slot, now) if case.exposed else _before_first(case, policy, slot, now)
    if orders.asked or case.exposed:
        return None
    if case.basis == case.record.basis:
        return Decision("up to date")
    return _lull(case, policy, now)


def after_summarizing(case: Case, body: str | None, policy: Policy, slot: datetime, now: datetime) -> Decision:
    """The decision, given the comment as it would be now. `body` is None if the summary has no lines."""
    shown = case.own.in_view
    if body is None:
        return Decision("nothing in the thread is worth quoting", withdraw=True)
    if shown is None:
        why = _why_changed(case) if case.summoned or case.exposed else f"{case.count} replies"
        return _hold_post(case, policy, slot, now) or _post(case, why, now)
    same = same_content(body, shown.body) and not case.undone
    if not case.can_edit:
        return Decision("up to date", current=True) if same else _repost(case, body, shown.body, policy, slot, now)
    # A request brings even the count up to date.
    if same and (not case.orders.asked or digest(body) == digest(shown.body)):
        return Decision("up to date", current=True)
    return Decision(_why_changed(case), "edit", current=True)


def _too_short(replies: int, policy: Policy) -> str:
    return f"too short: {replies} of the {policy.min_comments} replies that min_comments asks for"


def _why_changed(case: Case) -> str:
    if case.exposed:
        return "a quoted comment was edited, deleted or hidden"
    return "asked for by a command" if case.orders.asked else "the summary changed"


def _before_first(case: Case, policy: Policy, slot: datetime, now: datetime) -> Decision | None:
    if case.record.work == "recheck" and not case.own.listed:
        return Decision("the search for earlier summaries listed it, but it has none")
    if case.report.thread.state == "closed":
        return Decision("the report is closed")
    if case.count < policy.min_comments:
        return Decision(_too_short(case.count, policy))
    return _lull(case, policy, now) or _hold_post(case, policy, slot, now)


def _lull(case: Case, policy: Policy, now: datetime) -> Decision | None:
    # Commands count too, or editing one back and forth would cost a write at every poll, past all caps.
    latest = max((each.edited or each.created for each in case.report.thread.comments if not each.bot), default=now)
    # A tracker's clock may be ahead of ours.
    quiet_at = min(latest, now) + min(policy.quiet_for, LONGEST_LULL)
    until = min(quiet_at, (case.record.waiting_since or now) + LONGEST_LULL)
    return Decision("waiting for a lull", wait=("lull", until)) if until > now else None


def _repost(case: Case, body: str, old: str, policy: Policy, slot: datetime, now: datetime) -> Decision:
    if not (case.exposed or case.orders.by_maintainer or _has_news(case, body, old)):
        return Decision("no new cause, fix, refutation or resolution to mail people about", current=True)
    decision = _hold_post(case, policy, slot, now) or _post(case, _why_changed(case), now)
    return replace(decision, withdraw=case.exposed)


def _has_news(case: Case, body: str, old: str) -> bool:
    """Whether a new line rests on something said or done since. Selection alone may shift among old comments."""
    thread, record = case.request.thread, case.record
    since = [each for each in thread.comments if each.number > record.last_comment]
    return bool(material(body, since if thread.resolution == record.resolution else None) - material(old))


def _hold_post(case: Case, policy: Policy, slot: datetime, now: datetime) -> Decision | None:
    """Why a new comment, which notifies people, may not be posted now."""
    if not (case.can_edit or case.orders.by_maintainer or case.exposed) and case.own.listed:
        allowed = max(each.created for each in case.own.listed) + policy.repost_every
        if allowed > now:
            return Decision("waiting for repost_every to pass", wait=("wait", allowed))
    if case.summoned:
        return None
    if case.report.on_request_only:
        return Decision(f"posting only on request: {case.report.on_request_only}")
    return Decision("waiting for max_new_per_hour to allow a post", wait=("cap", slot)) if slot > now else None


def _post(case: Case, why: str, now: datetime) -> Decision:
    if case.record.posting_at and (settled := case.record.posting_at + SETTLE) > now:
        return Decision("waiting to see whether an earlier post arrives", wait=("doubt", settled))
    return Decision(why, "post", current=True)
