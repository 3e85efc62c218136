"""Read one report, and gather its state from the tracker and the database."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from bot.commands.effects import Effects
from bot.commands.intake import Intake
from bot.commands.naming import Names
from bot.commands.orders import Orders
from bot.commands.parse import count_replies
from bot.commands.permissions import id_of, origin_of
from bot.config.load import Tracker
from bot.config.settings import Policy
from bot.decide import moves, quoted_sources
from bot.decide.own_comments import OwnComments, find_own, undoing, written_at
from bot.decide.report_state import ReportState
from bot.decide.request import editions, excluding_label, nameable, request_for, thread_of
from bot.render.marker import edition_of, is_intact
from bot.store.record import Record, digest
from bot.store.store import Store
from connectors.base import Connector, OwnComment, Report
from summarizer import limits
from summarizer.errors import InputError
from summarizer.outcome import last_turn
from summarizer.summary import Words
from summarizer.thread import Thread


def read_state(record: Record, connector: Connector, store: Store, tracker: Tracker, now: datetime) -> ReportState:
    """Read the report afresh, and take in its new commands."""
    report = moves.follow(record, connector, store, tracker.settings)
    heir, skew = moves.inherited(record, report, connector, store), now - (report.now or now)
    record = replace(heir or record, gone_since=None)
    can_edit, dialect = connector.capabilities.can_edit, connector.capabilities.dialect
    own = find_own(report, record, can_edit=can_edit)
    # A rewritten summary may have lost its marker.
    summaries = {each.id for each in own.listed}
    others = tuple(each for each in report.thread.comments if id_of(each) not in summaries)
    hidden = tuple(each for each in report.unquotable if id_of(each) not in summaries)
    report = replace(report, thread=report.thread.model_copy(update={"comments": others}), unquotable=hidden)
    report = _heeding_labels(report, tracker.policy, has_summary=bool(own.listed))
    thread = thread_of(report, connector.handle, tracker.policy)
    record = moves.with_new_ids(record, thread)

    # A command may arrive between a read and its write, so times decide only where their records were lost.
    answered_at = written_at(own.main) if own.main and record.replies is None else None
    if heir and heir.read_at:  # A move may give the commands new ids.
        answered_at = heir.read_at - skew
    if moves.is_ours(report):
        record = replace(record, lasting_id=report.lasting_id, read_at=now)
    barred = _barred(report, tracker) or (None if report.id == record.report else "it has left the configured projects")
    names = Names(nameable(report), dialect.shows_numbers, own.main, record.numbers)
    orders, pending = Intake(
        report, record.report, Effects(thread, names), connector, store, tracker.policy, now, answered_at, bool(barred)
    ).take()

    undone = undoing(own, record, orders.off_at)
    count = count_replies(report.thread, connector.handle)
    record = replace(record, numbers=tuple(names.used))
    request, model = request_for(thread, orders, tracker.summary), tracker.llm.model if tracker.llm else None
    dropped = (*request.corrections.dropped, *_declined(record, thread, orders))
    request = replace(request, corrections=request.corrections._replace(dropped=dropped))
    edition = editions(request, model, orders)[-1]
    if not can_edit and own.standing and edition_of(own.standing.body) != edition:
        record = _past_old_news(record, thread, skew)
    unseen = _unseen_revisions(record, own, report, connector)
    record = _caught_up(replace(record, url=thread.url, replies=count), own, thread)
    record = replace(record, sources=quoted_sources.recalled(record.sources, unseen, thread))
    return ReportState(
        report=report,
        record=record,
        own=own,
        orders=orders,
        pending=pending,
        request=request,
        model=model,
        count=count,
        can_edit=can_edit,
        dialect=dialect,
        edition=edition,
        barred=barred,
        undone=undone,
        changed=quoted_sources.changed(record.sources, thread),
        read_at=now,
        skew=skew,
    )


def _declined(record: Record, thread: Thread, orders: Orders) -> Iterator[Words]:
    """What was dropped in a review, until the words move or a maintainer says `reset`."""
    for comment in thread.comments if record.declined else ():
        for key, start, end, fingerprint in record.declined:
            if key == origin_of(comment) and digest(orders.last_reset + comment.body[start:end]) == fingerprint:
                yield Words(comment.number, start, end)


def _heeding_labels(report: Report, policy: Policy, *, has_summary: bool) -> Report:
    labels = {label.lower() for label in report.labels}
    # Marking a report as stale is itself a change, and a post in answer would take the mark off again.
    if stale := policy.stale_labels & labels:
        return replace(report, on_request_only=f"a comment would reset the timer behind the label {min(stale)}")
    if policy.include_labels and not (has_summary or policy.include_labels & labels):
        return replace(report, on_request_only="it has none of include_labels")
    return report


def _barred(report: Report, tracker: Tracker) -> str | None:
    policy = tracker.policy
    if report.pull_request:
        return "it is a pull request"
    if report.thread.restricted and not policy.include_restricted:
        return "the report is not public, and include_restricted is off"
    if report.thread.restricted and tracker.llm and not tracker.llm.send_restricted:
        return "the report is not public, and send_restricted in [llm] is off"
    if report.unwritable:
        return report.unwritable
    if excluded := excluding_label(report, policy):
        return f"left out by the label {excluded}"
    try:
        limits.check(report.thread)
    except InputError as error:
        return str(error)
    return None


def _past_old_news(record: Record, thread: Thread, skew: timedelta) -> Record:
    """What another release or reader saw no news in stays no news, so that an upgrade alone mails nobody."""
    seen = record.decided_at and record.decided_at - skew
    if seen is None or record.basis is None or record.failures or record.waiting_since or record.work == "wait":
        return record
    turn = last_turn(thread)
    is_old = turn.created < seen if turn else record.work == "recheck"
    last = max([record.last_comment, *(each.number for each in thread.comments if each.created < seen)])
    return replace(record, last_comment=last, resolution=thread.resolution if is_old else record.resolution)


def _unseen_revisions(record: Record, own: OwnComments, report: Report, connector: Connector) -> list[OwnComment]:
    """What the bot wrote while it had another database, oldest first. Anyone can still read it."""
    summary = own.main
    if not (summary and summary.body and summary.edited) or digest(summary.body) == record.revision:
        return []
    if not own.standing and record.replies is not None:
        return []
    revisions = sorted(connector.revisions(report.id, summary), key=written_at)
    seen = max((at for at, each in enumerate(revisions, 1) if digest(each.body) == record.revision), default=0)
    earlier = [each for each in revisions[seen:] if digest(each.body) != digest(summary.body)]
    return [each for each in (*earlier, summary) if is_intact(each.body)] if earlier else []


def _caught_up(record: Record, own: OwnComments, thread: Thread) -> Record:
    """Bring the record into line with the tracker, which may hold a write whose result was never stored."""
    record = replace(record, watched=any(each.body for each in own.listed))
    if (summary := own.standing) is None:
        return replace(record, sources=quoted_sources.none_standing(record.sources) if record.watched else {})
    if (summary.id, digest(summary.body)) == (record.comment_id, record.revision):
        return record
    if not record.sources:  # The database was lost.
        earlier = (each.number for each in thread.comments if each.created < written_at(summary))
        record = replace(record, last_comment=max(earlier, default=0), resolution=thread.resolution)
    return replace(
        record,
        comment_id=summary.id,
        revision=digest(summary.body),
        basis=None,
        posting_at=None,
        sources=quoted_sources.adopted(record.sources, summary, thread),
    )
