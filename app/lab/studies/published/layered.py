"""Published results of backpropagation."""

from typing import Any

import numpy as np

from app.lab.experiments.conduct import outcomes_of
from app.lab.experiments.summary import grouped
from app.lab.studies import past_tense, sonar
from app.lab.studies.published.finding import Finding, count, over_seeds
from app.lab.studies.published.worked import SIGMOIDS
from app.runs.library import Library

ORIGINAL = SIGMOIDS | {"momentum": 0.9, "spread": 0.3, "scale_spread": False}


def mines_and_rocks(library: Library, seeds: int) -> list[Finding]:
    names = {sonar.FOLDS: "13 folds", sonar.HALVES: "halves (theirs fixed, ours random)"}
    return [
        Finding(
            f"Test accuracy, {names[test]}, {units} hidden",
            sonar.PUBLISHED[test][units],
            group.finals("test_accuracy"),
            ".1%",
        )
        for group in grouped(outcomes_of(sonar.Sonar(repeats=seeds), library))
        for test, units in [(str(group.levels["test"]), int(group.levels["model.hidden"]))]
    ]


def symmetry(library: Library, seeds: int) -> list[Finding]:
    """Their rate of 0.1 on a sum of 64 gradients is 6.4 on their mean."""
    model = ORIGINAL | {"hidden": [2], "batch": 64, "rate": 6.4}
    ends = over_seeds(library, seeds, 5_000, model, {"name": "symmetry"})
    solved = [now.state.layout.links(now.state.weights, 0) for now in ends if now.train.score.accuracy == 1]
    sizes = [np.sort(np.abs(weights[:, :3] - weights[:, :2:-1]).mean(axis=0)) for weights in solved]
    lopsided = [float(np.abs(weights + weights[:, ::-1]).sum() / np.abs(weights).sum()) for weights in solved]
    return [
        count("Solved in 5,000 epochs", "solved", [now.train.score.accuracy == 1 for now in ends]),
        Finding("Sum of mirrored weights, as a share of their size", "near 0", lopsided, ".1%"),
        Finding("Middle weight ÷ smallest", 2, [size[1] / size[0] for size in sizes], ".2f"),
        Finding("Largest weight ÷ smallest", 4, [size[2] / size[0] for size in sizes], ".2f"),
    ]


def small_problems(library: Library, seeds: int) -> list[Finding]:
    problems: dict[str, tuple[str, dict[str, Any]]] = {
        "8-3-8 encoder": ("encoder-8", {"hidden": [3]}),
        "Parity of 4 bits with 4 hidden units": ("parity", {"hidden": [4]}),
        "XOR with one hidden unit and direct links": ("xor", {"hidden": [1], "direct_links": True}),
    }
    return [
        count(
            f"{name}: solved in 10,000 epochs",
            "solved",
            [
                now.train.score.accuracy == 1
                for now in over_seeds(
                    library, seeds, 10_000, ORIGINAL | {"rate": 0.5, "batch": 1, **shape}, {"name": task}
                )
            ],
        )
        for name, (task, shape) in problems.items()
    ]


def u_shape(library: Library, seeds: int) -> list[Finding]:
    study = past_tense.PastTense(repeats=seeds)
    sudden, gradual = (study.dip(group) for group in grouped(outcomes_of(study, library)))
    return [
        Finding("First irregular verbs right, before the rest arrive", "right", sudden.before, ".0%"),
        Finding("The same, at their worst", "wrong", sudden.worst, ".0%"),
        Finding("The same, at the end", "recovered", sudden.last, ".0%"),
        Finding("At their worst with a gradual vocabulary", "not in the paper", gradual.worst, ".0%"),
    ]
