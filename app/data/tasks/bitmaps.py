"""Small pictures, in which ink is 1 and paper is −1."""

from functools import partial

import numpy as np

from app.data.columns import Column
from app.data.dataset import Dataset
from app.data.tasks.task import Task, tabulate
from app.engine.arrays import Floats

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


TASKS = [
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
