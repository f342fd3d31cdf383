"""Gates to anything (McCulloch & Pitts 1943): a truth table as NOT units, then AND units, then one OR."""

from functools import partial
from typing import Any, Literal

import numpy as np

from app.data.columns import unit_names
from app.data.dataset import Dataset
from app.data.inline import InlineData
from app.errors import InputError
from app.fields import setting
from app.lab.experiments.design import Condition, Design, only
from app.lab.experiments.training import Stage, Training, new_run
from app.lab.studies.typed_table import TABLE_HELP, TableText, read_table
from app.runs.library import Library
from app.runs.snapshot import Snapshot

MOST_INPUTS = 6
Term = tuple[int | None, ...]  # what an AND unit asks of each input: on, off or nothing
GATES = {
    "kind": "backprop",
    "activation": "threshold",
    "output_activation": "threshold",
    "loss": "squared",
    "rate": 0,
}


def _covers(term: Term, row: Term) -> bool:
    return all(wanted in (None, value) for wanted, value in zip(term, row, strict=True))


def simplified(firing: list[Term], silent: list[Term]) -> list[Term]:
    """Drop each demand that keeps out no silent row, then each term that the others make needless."""
    terms: list[Term] = []
    for term in firing:
        for place in range(len(term)):
            wider = (*term[:place], None, *term[place + 1 :])
            term = term if any(_covers(wider, row) for row in silent) else wider
        terms += [term] * (term not in terms)
    for term in list(terms):
        others = [other for other in terms if other != term]
        if all(any(_covers(other, row) for other in others) for row in firing):
            terms = others
    return terms


def wiring(terms: list[Term], count: int) -> dict[str, Any]:
    """The first layer passes on each input, and its NOT. A bias is minus the threshold."""
    passes = [
        [sign * (source == place) for source in range(count)] for place in range(count) for sign in (1, -1)
    ]
    # With no row that fires there is no term, and one idle unit keeps the layer from being empty.
    ands = [[int(wanted == value) for wanted in term for value in (1, 0)] for term in terms] or [
        [0] * 2 * count
    ]
    thresholds = [sum(row) for row in ands] if terms else [1]
    return {
        "weights": [passes, ands, [[1] * len(ands)]],
        "biases": [[-1, 0] * count, [-threshold for threshold in thresholds], [-1]],
    }


class Gates(Design):
    kind: Literal["gates"] = "gates"
    table: TableText = setting(
        "0 0 0 0\n0 0 1 1\n0 1 0 1\n0 1 1 0\n1 0 0 0\n1 0 1 1\n1 1 0 1\n1 1 1 1",
        "Truth table",
        TABLE_HELP,
        main=True,
    )
    simplify: bool = setting(
        False,
        "Simplify",
        "Merge rows into fewer AND units, in place of one for each row that fires.",
        main=True,
    )

    title = "Gates to anything"
    summary = "Turn any truth table into a network of AND, OR and NOT units, and open it as a run."
    long_fields = ("table",)

    def conditions(self, library: Library) -> list[Condition]:
        table = read_table(self.table)
        terms = self._terms(table)
        start = wiring(terms, table.inputs.shape[1])
        model = GATES | {"hidden": [len(layer) for layer in start["biases"][:2]]}
        data = InlineData.of(table).model_copy(update={"title": "Your truth table"})
        run = new_run(library, model=model, data=data, start=start, order="fixed")
        return [only({}, Training(library, run, [Stage(0)], inspect=partial(_check, terms)))]

    def _terms(self, table: Dataset) -> list[Term]:
        if table.inputs.shape[1] > MOST_INPUTS or not np.isin(table.inputs, (0, 1)).all():
            raise InputError(
                "table", f"Gates take up to {MOST_INPUTS} inputs, each 0 or 1. Change the rows to fit."
            )
        rows = [tuple(row) for row in table.inputs.astype(np.int64).tolist()]
        for number, row in enumerate(rows):
            if (first := rows.index(row)) < number:
                raise InputError(
                    "table", f"Rows {first + 1} and {number + 1} have the same inputs. Remove one."
                )
        firing: list[Term] = [row for row, output in zip(rows, table.targets[:, 0], strict=True) if output]
        return simplified(firing, [row for row in rows if row not in firing]) if self.simplify else firing


def _check(terms: list[Term], now: Snapshot) -> dict[str, Any]:
    """What the network really does with each row."""
    table = now.run.dataset
    ands = now.run.model.respond(now.state, table.inputs, now.state.layout.levels[2])[1]
    return {
        "names": unit_names(table.about.input_columns),
        "terms": terms,
        "inputs": table.inputs.tolist(),
        "wanted": table.targets[:, 0].tolist(),
        "firing": [np.flatnonzero(row).tolist() for row in ands],
        "outputs": now.run.model.predict(now.state, table.inputs)[:, 0].tolist(),
    }
