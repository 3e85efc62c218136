"""The language model's answers and spending, which outlive a restart and are shared between processes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from bot.store.database import Database
from bot.store.tables import answers, spending
from summarizer.readers.llm.ledger import Spending

KEEP_SPENDING = timedelta(days=30)


@dataclass(frozen=True)
class StoredLedger:
    """A `Ledger`. A thread's answers change only under its project's lock."""

    database: Database
    clock: Callable[[], datetime]

    def answers(self, thread: str) -> Mapping[str, str]:
        with self.database.begin() as connection:
            return connection.scalar(select(answers.c.answers).where(answers.c.thread == thread)) or {}

    def keep(self, thread: str, kept: Mapping[str, str]) -> None:
        with self.database.begin() as connection:
            connection.execute(answers.delete().where(answers.c.thread == thread))
            connection.execute(answers.insert().values(thread=thread, answers=kept))

    def spent_today(self) -> Spending:
        return self.spent_since(self.clock().astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0))

    def spent_since(self, since: datetime) -> Spending:
        tokens = (func.coalesce(func.sum(spending.c[name]), 0) for name in ("prompt_tokens", "answer_tokens"))
        with self.database.begin() as connection:
            return Spending(*connection.execute(select(func.count(), *tokens).where(spending.c.at >= since)).one())

    def spend(self, prompt_tokens: int, answer_tokens: int) -> None:
        now = self.clock()
        with self.database.begin() as connection:
            connection.execute(spending.delete().where(spending.c.at < now - KEEP_SPENDING))
            connection.execute(
                spending.insert().values(at=now, prompt_tokens=prompt_tokens, answer_tokens=answer_tokens)
            )
