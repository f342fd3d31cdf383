"""Small pictures, in which ink is 1 and paper is −1."""

from functools import partial

import numpy as np
from numpy.random import Generator

from app.data.columns import Column
from app.data.dataset import Dataset
from app.data.tasks.task import Task, tabulate
from app.engine.arrays import Floats
from app.engine.grid import Grid
from app.errors import InputError

PICTURES = {
    "T": "##### ..#.. ..#.. ..#.. ..#..",
    "L": "#.... #.... #.... #.... #####",
    "X": "#...# .#.#. ..#.. .#.#. #...#",
    "O": ".###. #...# #...# #...# .###.",
    "E": "##### #.... ####. #.... #####",
    "F": "##### #.... ####. #.... #....",
    "P": "####. #...# ####. #.... #....",
    "B": "####. #...# ####. #...# ####.",
    "tree": "..#.. .###. ##### ..#.. ..#..",
    "ladder": ".#.#. .###. .#.#. .###. .#.#.",
    "kite": "..#.. .#.#. #...# .#.#. ..#..",
    "box": "##### #...# #...# #...# #####",
}


def pixels(names: list[str]) -> Floats:
    return np.array(
        [[1.0 if mark == "#" else -1.0 for mark in PICTURES[name] if mark != " "] for name in names]
    )


def pixel_names(rows: int, cols: int, prefix: str = "") -> list[str]:
    return [f"{prefix}r{row + 1}c{col + 1}" for row in range(rows) for col in range(cols)]


def letters(names: list[str]) -> Dataset:
    target = Column(name="letter", categories=names)
    return tabulate(
        pixel_names(5, 5), pixels(names), [target], [range(len(names))], image=(5, 5), labels=names
    )


def pairs(cues: list[str]) -> Dataset:
    """Targets are 1 and −1 too, so that Hebb's rule can learn to turn a pixel off."""
    pictures = ["tree", "ladder", "kite", "box"]
    columns = [
        Column(name=name, categories=["-1", "1"], centre=0.5, scale=0.5) for name in pixel_names(5, 5, "out ")
    ]
    labels = [f"{cue} → {picture}" for cue, picture in zip(cues, pictures, strict=True)]
    about = {"image": (5, 5), "target_image": (5, 5), "labels": labels}
    return tabulate(pixel_names(5, 5), pixels(cues), columns, (pixels(pictures) > 0).T, **about)


def pictures() -> Dataset:
    names = ["T", "X", "O"]
    large = [np.kron(picture.reshape(5, 5), np.ones((2, 2))).ravel() for picture in pixels(names)]
    return tabulate(pixel_names(10, 10), large, image=(10, 10), labels=names)


def random_patterns(points: int, rng: Generator) -> Dataset:
    if points > 200:
        raise InputError("data.points", "A hundred units hold about 14 patterns. Ask for 200 at most.")
    return tabulate(pixel_names(10, 10), rng.choice([-1, 1], (points, 100)), image=(10, 10))


def one_word() -> Dataset:
    """Few enough units to work by hand."""
    features = ["fur", "barks", "purrs", "fetches", "climbs", "herds"]
    return tabulate(features, [[1, 1, 0, 1, 0, 0]], labels=["dog"])


def smudged(points: int, noise: float, rng: Generator) -> Dataset:
    names = list("TLXO")
    kinds = np.arange(points) % len(names)
    inputs = pixels(names)[kinds] * np.where(rng.random((points, 25)) < noise / 2, -1, 1)
    return tabulate(
        pixel_names(5, 5), inputs, [Column(name="letter", categories=names)], [kinds], image=(5, 5)
    )


def dipoles() -> Dataset:
    pairs = Grid(4, 4, hexagonal=False).edges
    return tabulate(pixel_names(4, 4), np.eye(16)[pairs].sum(axis=1), image=(4, 4))


TASKS = [
    Task(
        "pictures",
        "Pictures",
        "memories",
        "Store three pictures, and bring each back from a damaged copy.",
        pictures,
    ),
    Task(
        "random-patterns",
        "Random",
        "memories",
        "Store random patterns in 100 units, until there are too many.",
        random_patterns,
        {"points": 5, "seed": 0},
    ),
    Task("dog", "Dog", "memories", "Store one pattern in six units, and complete it from a part.", one_word),
    Task(
        "dipoles",
        "Dipoles",
        "clusters",
        "Divide a grid in two, from seeing pairs of neighbouring points.",
        dipoles,
        settings={"competitive": {"units": 2, "rate": 0.02}},
    ),
    Task(
        "smudged",
        "Smudged",
        "clusters",
        "Sort smudged copies of four letters, without being told which is which.",
        smudged,
        {"points": 80, "noise": 0.2, "test_share": 0.0, "seed": 0},
    ),
    Task(
        "letters",
        "Letters",
        "bitmaps",
        "Name each of four letters from its pixels.",
        partial(letters, list("TLXO")),
    ),
    Task(
        "pairs",
        "Pairs",
        "pairs",
        "Recall the picture that goes with each letter.",
        partial(pairs, list("TLXO")),
    ),
    Task(
        "similar-pairs",
        "Similar",
        "pairs",
        "Recall a picture for each of four letters that look alike.",
        partial(pairs, list("EFPB")),
    ),
]
