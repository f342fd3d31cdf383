"""The things that an analysis compares: patterns, or the mean of those that share a label."""

from typing import NamedTuple

import numpy as np

from app.data.dataset import Dataset
from app.engine.arrays import Floats, Ints
from app.engine.problem import SAMPLE_SIZE, sample
from app.errors import InputError
from app.runs.snapshot import Snapshot

WORK = 60_000_000  # patterns × weights; beyond it, an analysis takes a fixed sample
MOST_ITEMS = 48


class Items(NamedTuple):
    names: list[str]
    kinds: list[str]  # a class for each, or "" where there are none
    values: Floats


def analysed_rows(now: Snapshot) -> Ints:
    size = min(max(WORK // now.run.layout.weight_count, 200), SAMPLE_SIZE)
    return now.run.material.sample(np.arange(len(now.run.dataset)), size)


def checked_level(now: Snapshot, level: int | None) -> int:
    """By default the last hidden level, or with none, the outputs."""
    depth = now.run.layout.depth
    if level is not None and level > depth:
        raise InputError("level", f"Levels go from 0, the inputs, to {depth}, the outputs.")
    return max(depth - 1, 1) if level is None else level


def activity(now: Snapshot, level: int, rows: Ints) -> Floats:
    """On a map only the winner is active, which says little, so its units are read by their distances."""
    run = now.run
    nets, activities = run.model.respond(
        now.state, run.material.patterns.inputs[rows], run.layout.levels[level]
    )
    return nets if level and run.layout.grid else activities


def class_names(dataset: Dataset, rows: Ints) -> list[str]:
    about, columns = dataset.about, dataset.about.target_columns
    if about.kinds and about.labels:
        return [about.kinds.get(about.labels[row], "") for row in rows]
    if len(columns) == 1 and columns[0].categories and not predicts_next(dataset):
        plain = not columns[0].categories[0][:1].isalpha()
        return [
            f"{columns[0].name} = {cell}" if plain else str(cell)
            for cell in columns[0].cells(dataset.targets[rows])
        ]
    return [""] * len(rows)


def predicts_next(dataset: Dataset) -> bool:
    return dataset.about.sequence is not None and dataset.inputs.shape == dataset.targets.shape


def has_moving_objects(dataset: Dataset) -> bool:
    return dataset.about.sequence is not None and bool(dataset.about.labels) and not predicts_next(dataset)


def itemised(dataset: Dataset, rows: Ints, values: Floats, most: int = MOST_ITEMS) -> Items:
    """Rows that share a label are averaged, and sorted by class. Past `most`, a fixed sample is kept."""
    kinds = class_names(dataset, rows)
    if dataset.label_classes:
        places, labels = dataset.label_classes
        used, firsts, groups, counts = np.unique(
            places[rows], return_index=True, return_inverse=True, return_counts=True
        )
        sums = np.zeros((len(used), *values.shape[1:]))
        np.add.at(sums, groups, values)
        order = np.argsort(firsts)
        names, kinds, values = (
            [labels[used[place]] for place in order],
            [kinds[firsts[place]] for place in order],
            (sums.T / counts).T[order],
        )
    elif dataset.inputs.shape[1] <= 4 and len(dataset) <= 16:
        names = [" ".join(f"{value:.3g}" for value in dataset.inputs[row]) for row in rows]
    else:
        names = [
            f"{kind.rpartition('= ')[2]} #{row + 1}".strip() for kind, row in zip(kinds, rows, strict=True)
        ]
    kept = sorted(sample(np.arange(len(names)), most).tolist(), key=kinds.__getitem__)
    return Items([names[place] for place in kept], [kinds[place] for place in kept], values[kept])
