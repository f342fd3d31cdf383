"""Named things with a few features each, for a map to arrange by likeness."""

import numpy as np
from numpy.random import Generator

from app.data.dataset import Dataset
from app.data.tasks.task import Task, tabulate

ANIMALS = {
    "mouse": "fur four-legs",
    "rabbit": "fur four-legs runs",
    "cat": "fur four-legs hunts",
    "wolf": "fur four-legs hunts runs herds",
    "tiger": "fur four-legs hunts runs big stripes",
    "horse": "fur four-legs hooves runs big herds",
    "zebra": "fur four-legs hooves runs big herds stripes",
    "cow": "fur four-legs hooves big herds",
    "bat": "fur flies hunts",
    "hen": "feathers eggs",
    "dove": "feathers eggs flies herds",
    "duck": "feathers eggs flies swims",
    "eagle": "feathers eggs flies hunts",
    "penguin": "feathers eggs swims hunts herds",
    "herring": "fins eggs swims herds",
    "pike": "fins eggs swims hunts",
    "whale": "fins swims big herds hunts",
}


def animals() -> Dataset:
    features = list(dict.fromkeys(" ".join(ANIMALS.values()).split()))
    rows = [[feature in has.split() for feature in features] for has in ANIMALS.values()]
    return tabulate([feature.replace("-", " ") for feature in features], rows, labels=list(ANIMALS))


def colours(points: int, rng: Generator) -> Dataset:
    return tabulate(["red", "green", "blue"], np.round(rng.random((points, 3)), 2), colours=True)


TASKS = [
    Task(
        "colours",
        "Colours",
        "things",
        "Lay out three-dimensional colours on a flat sheet.",
        colours,
        {"points": 600, "test_share": 0.0, "seed": 0},
        {"kohonen": {"rows": 16, "cols": 16, "grid": "hex"}},
    ),
    Task(
        "animals",
        "Animals",
        "things",
        "Arrange animals so that those with similar features are neighbours.",
        animals,
        settings={"kohonen": {"rows": 7, "cols": 6, "steps": 2000}},
    ),
]
