"""Linear separability: which functions one unit can compute."""

from functools import partial
from typing import Any, Literal

import numpy as np

from app import limits
from app.data.columns import unit_names
from app.data.tasks.logic import FUNCTIONS
from app.engine.arrays import Flags, Floats
from app.errors import InputError
from app.fields import Seed, setting
from app.lab.experiments.design import Calculation, Condition, Design, epochs_setting, only
from app.lab.experiments.measures import Criterion
from app.lab.experiments.sweep import RunId, stored_run
from app.lab.experiments.training import Stage, Training, new_run, trainings
from app.lab.studies.planes import clash, separable_functions, separating_plane
from app.lab.studies.typed_table import TABLE_HELP, TableText, read_table
from app.runs.library import Library
from app.runs.replay import Job
from app.runs.snapshot import Snapshot

TWO_INPUT = sorted((outputs, name, title) for name, title, outputs, _ in FUNCTIONS if len(outputs) == 4)


class Separability(Design):
    kind: Literal["separability"] = "separability"
    table: TableText = setting("0 0 0\n0 1 1\n1 0 1\n1 1 0", "Your table", TABLE_HELP, main=True)
    run: RunId = setting("", "Or a run", "The address of a run, to test its training patterns instead.")
    inputs: int = setting(4, "Count up to", "The census goes up to this many inputs.", main=True, ge=1, le=4)
    epochs: int = epochs_setting(100, "How long a perceptron tries each two-input function.")
    seed: Seed = setting(0, "Seed", "Decides the perceptrons' starting weights.")

    title = "Linear separability"
    summary = (
        "Which functions can one unit compute? See all 16 of two inputs, count the rest, and test your own."
    )
    long_fields = ("table",)

    def conditions(self, library: Library) -> list[Condition]:
        gallery = [
            trainings(
                {"part": "gallery", "function": title, "outputs": outputs},
                partial(self._attempt, library, name),
            )
            for outputs, name, title in TWO_INPUT
        ]
        census = [
            only({"part": "census", "inputs": count}, Calculation(partial(_census, count)))
            for count in range(1, self.inputs + 1)
        ]
        return [
            *gallery,
            only({"part": "table"}, Calculation(partial(_decide, *self._table(library)))),
            *census,
        ]

    def _attempt(self, library: Library, task: str, repeat: int) -> Training:
        run = new_run(library, model={"kind": "perceptron"}, data={"name": task}, seed=self.seed)
        return Training(
            library, run, [Stage(self.epochs)], criterion=Criterion("train_accuracy", 1), inspect=_weights
        )

    def _table(self, library: Library) -> tuple[list[str], Floats, Flags]:
        if not self.run:
            table = read_table(self.table)
            return unit_names(table.about.input_columns), table.inputs, table.classes[:, 0] == 1
        run = stored_run(library, self.run, "run")
        rows, columns = run.material.train_rows, run.dataset.about.target_columns
        if len(columns) != 1 or len(columns[0].categories or []) != 2:
            raise InputError("run", "One unit divides two classes. Choose a run whose data has exactly two.")
        inputs = run.material.patterns.inputs[rows]
        if inputs.size > limits.EDITABLE_CELLS:
            raise InputError(
                "run", f"Tables of up to {limits.EDITABLE_CELLS:,} values can be tested. Use fewer rows."
            )
        return run.material.input_names, inputs, run.dataset.classes[rows, 0] == 1


def _weights(now: Snapshot) -> dict[str, Any]:
    *weights, bias = now.state.weights.round(9).tolist()
    return {"weights": weights, "threshold": 0.0 - bias}


def _census(count: int) -> Job[dict[str, Any]]:
    separable = yield from separable_functions(count)
    return {"separable": int(separable.sum()), "functions": len(separable)}


def _decide(names: list[str], inputs: Floats, fires: Flags) -> Job[dict[str, Any]]:
    yield 0
    table = {"names": names, "inputs": inputs.tolist(), "outputs": fires.astype(np.int64).tolist()}
    if plane := separating_plane(inputs, fires):
        return table | {"separable": True, **plane._asdict()}
    sides = {side: list(rows.items()) for side, rows in clash(inputs, fires)._asdict().items()}
    return table | {"separable": False, **sides}
