"""The tables behind the pictures: patterns, weights and the confusion matrix."""

from typing import NamedTuple

import numpy as np

from app.data.columns import decode_rows
from app.runs.scoring import Marked, mark
from app.runs.snapshot import Snapshot
from app.views.colour import png, signed
from app.views.scene import Scene

PAGE = 20
MOST_COLUMNS = 6
RUN_UP = 100


class PatternRow(NamedTuple):
    row: int
    label: str
    inputs: list[float | str]
    picture: str
    targets: list[float | str]
    terms: list[tuple[float, float]]  # weight and input, where one unit's whole sum fits in the row
    net: float
    outputs: list[float]
    answers: list[float | str]
    right: bool | None
    error: float
    repeats: int


def page_of(scene: Scene, count: int) -> range:
    start = min(scene.view.page, (count - 1) // PAGE) * PAGE
    return range(start, min(start + PAGE, count))


def pattern_rows(scene: Scene) -> list[PatternRow]:
    run, state, about = scene.run, scene.now.state, scene.run.dataset.about
    rows = np.array(page_of(scene, len(run.dataset)))
    # In a sequence an answer depends on what came before.
    first = max(0, rows[0] - RUN_UP) if about.sequence else rows[0]
    marked, target_columns = (
        mark(run, state, np.arange(first, rows[-1] + 1)).from_row(rows[0] - first),
        about.target_columns[:MOST_COLUMNS],
    )
    outputs, winners = marked.evaluation.outputs, marked.evaluation.winners
    inputs = decode_rows([] if about.image else about.input_columns[:MOST_COLUMNS], run.dataset.inputs[rows])
    targets = decode_rows(target_columns, run.dataset.targets[rows])
    answers: list[list[float | str]] = [[] for _ in rows]
    if winners is not None:
        answers = [[run.names[-1][winner]] for winner in winners]
    elif outputs is not None and scene.model.supervised:
        answers = decode_rows(target_columns, outputs)
    one_sum = winners is None and scene.layout.sizes[1:] == (1,) and scene.layout.sizes[0] <= 4
    nets = scene.model.respond(state, run.material.patterns.inputs[rows], scene.layout.levels[-1])[0]
    weights = scene.layout.links(state.weights, 0)[0].tolist() if one_sum else []
    return [
        PatternRow(
            row,
            about.labels[row] if about.labels else str(row + 1),
            inputs[place],
            png(signed(run.dataset.inputs[row]).reshape(about.image)) if about.image else "",
            targets[place],
            list(zip(weights, run.material.patterns.inputs[row].tolist(), strict=False)),
            float(nets[place, 0]) if one_sum else 0.0,
            [] if outputs is None else outputs[place, :MOST_COLUMNS].tolist(),
            answers[place],
            None if marked.right is None or winners is not None else bool(marked.right[place]),
            float(marked.evaluation.errors[place]),
            int(run.material.repeats[row]),
        )
        for place, row in enumerate(rows.tolist())
    ]


class WeightTable(NamedTuple):
    layer: int
    sources: list[str]
    rows: list[
        tuple[str, list[tuple[str, float, str]]]
    ]  # a unit's name, and each cell's ref, value and state
    whole: bool


def weight_table(scene: Scene, layer: int, most: int) -> WeightTable:
    layout, names, wiring = scene.layout, scene.run.names, scene.now.state.wiring
    sources = scene.run.source_names[layer]
    cols: list[tuple[int, int | str, str]] = [
        (place, place, name) for place, name in enumerate(sources[:most])
    ]
    thresholds = scene.uses_thresholds(layer)
    cols += [(-1, "bias", "threshold" if thresholds else "bias")] * layout.biased
    weights, cut, frozen = (layout.matrix(flat, layer) for flat in (scene.weights, wiring.cut, wiring.frozen))

    def cell(to: int, col: int, source: int | str) -> tuple[str, float, str]:
        value = float(weights[to, col]) * (-1 if thresholds and source == "bias" else 1)
        return (
            f"link:{layer}.{to}.{source}",
            value,
            "cut" if cut[to, col] else "frozen" if frozen[to, col] else "",
        )

    rows = [
        (name, [cell(to, col, source) for col, source, _ in cols])
        for to, name in enumerate(names[layer + 1][:most])
    ]
    return WeightTable(layer, [name for *_, name in cols], rows, max(len(sources), len(weights)) <= most)


def confusion(now: Snapshot, marked: Marked) -> list[list[int]]:
    """Counts by right class and then by answer, for the first target column. Last come the undecided."""
    categories = now.run.dataset.about.target_columns[0].categories
    assert categories and marked.answers is not None
    counts = np.zeros((len(categories), len(categories) + 1), np.int64)
    np.add.at(counts, (now.run.dataset.classes[marked.rows, 0], marked.answers[:, 0]), 1)
    return list((counts if counts[:, -1].any() else counts[:, :-1]).tolist())
