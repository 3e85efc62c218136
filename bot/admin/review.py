"""The drafts that await a maintainer. None is stored: each is made afresh, and an approval is a digest of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from bot.admin.errand import Errand
from bot.commands.permissions import origin_of
from bot.config.load import Tracker
from bot.decide.gathering import read_state
from bot.decide.policy import after_summarizing, before_summarizing
from bot.decide.report_state import ReportState
from bot.run.batch import Batch, PassResult, comment_for, request_of
from bot.store.record import Record, digest
from connectors.base import ReportId
from connectors.errors import GoneError
from summarizer.corrections.matching import words_of_line
from summarizer.summary import Item, Summary


@dataclass(frozen=True)
class Proposal:
    state: ReportState
    summary: Summary
    body: str
    unseen: frozenset[str]


@dataclass
class Review(Errand):
    """What is approved goes out by the bot's usual path, which reads the thread once more."""

    def proposal(self, report: ReportId) -> Proposal | str:
        """The report's draft as it is now, or why none awaits approval."""
        worker, policy, states = self.worker, self._tracker.policy, list[ReportState]()

        def read() -> None:
            record = worker.store.record(report)
            states.append(read_state(record, self.connector, worker.store, self._tracker, worker.clock()))

        try:
            self.in_turn(read)
        except GoneError as error:
            return str(error)
        (state,), now = states, worker.clock()
        if decision := before_summarizing(state, policy, now, now):
            return decision.reason
        (summary,) = worker.engine.attempt([request_of(state)])
        if isinstance(summary, Exception):
            raise summary
        body = comment_for(state, summary, self._tracker)
        decision, _ = after_summarizing(state, summary, body, policy, now, now)
        return Proposal(state, summary, body, decision.unseen) if decision.review else decision.reason

    def approve(self, draft: Proposal) -> Record:
        return self._answer(draft, lambda _: {"review": "approved", "reviewed": tuple(sorted(draft.unseen))})

    def skip(self, draft: Proposal) -> Record:
        """The report comes up again when its draft has a part that this one lacks."""
        return self._answer(draft, lambda _: {"review": "skipped", "reviewed": tuple(sorted(draft.unseen))})

    def drop(self, draft: Proposal, item: Item) -> Record:
        comment = next(each for each in draft.state.request.thread.comments if each.number == item.comment)
        words = [(start, end) for _, start, end in words_of_line(item.text, comment)]
        reset = draft.state.orders.last_reset
        declined = [(origin_of(comment), start, end, digest(reset + comment.body[start:end])) for start, end in words]
        return self._answer(draft, lambda record: {"declined": (*record.declined, *declined)})

    def serve(self, report: ReportId, changes: Callable[[Record], dict[str, Any]] = lambda _: {}) -> Record:
        """Bring the report up to date now. If that fails, it stays queued for the bot."""
        worker, outcome = self.worker, PassResult(self.errors)
        batch = Batch(self._tracker, self.connector, worker.store, worker.engine, worker.clock, worker.stop, outcome)

        def queue() -> None:
            record = worker.store.record(report)
            worker.store.save(replace(record, **changes(record), work="command", due_at=worker.clock()))

        self.in_turn(queue)
        self.in_turn(lambda: batch.run([report]))
        return worker.store.record(report)

    def _answer(self, draft: Proposal, changes: Callable[[Record], dict[str, Any]]) -> Record:
        return self.serve(draft.state.record.report, changes)

    @cached_property
    def _tracker(self) -> Tracker:
        """A maintainer who is looking now need wait for no lull."""
        tracker = self.worker.tracker
        return replace(tracker, policy=tracker.policy.model_copy(update={"quiet_for": timedelta()}))
