"""Drafts under review, commands that went wrong, and what a report is known by when it moves."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("projects", sa.Column("pause_seconds", sa.Integer))
    for name in ("refused", "numbers", "reviewed", "declined"):
        op.add_column("reports", sa.Column(name, sa.JSON, nullable=False, server_default="[]"))
    for name in ("retracted", "review", "lasting_id"):
        op.add_column("reports", sa.Column(name, sa.String))
    for name in ("read_at", "gone_since"):
        op.add_column("reports", sa.Column(name, sa.DateTime))
    op.create_index("reports_lasting", "reports", ["tracker", "lasting_id"])
    op.add_column("rulings", sa.Column("url", sa.Text))
    op.add_column("rulings", sa.Column("mistake", sa.String))
    # One more read gives a lasting id to each report whose summary was removed, and finds any given up too soon.
    op.execute(
        "UPDATE reports SET work = 'recheck', due_at = decided_at "
        "WHERE work IS NULL AND decided_at IS NOT NULL AND (comment_id IS NOT NULL OR watched)"
    )
