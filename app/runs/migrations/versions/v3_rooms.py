"""Rooms, their votes and audiences, and recent attempts to find or open one."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "rooms",
        sa.Column("code", sa.String(16), primary_key=True),
        sa.Column("key_digest", sa.String(64), nullable=False),
        sa.Column("ticket", sa.String(32), nullable=False),
        sa.Column("position", sa.Text, nullable=False),
        sa.Column("poll", sa.String(32)),
        sa.Column("question", sa.Text),
        sa.Column("stage", sa.String(16)),
        sa.Column("steered", sa.Double, nullable=False),
    )
    op.create_table(
        "votes",
        sa.Column("room", sa.String(16), sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
        sa.Column("ballot", sa.String(64), primary_key=True),
        sa.Column("choice", sa.Integer, nullable=False),
    )
    op.create_table(
        "audiences",
        sa.Column("room", sa.String(16), sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
        sa.Column("worker", sa.String(32), primary_key=True),
        sa.Column("present", sa.Integer, nullable=False),
        sa.Column("following", sa.Integer, nullable=False),
        sa.Column("reported", sa.Double, nullable=False),
    )
    op.create_table(
        "attempts",
        sa.Column("source", sa.String(64), primary_key=True),
        sa.Column("code", sa.String(16), primary_key=True),
        sa.Column("made", sa.Double, nullable=False),
    )
