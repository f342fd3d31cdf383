"""The tables, and opening a database at the newest version of them."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

metadata = sa.MetaData()

datasets = sa.Table(
    "datasets",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("about", sa.Text, nullable=False),
    sa.Column("arrays", sa.LargeBinary, nullable=False),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("dataset", sa.String(64), sa.ForeignKey("datasets.digest"), nullable=False),
    sa.Column("past", sa.String(32), sa.ForeignKey("runs.id")),
    sa.Column("parent", sa.String(32), sa.ForeignKey("runs.id")),
    sa.Column("parent_step", sa.Integer),
    sa.Column("record", sa.Text, nullable=False),
    sa.Column("created", sa.DateTime, nullable=False, server_default=sa.func.now()),
)

files = sa.Table(
    "files",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("file", sa.String(64), sa.ForeignKey("files.digest"), nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("reading", sa.Text, nullable=False),
    sa.Column("created", sa.DateTime, nullable=False, server_default=sa.func.now()),
)

experiments = sa.Table(
    "experiments",
    metadata,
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

outcomes = sa.Table(
    "outcomes",
    metadata,
    sa.Column("experiment", sa.String(32), sa.ForeignKey("experiments.id"), primary_key=True),
    sa.Column("trial", sa.Integer, primary_key=True),
    sa.Column("outcome", sa.Text, nullable=False),
)

rooms = sa.Table(
    "rooms",
    metadata,
    sa.Column("code", sa.String(16), primary_key=True),
    sa.Column("key_digest", sa.String(64), nullable=False),
    sa.Column("ticket", sa.String(32), nullable=False),
    sa.Column("position", sa.Text, nullable=False),
    sa.Column("poll", sa.String(32)),
    sa.Column("question", sa.Text),
    sa.Column("stage", sa.String(16)),
    sa.Column("steered", sa.Double, nullable=False),
)

votes = sa.Table(
    "votes",
    metadata,
    sa.Column("room", sa.String(16), sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
    sa.Column("ballot", sa.String(64), primary_key=True),
    sa.Column("choice", sa.Integer, nullable=False),
)

audiences = sa.Table(
    "audiences",
    metadata,
    sa.Column("room", sa.String(16), sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
    sa.Column("worker", sa.String(32), primary_key=True),
    sa.Column("present", sa.Integer, nullable=False),
    sa.Column("following", sa.Integer, nullable=False),
    sa.Column("reported", sa.Double, nullable=False),
)

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("source", sa.String(64), primary_key=True),
    sa.Column("code", sa.String(16), primary_key=True),
    sa.Column("made", sa.Double, nullable=False),
)


def open_database(url: str) -> sa.Engine:
    engine = sa.create_engine(url)
    if engine.dialect.name == "sqlite":
        Path(engine.url.database or "").parent.mkdir(parents=True, exist_ok=True)
        sa.event.listen(engine, "connect", _prepare_sqlite)
    config = Config()
    config.set_main_option("script_location", "app.runs:migrations")
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver would run table changes outside a transaction, where a crash could leave half.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    return engine


def _prepare_sqlite(connection: Any, _: Any) -> None:
    # With a write-ahead log, readers never wait for a writer.
    for pragma in ("busy_timeout = 30000", "journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
