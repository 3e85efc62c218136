"""The schema as it is today. A change here needs a step in `migrations/versions`."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, Boolean, Column, DateTime, Dialect, Index, Integer, MetaData, String, Table, Text
from sqlalchemy.types import TypeDecorator


class Moment(TypeDecorator[datetime]):
    """A time in UTC, stored without its zone, which SQLite would lose anyway."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _names(*names: str, key: bool) -> list[Column[Any]]:
    return [Column(name, String, primary_key=key, nullable=False) for name in names]


metadata = MetaData()

LISTS = ("refused", "numbers", "reviewed", "declined")

projects = Table(
    "projects",
    metadata,
    *_names("tracker", "project", key=True),
    Column("cursor", Text),
    Column("polled_at", Moment),
    Column("paused_until", Moment),
    Column("error", Text),
    Column("searched", Boolean),
    Column("search_at", Moment),
    Column("quota_left", Integer),
    Column("quota_limit", Integer),
    Column("quota_resets_at", Moment),
    Column("pause_seconds", Integer),
)

# The columns are the fields of `bot.store.record.Record`.
reports = Table(
    "reports",
    metadata,
    *_names("tracker", "project", "number", key=True),
    Column("version", Integer, nullable=False),
    Column("url", Text),
    Column("replies", Integer),
    Column("reason", Text, nullable=False),
    Column("decided_at", Moment),
    Column("work", String),
    Column("due_at", Moment),
    Column("waiting_since", Moment),
    Column("failures", Integer, nullable=False),
    Column("watched", Boolean, nullable=False),
    Column("comment_id", String),
    Column("revision", String),
    Column("basis", String),
    Column("last_comment", Integer, nullable=False),
    Column("resolution", String),
    Column("posting_at", Moment),
    Column("retired", JSON, nullable=False),
    Column("sources", JSON, nullable=False),
    *(Column(name, JSON, nullable=False, server_default="[]") for name in LISTS),
    Column("retracted", String),
    Column("review", String),
    Column("lasting_id", String),
    Column("read_at", Moment),
    Column("gone_since", Moment),
    Index("reports_due", "tracker", "due_at"),
    Index("reports_lasting", "tracker", "lasting_id"),
)

# The columns are the fields of `bot.store.record.CommandRecord`.
commands = Table(
    "rulings",
    metadata,
    *_names("tracker", "project", "number", "key", key=True),
    Column("person", String, nullable=False),
    Column("maintainer", Boolean, nullable=False),
    Column("verdict", String, key="status", nullable=False),
    Column("at", Moment, nullable=False),
    Column("url", Text),
    Column("mistake", String),
    Index("rulings_recent", "tracker", "at"),
)

writes = Table(
    "writes",
    metadata,
    Column("id", Integer, primary_key=True),
    *_names("tracker", "project", "number", key=False),
    Column("kind", String, nullable=False),
    Column("asked", Boolean, nullable=False),
    Column("reason", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("outcome", String, nullable=False),
    Column("comment_id", String),
    Index("writes_recent", "tracker", "at"),
)

# What only the admin can put right.
notices = Table(
    "notices",
    metadata,
    Column("id", Integer, primary_key=True),
    *_names("tracker", "project", "number", key=False),
    Column("at", Moment, nullable=False),
    Column("text", Text, nullable=False),
)

# What the language model last answered about each thread: passage ids, under digests.
answers = Table(
    "answers",
    metadata,
    *_names("thread", key=True),
    Column("answers", JSON, nullable=False),
)

# One row for each request to the language model.
spending = Table(
    "spending",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("prompt_tokens", Integer, nullable=False),
    Column("answer_tokens", Integer, nullable=False),
    Index("spending_recent", "at"),
)
