"""The one path that every write takes: record the intent, write, record the result."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

import structlog

from bot.config.settings import Policy
from bot.decide import quoted_sources
from bot.decide.own_comments import written_at
from bot.decide.policy import Decision
from bot.decide.report_state import ReportState
from bot.render.comment import is_intact
from bot.store.record import Record, Work, digest
from bot.store.store import Store, WriteKind
from connectors.base import Connector
from connectors.errors import AccessError, GoneError, RateLimitError, RefusedError, UnavailableError
from summarizer.thread import Comment

log = structlog.get_logger(__name__)

_RETRACTED = "retracted by the admin"
_NOTHING_STORED = (AccessError, GoneError, RateLimitError, RefusedError)


@dataclass(frozen=True)
class Draft:
    """A rendered comment, and the comments whose words it holds."""

    body: str
    quoted: Sequence[Comment]
    current: bool = True
    """False for what is left of an old summary, which stands only until a new one can be made."""


@dataclass
class Writer:
    """Carries out one decision. The report stays due until the last step, so any step may be cut short."""

    state: ReportState
    connector: Connector
    store: Store
    policy: Policy
    clock: Callable[[], datetime]

    def __post_init__(self) -> None:
        self._record = self.state.record
        self._report = self.state.report.id

    def carry_out(self, decision: Decision, draft: Draft | None = None) -> Record:
        """Returns the record as saved."""
        state, standing, old = self.state, self.state.own.standing, self.state.own.main
        self._report_losses(decision)
        if standing and decision.withdraw:
            for comment in (*state.own.extras, standing.id):
                self._withdraw(comment, decision.reason)
        if draft and decision.write:
            self._write(decision, draft)
        elif standing and decision.current:
            quoted = quoted_sources.still_quoted(self._record.sources, standing, state.request.thread)
            self._confirm(standing.id, Draft(standing.body, quoted), written_at(standing))
        if decision.write == "post" and old and not old.withdrawn and is_intact(old.body):
            self._withdraw(old.id, "replaced by a newer summary")
        for extra in state.own.extras:
            self._withdraw(extra, "another summary stands")
        # A request stays open for as long as the post that it calls for is held back.
        if not decision.wait or (decision.wait[0] != "doubt" and (standing or not state.summoned)):
            self._answer()
        return self._conclude(decision)

    def cut_down(self) -> None:
        """Take the text that must go out of the summary, when no new one can be made. The report stays due."""
        state, summary, remnant = self.state, self.state.own.standing, self.state.remnant
        if summary is None or remnant is None:
            return
        decision = Decision("quoted text had to go, and no new summary could be made", "edit")
        self._report_losses(decision)
        if state.can_edit:
            quoted = quoted_sources.still_quoted(
                self._record.sources, replace(summary, body=remnant), state.request.thread
            )
            self._write(decision, Draft(remnant, quoted, current=False))
        else:
            self._withdraw(summary.id, decision.reason)

    def retract(self) -> None:
        """Withdraw the standing summary for the admin. The record keeps its id, as if a person had removed it."""
        for extra in self.state.own.extras:
            self._withdraw(extra, _RETRACTED)
        if summary := self.state.own.standing:
            self._save(self._record)
            with suppress(GoneError):
                self._send(
                    "withdraw", _RETRACTED, summary.id, lambda: self.connector.withdraw(self._report, summary.id)
                )
        # The next read tells whether its text can still be unfolded, and so must still be watched.
        now = self.clock()
        self._save(replace(self._record, watched=False, reason=_RETRACTED, decided_at=now, work="change", due_at=now))

    def _save(self, record: Record) -> None:
        self._record = self.store.save(record)

    def _write(self, decision: Decision, draft: Draft) -> None:
        shown, body, now = self.state.own.in_view, draft.body, self.clock()
        quoted = quoted_sources.about_to_quote(self._record.sources, draft.quoted, now)
        intent = replace(self._record, watched=True, basis=None, sources=quoted)
        if shown and decision.write == "edit":
            self._save(intent)
            self._send("edit", decision.reason, shown.id, lambda: self.connector.edit(self._report, shown.id, body))
            comment = shown.id
        else:
            # While an older summary stands, what is news must still be told from that one, in case this fails.
            self._save(replace(intent if self.state.own.standing else self._covering_thread(intent), posting_at=now))
            comment = self._post(decision.reason, body)
        self._confirm(comment, draft, now)
        self._save(self._covering_thread(self._record))
        # Only a new comment is pinned, so one that a person has unpinned stays so, even with the database lost.
        if decision.write == "post" and self.policy.pin_summary and self.state.report.pin_free:
            self._pin(comment)

    def _covering_thread(self, record: Record) -> Record:
        thread = self.state.request.thread
        return replace(record, last_comment=thread.comments[-1].number, resolution=thread.resolution)

    def _pin(self, comment: str) -> None:
        try:
            self._send("pin", "pin_summary is on", comment, lambda: self.connector.pin(self._report, comment))
        except (AccessError, GoneError, RefusedError, UnavailableError) as error:
            self._notify(f"The summary on {self._record.url} was posted, but not pinned. {error}")

    def _post(self, reason: str, body: str) -> str:
        try:
            return self._send("post", reason, "", lambda: self.connector.post(self._report, body))
        except _NOTHING_STORED:
            self._save(replace(self._record, posting_at=None))
            raise
        except UnavailableError:
            self._save(replace(self._record, posting_at=self.clock()))
            raise

    def _confirm(self, comment: str, draft: Draft, at: datetime) -> None:
        self._record = replace(
            self._record,
            comment_id=comment,
            revision=digest(draft.body),
            basis=self.state.basis if draft.current else None,
            posting_at=None,
            retired=tuple(each for each in self._record.retired if each != comment),
            sources=quoted_sources.now_quoting(self._record.sources, comment, draft.quoted, at),
        )

    def _withdraw(self, comment: str, reason: str) -> None:
        report = self.state.report
        # Moderators often delete a comment and lock the report in one go.
        if comment in self._record.retired or (report.unwritable and not (report.locked and self.state.exposed)):
            return
        # Forget it first: a known summary that is gone counts as removed by a person.
        known = self._record.comment_id
        self._save(replace(self._record, comment_id=None if known == comment else known))
        try:
            with suppress(GoneError):
                self._send("withdraw", reason, comment, lambda: self.connector.withdraw(self._report, comment))
        except RefusedError as error:
            self._notify(f"The summary {comment} on {self._record.url} must be withdrawn by hand ({reason}). {error}")
        self._save(replace(self._record, retired=(*self._record.retired, comment)))

    def _send(self, kind: WriteKind, reason: str, comment: str, write: Callable[[], str | None]) -> str:
        asked = self.state.summoned if kind == "post" else self.state.orders.asked
        number = self.store.begin_write(self._report, kind, asked, reason, self.clock())
        try:
            comment = write() or comment
        except _NOTHING_STORED:
            self.store.end_write(number, "failed", comment or None)
            raise
        self.store.end_write(number, "done", comment)
        log.info(kind, report=self._record.url, reason=reason)
        return comment

    def _answer(self) -> None:
        heard = not (self.state.barred or self.state.left_alone)
        for comment, command in self.state.pending.items():
            if heard and self.connector.capabilities.can_react:
                with suppress(GoneError, RefusedError):
                    self.connector.acknowledge(self._report, comment)
            self.store.save_command(self._report, replace(command, status="answered" if heard else "stale"))

    def _report_losses(self, decision: Decision) -> None:
        """An edit to a source is news only if it leaves a quotation behind that no edit of ours can mend."""
        summaries = {each.id: each.url for each in self.state.own.listed}
        for key, fate in self.state.changed.items():
            source = self._record.sources[key]
            mendable = self.state.can_edit or (source.standing and decision.current and not decision.write)
            if not source.reported and not (fate == "edited" and mendable):
                self._notify(quoted_sources.notice(source, fate, summaries, can_edit=self.state.can_edit))
                self._save(replace(self._record, sources={**self._record.sources, key: replace(source, reported=True)}))

    def _notify(self, text: str) -> None:
        log.warning(text)
        self.store.add_notice(self._report, text, self.clock())

    def _conclude(self, decision: Decision) -> Record:
        record, now = self._record, self.clock()
        plans: list[tuple[Work, datetime]] = [decision.wait] if decision.wait else []
        if record.watched:
            plans.append(("recheck", now + self.policy.recheck_every))
        work, due_at = min(plans, key=lambda plan: plan[1]) if plans else (None, None)
        waiting_since = (record.waiting_since or now) if decision.wait and decision.wait[0] != "wait" else None
        if not decision.write:
            held_back = decision.wait or self.state.barred or self.state.left_alone
            tell = log.info if held_back and decision.reason != record.reason else log.debug
            tell("no write", report=record.url, reason=decision.reason)
        # A summary for which something waits is not known to be current.
        basis = None if decision.wait else record.basis
        decided = replace(record, reason=decision.reason, decided_at=now, failures=0, basis=basis)
        return self.store.save(replace(decided, work=work, due_at=due_at, waiting_since=waiting_since))
