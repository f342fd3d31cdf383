"""Using a network on new inputs, in the user's own units and labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app import limits
from app.data import features
from app.data.columns import decode_rows, encode_rows, spans
from app.engine.arrays import Floats
from app.errors import InputError
from app.runs.snapshot import Snapshot


class Prediction(NamedTuple):
    outputs: Floats
    labels: list[str] | list[list[str]] | None


def predict(now: Snapshot, rows: Sequence[Sequence[float | str]]) -> Prediction:
    run, about = now.run, now.run.dataset.about
    most = min(limits.CELLS // sum(run.layout.sizes), limits.SCORING_WORK // run.layout.weight_count)
    if len(rows) > most:
        raise InputError("inputs", f"This network takes {most:,} rows at a time. Send them in parts.")
    inputs = encode_rows(about.input_columns, rows, "inputs")
    features.check(run.setup.features, inputs)
    outputs = run.model.predict(now.state, run.material.network_inputs(inputs))
    if not run.model.supervised:
        return Prediction(outputs, None)

    with np.errstate(over="ignore"):
        own = np.hstack([column.numbers(outputs[:, units]) for column, units in spans(about.target_columns)])
    if not np.isfinite(own).all():
        raise InputError(
            "inputs", "A prediction is too large to write down. Try smaller inputs, or an earlier step."
        )
    labels = [
        [cell for cell in row if isinstance(cell, str)] for row in decode_rows(about.target_columns, outputs)
    ]
    return Prediction(
        own, None if not labels[0] else labels if len(labels[0]) > 1 else [row[0] for row in labels]
    )
