"""Real measurements. docs/data-credits.md gives their sources."""

import csv
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from app.data.columns import Column
from app.data.dataset import Dataset
from app.data.tasks.task import Task, tabulate

FOLDER = Path(__file__).parent.parent / "measured"


@cache
def load(name: str, credit: str, image: tuple[int, int] | None = None) -> Dataset:
    """A file of numbers with the class last. Classes keep the order in which they first appear."""
    header, *rows = csv.reader((FOLDER / f"{name}.csv").read_text(encoding="utf-8").splitlines())
    target = Column(name=header[-1], categories=list(dict.fromkeys(row[-1] for row in rows)))
    classes = [target.read(row[-1]) for row in rows]
    return tabulate(header[:-1], [row[:-1] for row in rows], [target], [classes], credit=credit, image=image)


def standardised(dataset: Dataset) -> Dataset:
    """Give each input a mean of 0 and a spread of 1 on the training rows."""
    training = dataset.inputs[~dataset.is_test]
    centres, scales = training.mean(axis=0), training.std(axis=0)
    columns = [
        Column(name=column.name, centre=centre, scale=scale)
        for column, centre, scale in zip(dataset.about.input_columns, centres, scales, strict=True)
    ]
    about = dataset.about.model_copy(update={"input_columns": columns})
    return replace(dataset, about=about, inputs=np.asarray((dataset.inputs - centres) / scales))


def digits() -> Dataset:
    """Ink is counted from 0 to 16."""
    counted = load("digits", "Alpaydin & Kaynak 1998", (8, 8))
    return replace(counted, inputs=counted.inputs / 16)


SPLIT = {"test_share": 0.25, "seed": 0}
SPECIES: dict[str, dict[str, Any]] = {"backprop": {"hidden": [5], "rate": 0.1}, "hebbian": {"rule": "oja"}}

TASKS = [
    Task(
        "digits",
        "Digits",
        "bitmaps",
        "Read handwritten digits from 8 × 8 pixels.",
        digits,
        SPLIT,
        {"backprop": {"hidden": [16]}},
    ),
    Task(
        "sonar",
        "Sonar",
        "real",
        "Tell mines from rocks by the energy of their echoes in 60 frequency bands.",
        partial(load, "sonar", "Gorman & Sejnowski 1988"),
        SPLIT,
        {"hebbian": {"rule": "oja"}},
    ),
    Task(
        "iris",
        "Iris",
        "real",
        "Name the species of an iris from four measurements of its flower, in cm.",
        partial(load, "iris", "Anderson 1935; Fisher 1936"),
        SPLIT,
        SPECIES,
        standardised,
    ),
    Task(
        "penguins",
        "Penguins",
        "real",
        "Name the species of a penguin from its bill, flipper (mm) and weight (g).",
        partial(load, "penguins", "Horst, Hill & Gorman 2020; Palmer Station LTER"),
        SPLIT,
        SPECIES,
        standardised,
    ),
]
