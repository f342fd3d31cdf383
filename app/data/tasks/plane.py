"""Points in a plane, to be sorted into classes or given a height."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from app.data.columns import Column
from app.data.dataset import Dataset
from app.data.tasks.task import Task, tabulate
from app.engine.arrays import Floats, Ints

REACH = 5.0  # wide enough for a sine of the inputs to wave
Placer = Callable[[Ints, Generator], Floats]


def polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(kinds: Ints, rng: Generator) -> Floats:
    centres = polar(3.2, np.pi / 4 + 2 * np.pi * (kinds + 1) / (kinds.max() + 1))
    return centres + rng.normal(0, 0.65, centres.shape)


def circle(kinds: Ints, rng: Generator) -> Floats:
    radius = np.where(kinds, 2.3 * np.sqrt(rng.random(len(kinds))), rng.uniform(3.5, REACH, len(kinds)))
    return polar(radius, rng.uniform(0, 2 * np.pi, len(kinds)))


def quadrants(kinds: Ints, rng: Generator) -> Floats:
    side = rng.choice([-1, 1], len(kinds))
    return rng.uniform(0.4, REACH, (len(kinds), 2)) * np.column_stack([side, side * (2 * kinds - 1)])


def moons(kinds: Ints, rng: Generator) -> Floats:
    arc = polar(rng.uniform(2.8, 3.5, len(kinds)), rng.uniform(0, np.pi, len(kinds))) - (1.6, 0.7)
    return arc * (2 * kinds - 1)[:, None]


def spiral(kinds: Ints, rng: Generator) -> Floats:
    along = np.sqrt(np.linspace(0.004, 1, len(kinds)))
    return polar(REACH * along, 3.5 * np.pi * along + np.pi * kinds)


def classes(place: Placer, names: list[str], points: int, noise: float, rng: Generator) -> Dataset:
    kinds = np.arange(points) % len(names)
    inputs = place(kinds, rng) + rng.normal(0, 2 * noise, (points, 2))
    return tabulate(["x₁", "x₂"], inputs.round(2), [Column(name="class", categories=names)], [kinds])


def surface(height: Callable[[Floats, Floats], Floats], points: int, noise: float, rng: Generator) -> Dataset:
    inputs = rng.uniform(-REACH, REACH, (points, 2)).round(2)
    heights = height(inputs[:, 0], inputs[:, 1]) + rng.normal(0, noise, points)
    return tabulate(["x₁", "x₂"], inputs, [Column(name="height")], [heights.round(3)])


def curve(height: Callable[[Floats], Floats], points: int, noise: float, rng: Generator) -> Dataset:
    inputs = rng.uniform(-3, 3, (points, 1)).round(2)
    heights = height(inputs[:, 0]) + rng.normal(0, noise, points)
    return tabulate(["x"], inputs, [Column(name="y")], [heights.round(3)])


def hills(x: Floats, y: Floats) -> Floats:
    return np.exp(-((x - 2) ** 2 + (y - 2) ** 2) / 6) - np.exp(-((x + 2) ** 2 + (y + 2) ** 2) / 6)


def leaves() -> Dataset:
    """Invented measurements, few and round enough for a pencil."""
    willow = [(0.6, 0.1), (0.7, 0.3), (0.9, 0.2), (1.0, 0.4), (0.5, 0.2), (0.8, 0.1)]
    birch = [(0.3, 0.4), (0.4, 0.6), (0.6, 0.7), (0.2, 0.3), (0.7, 0.9), (0.5, 0.6)]
    rows = [leaf for pair in zip(willow, birch, strict=True) for leaf in pair]
    return tabulate(
        ["length", "width"], rows, [Column(name="tree", categories=["willow", "birch"])], [[0, 1] * 6]
    )


SAMPLE = {"noise": 0.0, "points": 400, "test_share": 0.25, "seed": 0}
FEW = {"noise": 0.1, "points": 60, "test_share": 0.25, "seed": 0}
FITTING = {"backprop": {"hidden": [8], "rate": 0.06, "batch": 5}}

TASKS = [
    Task(
        "circle",
        "Circle",
        "plane",
        "Tell the points inside the ring from those around it.",
        partial(classes, circle, ["outside", "inside"]),
        SAMPLE,
        {"backprop": {"hidden": [5, 3], "rate": 0.1}},
    ),
    Task(
        "quadrants",
        "Quadrants",
        "plane",
        "Tell whether the two inputs have the same sign: XOR with many points.",
        partial(classes, quadrants, ["differ", "same"]),
        SAMPLE,
        {"backprop": {"hidden": [8, 4], "rate": 0.1}},
    ),
    Task(
        "moons",
        "Moons",
        "plane",
        "Tell apart two crescents that hook into each other.",
        partial(classes, moons, ["lower", "upper"]),
        SAMPLE,
        {"backprop": {"hidden": [6]}},
    ),
    Task(
        "spiral",
        "Spiral",
        "plane",
        "Tell apart two arms that wind round each other.",
        partial(classes, spiral, ["arm A", "arm B"]),
        SAMPLE,
        {"backprop": {"hidden": [8, 8, 8], "optimiser": "adam", "rate": 0.005}},
    ),
    Task(
        "blobs",
        "Blobs",
        "plane",
        "Tell apart two clusters that a straight line can divide.",
        partial(classes, blobs, ["lower", "upper"]),
        SAMPLE,
        {"backprop": {"hidden": [2], "rate": 0.03}},
    ),
    Task(
        "three-blobs",
        "Three blobs",
        "plane",
        "Sort points into three clusters, with an output for each.",
        partial(classes, blobs, ["A", "B", "C"]),
        SAMPLE,
        {"backprop": {"hidden": [4], "rate": 0.03}},
    ),
    Task(
        "leaves", "Leaves", "plane", "Tell willow leaves from birch leaves by their length and width.", leaves
    ),
    Task(
        "wave",
        "Wave",
        "curves",
        "Fit a smooth curve through noisy samples of a sine wave.",
        partial(curve, lambda x: np.sin(1.5 * x)),
        FEW,
        FITTING,
    ),
    Task(
        "parabola",
        "Parabola",
        "curves",
        "Fit a smooth curve through noisy samples of a parabola.",
        partial(curve, lambda x: x**2 / 4.5 - 1),
        FEW,
        FITTING,
    ),
    Task(
        "slope",
        "Slope",
        "curves",
        "Predict the height of a tilted plane at each point.",
        partial(surface, lambda x, y: (x + y) / 10),
        SAMPLE,
    ),
    Task(
        "hills",
        "Hills",
        "curves",
        "Predict the height of a landscape with a hill and a hollow.",
        partial(surface, hills),
        SAMPLE,
        {"backprop": {"hidden": [8, 4], "rate": 0.1}},
    ),
]
