"""Experiments, and the outcome of each of their trials."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "experiments",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("design", sa.Text, nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("message", sa.Text),
        sa.Column("done", sa.Integer, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("lease", sa.String(32)),
        sa.Column("renewed", sa.Double, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False, server_default=sa.func.now()),
    )
    op.create_table(
        "outcomes",
        sa.Column("experiment", sa.String(32), sa.ForeignKey("experiments.id"), primary_key=True),
        sa.Column("trial", sa.Integer, primary_key=True),
        sa.Column("outcome", sa.Text, nullable=False),
    )
