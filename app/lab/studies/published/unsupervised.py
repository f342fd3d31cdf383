"""Published results of networks with no teacher."""

import numpy as np

from app.engine.grid import Grid
from app.lab.experiments.conduct import outcomes_of
from app.lab.experiments.summary import grouped
from app.lab.studies.capacity import THEORY, Capacity, collapse
from app.lab.studies.published.finding import Finding, over_seeds
from app.runs.library import Library
from app.runs.snapshot import Snapshot

GRID = Grid(4, 4, hexagonal=False)


def foldiak(library: Library, seeds: int) -> list[Finding]:
    def invariance(delta: float) -> list[float]:
        model = {"kind": "trace", "units": 4, "rate": 0.02, "delta": delta}
        ends = over_seeds(library, seeds, 1, model, {"name": "sweeps", "points": 500})
        return [now.train.score.accuracy or 0 for now in ends]

    return [
        Finding("Lines won by their orientation's own unit", "one unit for each", invariance(0.2), ".0%"),
        Finding("The same with no trace (δ = 1)", "no invariance", invariance(1), ".0%"),
    ]


def _border(now: Snapshot) -> tuple[int, int]:
    """Points that the smaller region has, and neighbouring pairs that lie across the two regions."""
    owners = now.state.layout.matrix(now.state.weights, 0).argmax(axis=0)
    first, second = owners[GRID.edges].T
    return int(np.bincount(owners, minlength=2).min()), int((first != second).sum())


def dipoles(library: Library, seeds: int) -> list[Finding]:
    ends = over_seeds(library, seeds, 400, {"kind": "competitive", "units": 2}, {"name": "dipoles"})
    smaller, across = zip(*map(_border, ends), strict=True)
    return [
        Finding("Points in the smaller unit's region, of 16", "they divide the grid", smaller, ".1f"),
        Finding("Pairs across the border (a straight one has 4, a random one 13)", "few", across, ".1f"),
    ]


def hopfield(library: Library, seeds: int) -> list[Finding]:
    repeats = [outcomes_of(Capacity(repeats=1, seed=seed), library) for seed in range(seeds)]
    sizes = Capacity().units
    at_theory = [
        each.final["near_accuracy"]
        for found in repeats
        for group in grouped(found, units=sizes[-1], load=0.14)
        for each in group.outcomes
    ]
    return [
        *(
            Finding(
                f"Patterns per unit at which half are lost, {units} units",
                THEORY,
                [load for found in repeats if (load := collapse(grouped(found, units=units)))],
                ".3f",
            )
            for units in sizes
        ),
        Finding(f"Recalled at 0.14 patterns per unit, {sizes[-1]} units", "starts to fall", at_theory, ".0%"),
    ]
