"""Things that move. Their classes are there to score the learning, which never sees them."""

from itertools import accumulate, product

import numpy as np
from numpy.random import Generator

from app import limits
from app.data.columns import Column
from app.data.dataset import Dataset, Sequencing
from app.data.tasks.bitmaps import pixel_names
from app.data.tasks.task import Task, tabulate
from app.engine.arrays import Floats
from app.errors import InputError

GRID, RETINA = 8, 7
SHAPES = {"T": "### .#. .#.", "L": "#.. #.. ###", "X": "#.# .#. #.#"}


def _film(views: dict[str, list[Floats]], passes: list[tuple[str, list[int]]], noun: str) -> Dataset:
    """Each pass shows one thing at a series of positions."""
    frames = [(name, position) for name, positions in passes for position in positions]
    names, image = list(views), next(iter(views.values()))[0].shape
    if len(frames) * image[0] * image[1] > limits.CELLS:
        raise InputError("data.points", "That many passes make too much data. Ask for fewer.")
    starts = list(accumulate((len(positions) for _, positions in passes[:-1]), initial=0))
    return tabulate(
        pixel_names(*image),
        [views[name][position].ravel() for name, position in frames],
        [Column(name=noun, categories=names)],
        [[names.index(name) for name, _ in frames]],
        image=image,
        labels=[name for name, _ in frames],
        sequence=Sequencing(starts=starts, positions=[position for _, position in frames]),
    )


def sweeps(points: int, rng: Generator) -> Dataset:
    """The picture has a quarter for each orientation's detectors."""
    row, col = np.indices((GRID, GRID))
    along = {"horizontal": row, "vertical": col, "rising": row + col, "falling": row - col + GRID - 1}
    views = {
        name: [np.kron(np.eye(4)[quarter].reshape(2, 2), line == place) for place in range(line.max() + 1)]
        for quarter, (name, line) in enumerate(along.items())
    }
    picks = [list(views)[pick] for pick in rng.integers(4, size=points)]
    return _film(
        views,
        [(name, list(range(len(views[name])))[:: rng.choice([1, -1])]) for name in picks],
        "orientation",
    )


def retina(points: int, rng: Generator) -> Dataset:
    room, views = RETINA - 3, {}
    for name, drawing in SHAPES.items():
        shape = np.array([[mark == "#" for mark in line] for line in drawing.split()], dtype=np.float64)
        views[name] = [
            np.pad(shape, ((top, room - top), (left, room - left)))
            for top, left in product(range(0, room + 1, 2), repeat=2)
        ]
    names = list(views)
    return _film(
        views,
        [
            (names[turn % 3], [*rng.permutation(9).tolist(), *rng.permutation(9).tolist()])
            for turn in range(points)
        ],
        "shape",
    )


TASKS = [
    Task(
        "sweeps",
        "Sweeping lines",
        "motion",
        "Answer to one orientation of line, wherever it is. Each quarter of the input detects one.",
        sweeps,
        {"points": 500, "seed": 0},
    ),
    Task(
        "retina",
        "Shapes",
        "retina",
        "Answer to one shape, at whichever of nine places it falls on the retina.",
        retina,
        {"points": 150, "seed": 0},
    ),
]
