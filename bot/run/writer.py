"""The one path that every write takes: record the intent, write, record the result."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

import structlog

from bot.commands.permissions import HOUR, id_of
from bot.config.settings import Policy
from bot.decide import moves, quoted_sources
from bot.decide.own_comments import written_at
from bot.decide.policy import Decision, next_slot
from bot.decide.report_state import ReportState
from bot.render.comment import is_intact
from bot.store.record import CommandStatus, Record, Work, digest
from bot.store.store import Store, WriteKind
from connectors.base import Connector
from connectors.errors import AccessError, GoneError, RateLimitError, RefusedError, TrackerError, UnavailableError
from summarizer.summary import Item, Reply
from summarizer.thread import Comment

log = structlog.get_logger(__name__)

_RETRACTED = "retracted by the admin"
_NOTHING_STORED = (AccessError, GoneError, RateLimitError, RefusedError)


class CapReachedError(Exception):
    """Another process has taken the last place under `max_new_per_hour` since the decision to post."""


@dataclass(frozen=True)
class Draft:
    """A rendered comment, and the comments whose words it holds."""

    body: str
    quoted: Sequence[Comment]
    words: Sequence[Item | Reply] = ()
    """The lines and marks that hold those words."""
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
        self._withdrawn: set[str] = set()
        self._mended = not self.state.exposed and self.state.trimmed is None
        """Whether the summary's present text is free of all that its sources have lost."""

    def carry_out(self, decision: Decision, draft: Draft | None = None) -> Record:
        """Returns the record as saved."""
        state, standing, old = self.state, self.state.own.standing, self.state.own.main
        self._report_losses(decision)
        if standing and decision.withdraw:
            for comment in (*state.own.extras, standing.id):
                self._withdraw(comment, decision.reason)
        elif decision.cut and state.trimmed is not None:
            self._trim(state.trimmed)
        elif decision.cut:
            self._cut(f"quoted text had to go, though {decision.reason}")
        if draft and decision.write:
            self._write(decision, draft)
        elif standing and decision.current:
            quoted = quoted_sources.still_quoted(self._record.sources, standing, state.request.thread)
            self._confirm(standing.id, Draft(standing.body, quoted), written_at(standing))
            self._mended = True
        if decision.write == "post" and old and not old.withdrawn and is_intact(old.body):
            self._withdraw(old.id, "replaced by a newer summary")
        for extra in state.own.extras:
            self._withdraw(extra, "another summary stands")
        self._purge()
        # A request stays open for as long as the post that it calls for is held back.
        if not decision.wait or (decision.wait[0] != "doubt" and (standing or not state.summoned)):
            self._answer(decision)
        return self._conclude(decision)

    def cut_down(self) -> None:
        """Take the text that must go out of the summary, when no new one can be made. The report stays due."""
        if self.state.remnant is not None:
            self._report_losses(Decision("", "edit"))
            self._cut("quoted text had to go, and no new summary could be made")
            self._purge()

    def _cut(self, reason: str) -> None:
        state, summary, remnant = self.state, self.state.own.standing, self.state.remnant
        assert summary and remnant is not None
        if state.can_edit and self._may_take_away:
            quoted = quoted_sources.still_quoted(
                self._record.sources, replace(summary, body=remnant), state.request.thread
            )
            with suppress(*self._refusals):
                return self._write(Decision(reason, "edit"), Draft(remnant, quoted, current=False))
        return self._withdraw(summary.id, reason)

    def _trim(self, body: str) -> None:
        """The rest is a person's text, and stays theirs."""
        summary, reason = self.state.own.main, "quoted text had to go from a summary that was edited by hand"
        if summary and self._may_take_away:
            self._save(self._record)
            with suppress(*self._refusals):
                self._send("edit", reason, summary.id, lambda: self.connector.edit(self._report, summary.id, body))

    @property
    def _refusals(self) -> tuple[type[TrackerError], ...]:
        """Outside the configured projects, the admin need not have given the account any rights."""
        return (RefusedError,) if self._report == self._record.report else (RefusedError, AccessError)

    @property
    def _may_take_away(self) -> bool:
        """A lock shuts out people, and the account may yet be allowed."""
        return moves.is_ours(self.state.report)

    def retract(self) -> None:
        """Withdraw the standing summary for the admin. The record keeps its id, as if a person had removed it."""
        for extra in self.state.own.extras:
            self._withdraw(extra, _RETRACTED)
        if summary := self.state.own.standing:
            self._save(replace(self._record, retracted=summary.id))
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
        quoted = quoted_sources.about_to_quote(self._record.sources, draft.quoted, now - self.state.skew)
        quoted = quoted_sources.with_words(quoted, draft.words, self.state.request.thread)
        intent = replace(self._record, watched=True, basis=None, sources=quoted)
        if shown and decision.write == "edit":
            self._save(intent)
            self._send("edit", decision.reason, shown.id, lambda: self.connector.edit(self._report, shown.id, body))
            comment = shown.id
        else:
            # While an older summary stands, what is news must still be told from that one, in case this fails.
            self._save(replace(intent if self.state.own.standing else self._covering_thread(intent), posting_at=now))
            comment = self._post(decision.reason, body)
        self._confirm(comment, draft, now - self.state.skew)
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
        except (CapReachedError, *_NOTHING_STORED):
            self._save(replace(self._record, posting_at=None))
            raise
        except UnavailableError:
            self._save(replace(self._record, posting_at=self.clock()))
            raise

    def _confirm(self, comment: str, draft: Draft, at: datetime) -> None:
        sources = quoted_sources.now_quoting(self._record.sources, comment, draft.quoted, at)
        self._record = replace(
            self._record,
            comment_id=comment,
            revision=digest(draft.body),
            basis=self.state.basis if draft.current else None,
            posting_at=None,
            retired=tuple(each for each in self._record.retired if each != comment),
            sources=quoted_sources.as_shown(sources, draft.body, self.state.request.thread),
        )

    def _withdraw(self, comment: str, reason: str) -> None:
        pressing = self.state.changed or self.state.asked or self._record.work == "recheck"
        turned_down = comment in self._record.refused and not pressing
        if turned_down or comment in self._withdrawn or not self._may_take_away:
            return
        # Forget it first: a known summary that is gone counts as removed by a person.
        known, refused = self._record.comment_id, self._record.refused
        self._save(replace(self._record, comment_id=None if known == comment else known))
        try:
            with suppress(GoneError):
                self._send("withdraw", reason, comment, lambda: self.connector.withdraw(self._report, comment))
        except self._refusals as error:
            url = next(each.url for each in self.state.own.listed if each.id == comment)
            if comment not in refused:
                self._notify(f"The summary {url} must be withdrawn by hand ({reason}). {error}")
                refused += (comment,)
        self._withdrawn.add(comment)
        retired = tuple(dict.fromkeys((*self._record.retired, comment)))
        self._save(replace(self._record, retired=retired, refused=refused))

    def _send(self, kind: WriteKind, reason: str, comment: str, write: Callable[[], str | None]) -> str:
        number = self._begin(kind, reason)
        try:
            comment = write() or comment
        except _NOTHING_STORED:
            self.store.end_write(number, "failed", comment or None)
            raise
        self.store.end_write(number, "done", comment)
        self._mended |= kind in ("edit", "withdraw")
        log.info(kind, report=self._record.url, reason=reason)
        return comment

    def _begin(self, kind: WriteKind, reason: str) -> int:
        asked, now = self.state.summoned if kind == "post" else self.state.asked, self.clock()
        capped = kind == "post" and not asked
        with self.store.counting() if capped else nullcontext():
            if capped and next_slot(self.store.automatic_posts(now - HOUR), self.policy, now) > now:
                raise CapReachedError
            return self.store.begin_write(self._record.report, kind, asked, reason, now)

    def _answer(self, decision: Decision) -> None:
        state = self.state
        heard = not (state.barred or (state.left_alone and not decision.cut))
        # A request for a first summary lasts for as long as its draft waits or stays skipped.
        queued = decision.review is not None and not (decision.write or state.own.standing)
        for comment, command in state.pending.items():
            if not heard and state.undone == "rewrote" and comment in state.orders.owed_a_reason:
                command = replace(command, mistake="rewritten")
            if command.status == "pending" and (heard or command.mistake) and self.connector.capabilities.can_react:
                with suppress(RefusedError):
                    self.connector.acknowledge(self._report, comment, "confused" if command.mistake else "eyes")
            status: CommandStatus = "queued" if queued else "answered" if heard or command.mistake else "stale"
            self.store.save_command(self._record.report, replace(command, status=status))

    def _report_losses(self, decision: Decision) -> None:
        """An edit to a source is news if it took out quoted words, or leaves a summary behind that is replaced."""
        state = self.state
        comments = {id_of(each): each for each in state.request.thread.comments}
        for key in state.changed:
            source = self._record.sources[key]
            if source.reported:
                continue
            mendable = state.can_edit or (source.standing and decision.current and not decision.write)
            if key not in comments or not mendable or quoted_sources.words_gone(source, comments[key], state.own.main):
                if not (can_purge := self.connector.capabilities.can_purge):
                    self._ask_to_purge(key)
                source = replace(source, reported=True, lingers=can_purge)
            elif not source.standing:
                source = replace(source, fingerprint=digest(comments[key].body))
            self._save(replace(self._record, sources={**self._record.sources, key: source}))

    def _purge(self) -> None:
        """Delete the revisions that hold lost words. It follows the edit, which makes one more of those."""
        sources = self._record.sources
        if lingering := [key for key, source in sources.items() if source.lingers]:
            purged = self._mended and self._may_take_away and self._delete_revisions()
            # A person's text may hold the words in a form that the bot does not know.
            if not purged or (self.state.undone == "rewrote" and self.state.left_alone):
                for key in lingering:
                    self._ask_to_purge(key)
            self._save(replace(self._record, sources={key: replace(sources[key], lingers=False) for key in sources}))

    def _delete_revisions(self) -> bool:
        """Returns whether all are gone. Those of a withdrawn summary went with it."""
        summaries = [each for each in self.state.own.listed if each.body and each.id not in self._withdrawn]
        with suppress(GoneError, *self._refusals):
            for each in summaries:
                purge = partial(self.connector.purge, self._report, each.id)
                self._send("purge", "old revisions held text that its source has lost", each.id, purge)
            return self._withdrawn.isdisjoint(self._record.refused)
        return False

    def _ask_to_purge(self, key: str) -> None:
        state, summaries = self.state, {each.id: each.url for each in self.state.own.listed}
        source, fate, rewritten = self._record.sources[key], state.changed.get(key, "edited"), state.undone == "rewrote"
        self._notify(quoted_sources.notice(source, fate, summaries, can_edit=state.can_edit, rewritten=rewritten))

    def _notify(self, text: str) -> None:
        log.warning(text)
        self.store.add_notice(self._record.report, text, self.clock())

    def _conclude(self, decision: Decision) -> Record:
        record, now = self._record, self.clock()
        plans: list[tuple[Work, datetime]] = [decision.wait] if decision.wait else []
        if record.watched:
            plans.append(("recheck", now + self.policy.recheck_every))
        # A passing 404 looks like success, so a withdrawal is checked by one more read.
        if self._withdrawn - {*self.state.record.retired, *record.refused}:
            plans.append(("change", now))
        work, due_at = min(plans, key=lambda plan: plan[1]) if plans else (None, None)
        waiting_since = (record.waiting_since or now) if decision.wait and decision.wait[0] != "wait" else None
        if not decision.write:
            held_back = decision.wait or decision.review or self.state.barred or self.state.left_alone
            tell = log.info if held_back and decision.reason != record.reason else log.debug
            tell("no write", report=record.url, reason=decision.reason)
        # A summary for which something waits is not known to be current.
        basis = None if decision.wait or decision.review else record.basis
        if not decision.wait and decision.review != "skipped":
            record = replace(record, review=decision.review, reviewed=self.state.skipped)
        decided = replace(record, reason=decision.reason, decided_at=now, failures=0, basis=basis)
        return self.store.save(replace(decided, work=work, due_at=due_at, waiting_since=waiting_since))
