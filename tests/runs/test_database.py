import sqlite3
from contextlib import closing

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.runs.database import metadata, open_database
from app.runs.library import Library
from app.runs.spec import Spec
from tests.helpers import spec_of


def test_the_migrations_build_the_declared_tables(tmp_path):
    engine = open_database(f"sqlite:///{tmp_path}/new folder/runs.db")
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()


def test_runs_on_the_same_data_store_it_once(tmp_path):
    library = Library(f"sqlite:///{tmp_path}/runs.db")
    for seed in range(3):
        library.create(Spec.model_validate(spec_of("backprop", "sonar", seed=seed)))
    library.engine.dispose()
    with closing(sqlite3.connect(tmp_path / "runs.db")) as file:
        counts = file.execute("SELECT (SELECT count(*) FROM runs), count(*) FROM datasets").fetchone()
        assert counts == (3, 1)
        assert file.execute("PRAGMA journal_mode").fetchone() == ("wal",)
