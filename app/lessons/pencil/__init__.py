"""Pencil exercises. A seed decides the numbers, and the engine works out the answer."""

from collections.abc import Callable

from app.lessons.pencil import supervised, unsupervised
from app.lessons.pencil.sheet import Dice, Sheet

__all__ = ["EXERCISES", "Sheet", "known_exercise", "make_sheet"]

EXERCISES: dict[str, Callable[[Dice], Sheet]] = {
    maker.__name__: maker
    for maker in (
        supervised.weighted_sum,
        supervised.perceptron_weight,
        supervised.perceptron_threshold,
        supervised.backprop_weight,
        supervised.hidden_delta,
        supervised.context,
        unsupervised.hebb_weight,
        unsupervised.oja_weight,
        unsupervised.hopfield_weight,
        unsupervised.competitive_weight,
        unsupervised.kohonen_weight,
        unsupervised.trace,
    )
}


def known_exercise(name: str) -> str:
    if name not in EXERCISES:
        raise ValueError(f"There is no such exercise. Choose from: {', '.join(EXERCISES)}")
    return name


def make_sheet(exercise: str, seed: int) -> Sheet:
    return EXERCISES[exercise](Dice(seed))
