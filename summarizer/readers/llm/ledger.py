"""What the reader remembers: its answers, which are ids under digests, and the day's spending."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from threading import Lock
from typing import Protocol


@dataclass(frozen=True)
class Spending:
    requests: int = 0
    prompt_tokens: int = 0
    answer_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.answer_tokens


class Ledger(Hashable, Protocol):
    """Safe to share between threads. A day runs by UTC."""

    def answers(self, thread: str) -> Mapping[str, str]:
        """What was last kept for the thread with that digest: each answer, under the digest of its prompt."""

    def keep(self, thread: str, kept: Mapping[str, str]) -> None:
        """Replace what is kept for a thread."""

    def spent_today(self) -> Spending: ...

    def spend(self, prompt_tokens: int, answer_tokens: int) -> None:
        """Note one request."""


class MemoryLedger:
    """A ledger that lasts as long as the process."""

    def __init__(self) -> None:
        self._answers: dict[str, Mapping[str, str]] = {}
        self._spent: dict[date, Spending] = {}
        self._lock = Lock()

    def answers(self, thread: str) -> Mapping[str, str]:
        return self._answers.get(thread, {})

    def keep(self, thread: str, kept: Mapping[str, str]) -> None:
        self._answers[thread] = kept

    def spent_today(self) -> Spending:
        return self._spent.get(datetime.now(UTC).date(), Spending())

    def spend(self, prompt_tokens: int, answer_tokens: int) -> None:
        with self._lock:
            old = self.spent_today()
            self._spent[datetime.now(UTC).date()] = Spending(
                old.requests + 1, old.prompt_tokens + prompt_tokens, old.answer_tokens + answer_tokens
            )
