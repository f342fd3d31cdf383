"""Tasks about representation: what hidden units must invent, and what a choice of code gives for free."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from app.data.columns import BINARY, Column, numbered
from app.data.dataset import Dataset
from app.data.tasks.task import Task, tabulate

TRAITS = ["big", "fangs", "claws", "venom", "fur", "feathers", "swims", "tame"]
# Each animal's traits, and whether it is dangerous. The last six are held back for testing.
ANIMALS = {
    "lion": ("big fangs claws fur", True),
    "rabbit": ("fur tame", False),
    "bear": ("big fangs claws fur swims", True),
    "cow": ("big fur tame", False),
    "cobra": ("fangs venom", True),
    "hen": ("claws feathers tame", False),
    "shark": ("big fangs swims", True),
    "goldfish": ("swims tame", False),
    "scorpion": ("claws venom", True),
    "cat": ("fangs claws fur tame", False),
    "wolf": ("fangs claws fur", True),
    "sparrow": ("claws feathers", False),
    "jellyfish": ("venom swims", True),
    "deer": ("big fur", False),
    "crocodile": ("big fangs claws swims", True),
    "horse": ("big fur swims tame", False),
    "sea snake": ("fangs venom swims", True),
    "duck": ("feathers swims", False),
    "tarantula": ("fangs venom fur", True),
    "hamster": ("claws fur tame", False),
}
NEW_ANIMALS = 6

# Each thing's parent, and the facts that it adds to those it inherits.
HIERARCHY = {
    "living": ("", "can grow"),
    "plant": ("living", "has roots"),
    "animal": ("living", "can move, has skin"),
    "tree": ("plant", "has bark"),
    "flower": ("plant", "has petals"),
    "bird": ("animal", "can fly, has wings"),
    "fish": ("animal", "can swim, has gills"),
    "oak": ("tree", "has leaves, has acorns"),
    "fir": ("tree", "has needles"),
    "rose": ("flower", "has leaves, has thorns"),
    "tulip": ("flower", "has leaves, has bulb"),
    "robin": ("bird", "can sing"),
    "owl": ("bird", "can hunt"),
    "pike": ("fish", "can hunt"),
    "carp": ("fish", "has barbels"),
}


def _yes_or_no(names: list[str]) -> list[Column]:
    return [Column(name=name, categories=BINARY) for name in names]


def encoder(size: int) -> Dataset:
    labels = list("ABCDEFGH"[:size])
    return tabulate(
        labels, np.eye(size), _yes_or_no([f"{label}′" for label in labels]), np.eye(size), labels=labels
    )


def _of_bits(count: int, name: str, holds: Callable[[tuple[int, ...]], bool]) -> Dataset:
    rows = list(product((0, 1), repeat=count))
    labels = ["".join(map(str, row)) for row in rows]
    return tabulate(numbered("x", count), rows, _yes_or_no([name]), [list(map(holds, rows))], labels=labels)


def danger(*, localist: bool) -> Dataset:
    names = list(ANIMALS)
    rows = (
        np.eye(len(names))
        if localist
        else [[trait in has.split() for trait in TRAITS] for has, _ in ANIMALS.values()]
    )
    target = Column(name="danger", categories=["harmless", "dangerous"])
    made = tabulate(
        names if localist else TRAITS, rows, [target], [[bad for _, bad in ANIMALS.values()]], labels=names
    )
    return replace(made, is_test=np.arange(len(names)) >= len(names) - NEW_ANIMALS)


def _facts(thing: str) -> list[str]:
    parent, own = HIERARCHY[thing]
    return [*_facts(parent), f"is {parent}", *own.split(", ")] if parent else own.split(", ")


def hierarchy() -> Dataset:
    parents = {parent for parent, _ in HIERARCHY.values()}
    things = [thing for thing in HIERARCHY if thing not in parents]
    facts = sorted({fact for thing in things for fact in _facts(thing)})
    truths = [[fact in _facts(thing) for thing in things] for fact in facts]
    kinds = {thing: HIERARCHY[thing][0] for thing in things}
    return tabulate(things, np.eye(len(things)), _yes_or_no(facts), truths, labels=things, kinds=kinds)


def _narrow(hidden: int) -> dict[str, dict[str, object]]:
    return {"backprop": {"hidden": [hidden], "activation": "sigmoid", "rate": 0.3}}


TASKS = [
    Task(
        "encoder-4",
        "4-2-4",
        "codes",
        "Pass on which of four inputs is active, through only two hidden units.",
        partial(encoder, 4),
        settings=_narrow(2),
    ),
    Task(
        "encoder-8",
        "8-3-8",
        "codes",
        "Pass on which of eight inputs is active, through only three hidden units.",
        partial(encoder, 8),
        settings=_narrow(3),
    ),
    Task(
        "parity",
        "Parity",
        "codes",
        "Fire when an odd number of the four inputs are on.",
        partial(_of_bits, 4, "odd", lambda bits: sum(bits) % 2 == 1),
        settings={"backprop": {"hidden": [12], "rate": 0.05, "spread": 2}},
    ),
    Task(
        "symmetry",
        "Symmetry",
        "codes",
        "Fire when the six inputs read the same from either end.",
        partial(_of_bits, 6, "symmetric", lambda bits: bits == bits[::-1]),
        settings={"backprop": {"hidden": [6], "rate": 0.1, "batch": 1}},
    ),
    Task(
        "danger-localist",
        "Danger by name",
        "codes",
        "Tell whether an animal is dangerous, with one input for each animal.",
        partial(danger, localist=True),
        settings={"backprop": {"hidden": [4]}},
    ),
    Task(
        "danger-distributed",
        "Danger by traits",
        "codes",
        "Tell whether an animal is dangerous, with one input for each trait.",
        partial(danger, localist=False),
        settings={"backprop": {"hidden": [4]}},
    ),
    Task(
        "hierarchy",
        "Living things",
        "codes",
        "Say what each of eight living things is, has and can do.",
        hierarchy,
        settings={"backprop": {"hidden": [8], "rate": 0.05, "spread": 0.1}},
    ),
]
