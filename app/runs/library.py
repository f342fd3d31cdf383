"""What the page and the API can do to stored runs: begin, edit and import them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from app.data.dataset import Dataset
from app.data.inline import InlineData
from app.data.tables import default_test_share, to_dataset
from app.data.tasks import TaskData
from app.data.text import TextData
from app.runs.begin import begin
from app.runs.database import open_database
from app.runs.edits import Edit, Pin, edited
from app.runs.run import Run, new_id
from app.runs.run_file import RunFile
from app.runs.snapshot import Snapshot
from app.runs.spec import Data, Source, Spec, UploadData
from app.runs.store import RunStore
from app.runs.uploads import UploadStore


class Library:
    def __init__(self, database_url: str) -> None:
        self.engine = open_database(database_url)
        self.runs = RunStore(self.engine)
        self.uploads = UploadStore(self.engine)
        # Runs never change, so everyone who opens a task can be given the same one.
        self.ready_made = cache(self._ready_made)
        self.for_others = lru_cache(maxsize=32)(self._for_others)

    def _ready_made(self, kind: str, task: str) -> Run:
        return self.create(Spec.model_validate({"model": {"kind": kind}, "data": {"name": task}}))

    def fetch(self, data: Data) -> tuple[Source, Dataset]:
        """The patterns that a spec names, and that name with its defaults filled in."""
        if isinstance(data, InlineData):
            return None, data.dataset()
        if isinstance(data, TaskData):
            return data.filled(), data.dataset()
        if isinstance(data, TextData):
            return data, data.dataset()
        upload = self.uploads.load(data.id)
        share = default_test_share(upload.table) if data.test_share is None else data.test_share
        dataset = to_dataset(upload.table, title=upload.title, test_share=share, seed=data.seed)
        return data.model_copy(update={"test_share": share}), dataset

    def create(self, spec: Spec) -> Run:
        return self.runs.save(begin(spec, *self.fetch(spec.data)))

    def try_edit(self, run: Run, now: Snapshot, edit: Edit) -> Run:
        """The edited run, not stored."""
        return edited(run, now, edit, self.fetch)

    def edit(self, run: Run, now: Snapshot, edit: Edit) -> Run:
        return self.runs.save(self.try_edit(run, now, edit))

    def share(self, run: Run, now: Snapshot) -> Run:
        """A run that stores this very state, for others to open."""
        return self.for_others(self.runs.save(self.try_edit(run, now, Pin())))

    def _for_others(self, run: Run) -> Run:
        """The run, or a copy if it leads back to an upload, whose file may have private columns."""
        if not any(isinstance(each.source, UploadData) for each in self._lineage(run)):
            return run
        copy = None
        for each in list(run.history())[::-1]:
            source = None if isinstance(each.source, UploadData) else each.source
            copy = self.runs.save(replace(each, id=new_id(), source=source, past=copy, parent=None))
        assert copy
        return copy

    def _lineage(self, run: Run) -> Iterator[Run]:
        """Every run that Undo or stepping back could reach."""
        yield from run.history()
        while run.parent:
            yield (run := self.runs.load(run.parent[0]))

    def import_run(self, file: RunFile) -> Run:
        return [self.runs.save(run) for run in file.runs()][-1]
