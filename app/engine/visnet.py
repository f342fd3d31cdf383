"""A small VisNet (Wallis & Rolls 1997): competitive layers with the trace rule, stacked.

Each layer is a square sheet of pools. A pool sees only a patch of the sheet below, so what a unit can
see widens from layer to layer, until the outputs see the whole retina. The rule is in `trace.py`.
"""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from app import limits
from app.engine.arrays import Floats
from app.engine.layout import Layout, Sheet
from app.engine.problem import Problem
from app.engine.trace import TraceLearner
from app.errors import InputError
from app.fields import Number, Typed, setting

PerLayer = Annotated[list[Annotated[int, Field(ge=1, le=64)]], Typed]


class VisNet(TraceLearner):
    kind: Literal["visnet"] = "visnet"
    rate: Number = setting(
        0.02, "Learning rate α", "How far an active unit moves toward its input.", main=True, ge=0, le=1
    )
    delta: Number = setting(
        0.05, "Trace rate δ", "How fast the trace forgets. 1 is no trace at all.", main=True, gt=0, le=1
    )
    reset: bool = setting(True, "Reset the trace", "Clear the trace whenever a new object appears.")
    pool_units: PerLayer = setting(
        [10, 4], "Units in a pool", "For each hidden layer.", restarts=True, min_length=1, max_length=4
    )
    fields: PerLayer = setting(
        [2, 4],
        "Field widths",
        "How wide a patch each hidden layer's pools see.",
        restarts=True,
        min_length=1,
        max_length=4,
    )
    units: int = setting(
        3,
        "Output units",
        "They see all of the last hidden layer.",
        restarts=True,
        ge=1,
        le=limits.LAYER_UNITS,
    )

    title = "VisNet"
    summary = "Layers with local receptive fields that learn to recognise shapes wherever they are."
    task_groups = ("retina",)
    first_task = "retina"

    @property
    def normalised(self) -> bool:
        return True

    def layer_deltas(self, layout: Layout) -> Floats:
        """The first layer has no trace: it must tell patches apart before later layers can group them."""
        return np.array([1.0] + [self.delta] * (layout.depth - 1))

    def layout(self, problem: Problem) -> Layout:
        side = math.isqrt(problem.input_count)
        if side * side != problem.input_count:
            raise InputError(
                "data.inputs",
                f"VisNet needs a square retina, and {problem.input_count} pixels make none. "
                "Give 36, 49, 64 or the like.",
            )
        if len(self.fields) != len(self.pool_units):
            raise InputError(
                "model.fields", f"Give a width for each of the {len(self.pool_units)} hidden layers."
            )
        sheets = [Sheet(side, 1)]
        for units, width in zip(self.pool_units, self.fields, strict=True):
            if width > sheets[-1].side:
                raise InputError(
                    "model.fields",
                    f"A field of {width} is too wide for the sheet below. Use {sheets[-1].side} or less.",
                )
            sheets.append(Sheet(sheets[-1].side - width + 1, units))
        sheets.append(Sheet(1, self.units))
        sizes = tuple(sheet.side**2 * sheet.units for sheet in sheets)
        return Layout(sizes, ("winner",) * (len(sheets) - 1), biased=False, sheets=tuple(sheets))
