"""Projects, reports, rulings on commands, writes and notices."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def upgrade() -> None:
    report = ("tracker", "project", "number")
    op.create_table(
        "projects",
        *_required(sa.String, "tracker", "project"),
        *_optional(sa.Text, "cursor", "error"),
        *_optional(sa.DateTime, "polled_at", "paused_until", "search_at", "quota_resets_at"),
        *_optional(sa.Integer, "quota_left", "quota_limit"),
        *_optional(sa.Boolean, "searched"),
        sa.PrimaryKeyConstraint("tracker", "project"),
    )
    op.create_table(
        "reports",
        *_required(sa.String, *report),
        *_required(sa.Integer, "version", "failures", "last_comment"),
        *_required(sa.Text, "reason"),
        *_required(sa.Boolean, "watched"),
        *_required(sa.JSON, "retired", "sources"),
        *_optional(sa.Text, "url"),
        *_optional(sa.Integer, "replies"),
        *_optional(sa.String, "work", "comment_id", "revision", "basis", "resolution"),
        *_optional(sa.DateTime, "decided_at", "due_at", "waiting_since", "posting_at"),
        sa.PrimaryKeyConstraint(*report),
    )
    op.create_table(
        "rulings",
        *_required(sa.String, *report, "key", "person", "verdict"),
        *_required(sa.Boolean, "maintainer"),
        *_required(sa.DateTime, "at"),
        sa.PrimaryKeyConstraint(*report, "key"),
    )
    op.create_table(
        "writes",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.String, *report, "kind", "outcome"),
        *_required(sa.Boolean, "asked"),
        *_required(sa.Text, "reason"),
        *_required(sa.DateTime, "at"),
        *_optional(sa.String, "comment_id"),
    )
    op.create_table(
        "notices",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.String, *report),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "text"),
    )
    op.create_index("reports_due", "reports", ["tracker", "due_at"])
    op.create_index("rulings_recent", "rulings", ["tracker", "at"])
    op.create_index("writes_recent", "writes", ["tracker", "at"])
