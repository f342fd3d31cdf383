"""What an edit works on: a changeable copy of one step of a run."""

import zlib
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from app.data.dataset import Dataset
from app.engine.layout import Layout, Unit
from app.engine.state import State, Wiring
from app.errors import InputError
from app.fields import Declared
from app.runs.begin import checked_layout, first_state
from app.runs.material import Material
from app.runs.run import Run
from app.runs.snapshot import Snapshot
from app.runs.spec import Data, Source

Fetch = Callable[[Data], tuple[Source, Dataset]]
# Where a unit of the old network is in the new one, if it is still there.
Move = Callable[[Unit], Unit | None]


class Edit(Declared):
    kind: str

    @abstractmethod
    def apply(self, draft: "Draft") -> str:
        """Change the draft, and say in a few words what was done."""


class Draft:
    def __init__(self, now: Snapshot, fetch: Fetch) -> None:
        self.now, self.run, self.fetch = now, now.run, fetch
        self.setup = self.run.setup.model_copy(update={"start": None})
        self.source, self.material = self.run.source, self.run.material
        self.lead = self.run.lead if now.step == self.run.origin.step else None
        self.state = editable(now.state, now.step)

    def revise(self, dataset: Dataset | None = None, **changes: Any) -> None:
        """Change the setup or the data. Follow it with `refit` or `start_again`."""
        self.setup = self.setup.model_copy(update=changes)
        if dataset is not None:
            self.lead = None
        if dataset is not None or changes.keys() & {"features", "frequencies"}:
            self.material = Material(self.material.dataset if dataset is None else dataset, self.setup)

    def start_again(self) -> None:
        self.state, self.lead = first_state(self.setup, self.material), None

    def refit(self, move: Move | None = None, source: Run | None = None) -> None:
        """Give the state the shape that the setup now calls for, keeping each weight whose ends remain."""
        source = source or self.run
        old, layout = self.state, checked_layout(self.setup, self.material)
        same_inputs = source.material.input_names == self.material.input_names
        derived = self.setup.features or source.setup.features
        if move is None and _shape(layout) == _shape(old.layout) and (same_inputs or not derived):
            self.state = replace(old, layout=layout)
            return
        # Drawn afresh, or a unit that is added could be the twin of one that has moved along.
        new = replace(
            first_state(self.setup, self.material, salt=zlib.crc32(old.weights.tobytes())), step=old.step
        )
        places = {name: place for place, name in enumerate(self.material.input_names)}

        def moved(unit: Unit) -> Unit | None:
            level, index = unit
            if level == 0:
                place = index if same_inputs else places.get(source.material.input_names[index])
                return None if place is None else (0, place)
            if level == old.layout.depth:
                return layout.depth, index
            return move(unit) if move else unit if level < layout.depth else None

        _carry(old, new, moved)
        self.state = new

    def checked_layer(self, layer: int) -> int:
        if layer >= self.state.layout.depth:
            raise InputError(
                "layer", f"There is no layer {layer}. Layers go from 0 to {self.state.layout.depth - 1}."
            )
        return layer


def editable(state: State, step: int) -> State:
    wiring = Wiring(state.wiring.frozen.copy(), state.wiring.cut.copy(), state.wiring.damage.copy())
    return replace(state.working_copy({}), wiring=wiring, step=step, pattern=None, diverged=False)


def _shape(layout: Layout) -> list[tuple[int, int]]:
    return [(layout.sizes[layer + 1], len(layout.sources(layer))) for layer in range(layout.depth)]


def _carry(old: State, new: State, moved: Move) -> None:
    for layer in range(old.layout.depth):
        ends = {to: moved((layer + 1, to)) for to in range(old.layout.sizes[layer + 1])}
        rows = {to: end for to, end in ends.items() if end and end[1] < new.layout.sizes[end[0]]}
        if not rows:
            continue
        new_layer = next(iter(rows.values()))[0] - 1
        # The bias comes last in both, and stands here as a source that is no unit.
        bias: list[Unit | None] = [(-1, 0)] if old.layout.biased else []
        places = {unit: place for place, unit in enumerate([*new.layout.sources(new_layer), *bias])}
        sources = [*map(moved, old.layout.sources(layer)), *bias]
        cols = {place: places[unit] for place, unit in enumerate(sources) if unit in places}
        was = np.ix_(list(rows), list(cols))
        now = np.ix_([end[1] for end in rows.values()], list(cols.values()))
        for before, after in zip(_arrays(old), _arrays(new), strict=True):
            new.layout.matrix(after, new_layer)[now] = old.layout.matrix(before, layer)[was]


def _arrays(state: State) -> list[Any]:
    return [state.weights, state.wiring.frozen, state.wiring.cut, state.wiring.damage]
