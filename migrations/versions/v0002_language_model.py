"""The language model's answers, and what they cost."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "answers", sa.Column("thread", sa.String, primary_key=True), sa.Column("answers", sa.JSON, nullable=False)
    )
    op.create_table(
        "spending",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("prompt_tokens", sa.Integer, nullable=False),
        sa.Column("answer_tokens", sa.Integer, nullable=False),
    )
    op.create_index("spending_recent", "spending", ["at"])
