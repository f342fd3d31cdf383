"""Points with no teacher: correlated clouds for Hebb's rule, and shapes for a map to cover."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from app.data.dataset import Dataset
from app.data.tasks.plane import polar
from app.data.tasks.task import Task, tabulate
from app.engine.arrays import Floats

Scatter = Callable[[int, Generator], Floats]


def cloud(degrees: float, width: float, points: int, rng: Generator) -> Floats:
    angle = np.radians(degrees)
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    drawn = rng.normal(0, (0.7, 0.7 * width), (points, 2)) @ axes
    return drawn - drawn.mean(axis=0)


def square(points: int, rng: Generator) -> Floats:
    return rng.uniform(-1, 1, (points, 2))


def ring(points: int, rng: Generator) -> Floats:
    return polar(np.sqrt(rng.uniform(0.4, 1, points)), rng.uniform(0, 2 * np.pi, points))


def triangle(points: int, rng: Generator) -> Floats:
    return rng.dirichlet((1, 1, 1), points) @ np.array([(-1, -0.9), (1, -0.9), (0, 0.9)])


def cross(points: int, rng: Generator) -> Floats:
    bar = rng.uniform((-1, -0.25), (1, 0.25), (points, 2))
    return np.where(rng.random((points, 1)) < 0.5, bar, bar[:, ::-1])


def clusters(points: int, rng: Generator) -> Floats:
    centres = np.array([(-0.65, 0.55), (0.55, 0.7), (0.7, -0.5), (-0.45, -0.65)])
    return centres[np.arange(points) % 4] + rng.normal(0, 0.1, (points, 2))


def scattered(scatter: Scatter, points: int, noise: float, rng: Generator) -> Dataset:
    return tabulate(["x₁", "x₂"], (scatter(points, rng) + rng.normal(0, noise / 2, (points, 2))).round(2))


def _task(name: str, title: str, group: str, sentence: str, scatter: Scatter, points: int) -> Task:
    options = {"noise": 0.0, "points": points, "test_share": 0.0, "seed": 0}
    return Task(name, title, group, sentence, partial(scattered, scatter), options)


TASKS = [
    _task(
        "clusters", "Clusters", "clusters", "Find the four clusters, with one unit for each.", clusters, 120
    ),
    replace(
        _task(
            "dead-units",
            "Dead units",
            "clusters",
            "Find the four clusters with units that start far away. Some may never win.",
            clusters,
            120,
        ),
        settings={"competitive": {"spread": 6, "leak": 0}},
    ),
    _task(
        "cloud",
        "Rising",
        "clouds",
        "Find the direction of two inputs that rise and fall together.",
        partial(cloud, 35, 0.3),
        200,
    ),
    _task(
        "falling-cloud",
        "Falling",
        "clouds",
        "Find the direction of two inputs that move against each other.",
        partial(cloud, -55, 0.3),
        200,
    ),
    _task(
        "round-cloud",
        "Faint",
        "clouds",
        "Find the direction of two inputs that are only weakly related.",
        partial(cloud, 45, 0.75),
        200,
    ),
    _task("square", "Square", "shapes", "Spread the map evenly over a square.", square, 600),
    _task("ring", "Ring", "shapes", "Cover a ring, although the map has no hole.", ring, 600),
    _task(
        "triangle",
        "Triangle",
        "shapes",
        "Fit a four-cornered map into a three-cornered shape.",
        triangle,
        600,
    ),
    _task("cross", "Cross", "shapes", "Stretch the map into the four arms of a cross.", cross, 600),
]
