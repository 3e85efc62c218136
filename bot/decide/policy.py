"""Decide what to read, and whether to post, edit, withdraw or wait, always with a reason. Pure."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from bot.commands.permissions import DAY, HOUR
from bot.config.settings import Policy
from bot.decide import approval
from bot.decide.report_state import ReportState
from bot.render.comment import cited, material, same_content
from bot.render.lines import NO_FIX
from bot.render.marker import edition_of
from bot.render.readback import outcome_in
from bot.store.record import Record, Review, Work, digest
from connectors.base import Change
from summarizer.summary import Summary

LONGEST_LULL = timedelta(hours=6)
LONGEST_BACKOFF = timedelta(hours=6)
GONE_AFTER = 14 * DAY
"""How long a report with a summary or a command is looked for closely, once the tracker says that there is none."""
LOOK_AGAIN = 7 * DAY
"""After that, one with a summary is looked for this often. A bug under embargo comes back after months."""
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
    cut: bool = False
    """Take out of the standing summary what must go, and add nothing."""
    unsure: bool = False
    review: Review | None = None
    unseen: frozenset[str] = frozenset()
    """Whether a draft awaits approval or was skipped, and the parts of it that need approval."""


def triage(change: Change, record: Record, policy: Policy, now: datetime) -> Record:
    """Note a change, and queue the report if it is worth a read."""
    if change.commanded or record.work == "command":
        return replace(record, work="command", due_at=min(now, change.updated))
    if record.work and not (record.watched or record.failures or record.gone_since):
        return record
    if not (record.watched or record.review or record.sources):
        if change.replies is not None and change.replies < policy.min_comments:
            return replace(record, reason=_too_short(change.replies, policy), decided_at=now)
        # A closed report is read once all the same: the database may have been lost since it got its summary.
        if not change.open and record.replies is not None:
            return replace(record, reason="the report is closed", decided_at=now)
    return replace(record, work="change", due_at=now)


def missing(record: Record, reason: str, now: datetime) -> Record:
    """A 404 can pass, so the report is tried again at doubling waits before it counts as gone."""
    since = record.gone_since or now
    matters = record.watched or record.review or record.work in ("command", "doubt")
    patience, last_try = GONE_AFTER if matters else HOUR, record.decided_at or now
    record = replace(record, reason=reason, decided_at=now, failures=0, gone_since=since, basis=None)
    # One jump of the clock must not use it all up.
    if now - since >= patience and last_try - since >= patience / 2:
        record = replace(record, work=None, due_at=None, review=None, watched=False)
        return replace(record, work="recheck", due_at=now + LOOK_AGAIN) if record.sources else record
    return replace(record, due_at=now + min(now - since, LONGEST_BACKOFF))


def next_slot(posts: tuple[int, datetime | None], policy: Policy, now: datetime) -> datetime:
    """When the cap may next allow an unasked post, given the number of those in the last hour, and the first's time."""
    count, first = (0, None) if policy.post_when == "approved" else posts  # A maintainer then sets the pace.
    return now if count < policy.max_new_per_hour else (first or now) + HOUR


def backoff(failures: int) -> timedelta:
    """A first failure is retried at the next poll. Then the wait doubles from two minutes."""
    return timedelta() if failures < 2 else min(timedelta(minutes=2 ** min(failures - 1, 10)), LONGEST_BACKOFF)


def before_summarizing(state: ReportState, policy: Policy, slot: datetime, now: datetime) -> Decision | None:
    """The decision, if it needs no new summary."""
    orders, cut = state.orders, state.trimmed is not None
    if state.barred:
        return Decision(state.barred, withdraw=orders.off or state.exposed, cut=cut or state.remnant is not None)
    if orders.off:
        return Decision("switched off by a command", withdraw=True, cut=cut)
    if state.left_alone:
        who = "the admin" if state.undone == "retracted" else "someone"
        way = "`/summarize reset` writes over it" if state.undone == "rewrote" else "command brings it back"
        return Decision(f"{who} {state.undone} the summary, so only a maintainer's {way}", cut=cut)
    if state.own.standing is None:
        if state.summoned:
            return None
        return _hold_post(state, policy, slot, now) if state.exposed else _before_first(state, policy, slot, now)
    if state.asked or state.exposed:
        return None
    if state.basis == state.record.basis:
        return Decision("up to date")
    return _lull(state, policy, now)


def after_summarizing(
    state: ReportState, summary: Summary, body: str, policy: Policy, slot: datetime, now: datetime
) -> tuple[Decision, str]:
    """The decision and the text to write, given the summary and its comment as they would be now."""
    decision = _on_draft(state, summary, body, policy, slot, now)
    # A summary with no edition went out without some of its draft, which is then still news.
    old = state.own.standing
    is_due = decision.write or (decision.current and old and edition_of(old.body) is None)
    if not (policy.post_when == "approved" and is_due and (unseen := approval.unseen(state, body))):
        return decision, body
    skipped = state.record.review == "skipped" and unseen <= set(state.record.reviewed)
    held = Decision(
        "its draft was skipped in a review" if skipped else "a draft awaits approval in `bugbrief review`",
        review="skipped" if skipped else "waiting",
        unseen=unseen,
    )
    rest = approval.meanwhile(state, body, unseen) if decision.write else None
    if rest is None or (old and same_content(rest, old.body)):
        return held, body
    if not (state.can_edit or state.exposed or state.orders.by_maintainer):
        return held, body
    reason = f"{decision.reason}, and {held.reason}"
    return replace(decision, reason=reason, current=False, review=held.review, unseen=unseen), rest


def _on_draft(
    state: ReportState, summary: Summary, body: str, policy: Policy, slot: datetime, now: datetime
) -> Decision:
    shown = state.own.in_view
    # A request is answered even with no lines, and that answer then stays.
    answers = state.summoned or (
        shown is not None and not cited(shown.body, state.request.thread) and not state.exposed
    )
    if not summary.items and not answers:
        return Decision("nothing in the thread is worth quoting", withdraw=True)
    if shown is None:
        if policy.post_when == "sure" and not (summary.sure or state.summoned or state.exposed):
            return Decision(f'held back by post_when = "sure": {_doubt(summary)}', unsure=True)
        why = _why_changed(state) if state.summoned or state.exposed else f"{state.count} replies"
        return _hold_post(state, policy, slot, now) or _post(state, why, now)
    same = same_content(body, shown.body) and not state.undone
    if not state.can_edit:
        return Decision("up to date", current=True) if same else _repost(state, body, shown.body, policy, slot, now)
    # A request brings even the count up to date.
    if same and (not state.orders.asked or digest(body) == digest(shown.body)):
        return Decision("up to date", current=True)
    return Decision(_why_changed(state), "edit", current=True)


def _doubt(summary: Summary) -> str:
    if all(item.section in ("problem", "reproduction") or item.certainty == "suggested" for item in summary.items):
        return "the thread settles nothing beyond the problem"
    return "the reader is not sure of the problem and of something beyond it, or a line may mislead"


def _too_short(replies: int, policy: Policy) -> str:
    return f"too short: {replies} of the {policy.min_comments} replies that min_comments asks for"


def _why_changed(state: ReportState) -> str:
    if state.exposed:
        return "a quoted comment was edited, deleted or hidden"
    if state.approved:
        return "approved in a review"
    return "asked for by a command" if state.asked else "the summary changed"


def _before_first(state: ReportState, policy: Policy, slot: datetime, now: datetime) -> Decision | None:
    if state.record.work == "recheck" and not state.own.listed:
        return Decision("the search for earlier summaries listed it, but it has none")
    if state.report.thread.state == "closed":
        return Decision("the report is closed")
    if state.count < policy.min_comments:
        return Decision(_too_short(state.count, policy))
    return _lull(state, policy, now) or _hold_post(state, policy, slot, now)


def _lull(state: ReportState, policy: Policy, now: datetime) -> Decision | None:
    # Commands count too, or editing one back and forth would cost a write at every poll, past all caps.
    latest = max((each.edited or each.created for each in state.report.thread.comments if not each.bot), default=now)
    quiet_at = min(latest + state.skew, now) + min(policy.quiet_for, LONGEST_LULL)
    until = min(quiet_at, (state.record.waiting_since or now) + LONGEST_LULL)
    return Decision("waiting for a lull", wait=("lull", until)) if until > now else None


def _repost(state: ReportState, body: str, old: str, policy: Policy, slot: datetime, now: datetime) -> Decision:
    if not (state.exposed or state.orders.by_maintainer or state.record.review or _has_news(state, body, old)):
        return Decision("no new cause, fix, refutation or resolution to mail people about", current=True)
    decision = _hold_post(state, policy, slot, now) or _post(state, _why_changed(state), now)
    return replace(decision, withdraw=state.exposed)


def _has_news(state: ReportState, body: str, old: str) -> bool:
    """Whether the outcome has changed, or a line has for something said since. Selection alone may shift."""
    thread, record = state.request.thread, state.record
    since = [each for each in thread.comments if each.number > record.last_comment]
    if material(body, since) - material(old):
        return True
    if edition_of(old) != state.edition:
        return thread.resolution != record.resolution
    overturned = bool(since) and len(material(body)) < len(material(old))
    return overturned or outcome_in(body) != outcome_in(old) or (NO_FIX in old and NO_FIX not in body)


def _hold_post(state: ReportState, policy: Policy, slot: datetime, now: datetime) -> Decision | None:
    """Why a new comment, which notifies people, may not be posted now."""
    if not (state.can_edit or state.orders.by_maintainer or state.record.review or state.exposed) and state.own.listed:
        allowed = max(each.created for each in state.own.listed) + state.skew + policy.repost_every
        if allowed > now:
            return Decision("waiting for repost_every to pass", wait=("wait", allowed))
    if state.summoned:
        return None
    if state.report.on_request_only:
        return Decision(f"posting only on request: {state.report.on_request_only}")
    return Decision("waiting for max_new_per_hour to allow a post", wait=("cap", slot)) if slot > now else None


def _post(state: ReportState, why: str, now: datetime) -> Decision:
    if state.record.posting_at and (settled := state.record.posting_at + SETTLE) > now:
        return Decision("waiting to see whether an earlier post arrives", wait=("doubt", settled))
    return Decision(why, "post", current=True)
