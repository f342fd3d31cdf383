"""Runs, kept in the database. They never change, so what is cached is never stale."""

import io
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import sqlalchemy as sa
from cachetools import LRUCache

from app.data.dataset import Dataset, Description
from app.errors import NotFoundError
from app.runs.database import datasets, runs
from app.runs.record import Record
from app.runs.run import Run

CACHE_BYTES = 256 * 2**20


class RunStore:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self._runs: LRUCache[str, Run] = LRUCache(CACHE_BYTES, getsizeof=_size)
        self._datasets: WeakValueDictionary[str, Dataset] = WeakValueDictionary()

    def save(self, run: Run) -> Run:
        dataset = run.dataset
        insert_once(self._engine, datasets, dataset.digest, lambda: _packed(dataset))
        parent, parent_step = run.parent or (None, None)
        links = {
            "dataset": dataset.digest,
            "past": run.past and run.past.id,
            "parent": parent,
            "parent_step": parent_step,
        }
        with self._engine.begin() as connection:
            connection.execute(
                runs.insert(), {"id": run.id, "record": Record.of(run).model_dump_json(), **links}
            )
        return self._remember(run)

    def cached(self, run_id: str) -> Run | None:
        with self._lock:
            return self._runs.get(run_id)

    def load(self, run_id: str) -> Run:
        rows, wanted, run = [], run_id, None
        with self._engine.connect() as connection:
            while wanted and not (run := self.cached(wanted)):
                rows.append(find(connection, runs, wanted, "run"))
                wanted = rows[-1].past
            for row in reversed(rows):
                run = Record.model_validate_json(row.record).run(self._dataset(connection, row.dataset), run)
                run = self._remember(
                    replace(run, id=row.id, parent=row.parent and (row.parent, row.parent_step))
                )
        assert run
        return run

    def _dataset(self, connection: sa.Connection, digest: str) -> Dataset:
        if (dataset := self._datasets.get(digest)) is None:
            row = connection.execute(datasets.select().where(datasets.c.digest == digest)).one()
            dataset = Dataset(Description.model_validate_json(row.about), **np.load(io.BytesIO(row.arrays)))
            self._datasets[digest] = dataset
        return dataset

    def _remember(self, run: Run) -> Run:
        with self._lock:
            self._runs[run.id] = run
        return run


def find(connection: sa.Connection, table: sa.Table, wanted: str, noun: str) -> sa.Row[Any]:
    # Some databases refuse text that is not printable, and no id is.
    row = (
        connection.execute(table.select().where(table.c.id == wanted)).first()
        if wanted.isprintable()
        else None
    )
    if row is None:
        raise NotFoundError(
            "id", f"There is no {noun} with this id on this server. Check the address, or make a new one."
        )
    return row


def insert_once(
    engine: sa.Engine, table: sa.Table, digest: str, content: Callable[[], dict[str, Any]]
) -> None:
    """Store content under its digest, unless it is there already or another request gets there first."""
    with suppress(sa.exc.IntegrityError), engine.begin() as connection:
        if not connection.scalar(sa.select(table.c.digest).where(table.c.digest == digest)):
            connection.execute(table.insert(), {"digest": digest, **content()})


def _packed(dataset: Dataset) -> dict[str, Any]:
    arrays = io.BytesIO()
    np.savez(arrays, inputs=dataset.inputs, targets=dataset.targets, is_test=dataset.is_test)
    return {"about": dataset.about.model_dump_json(), "arrays": arrays.getvalue()}


def _size(run: Run) -> int:
    curve_and_drawings = 200_000
    return min(
        run.dataset.inputs.nbytes + run.dataset.targets.nbytes + run.origin.nbytes + curve_and_drawings,
        CACHE_BYTES,
    )
