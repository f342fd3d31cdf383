"""Runs with their datasets, and uploads with their files."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "datasets",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("about", sa.Text, nullable=False),
        sa.Column("arrays", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("dataset", sa.String(64), sa.ForeignKey("datasets.digest"), nullable=False),
        sa.Column("past", sa.String(32), sa.ForeignKey("runs.id")),
        sa.Column("parent", sa.String(32), sa.ForeignKey("runs.id")),
        sa.Column("parent_step", sa.Integer),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False, server_default=sa.func.now()),
    )
    op.create_table(
        "files",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "uploads",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("file", sa.String(64), sa.ForeignKey("files.digest"), nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False, server_default=sa.func.now()),
    )
