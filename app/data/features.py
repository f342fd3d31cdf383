"""Derived inputs: functions of one or two inputs that a network is given in their place."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from app import limits
from app.engine.arrays import Floats
from app.errors import InputError

Feature = Literal["x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]


class Recipe(NamedTuple):
    name: str  # filled in with the inputs' names
    needs: int
    compute: Callable[[Floats], Floats]


RECIPES: dict[Feature, Recipe] = {
    "x1": Recipe("{0}", 1, lambda x: x[:, 0]),
    "x2": Recipe("{1}", 2, lambda x: x[:, 1]),
    "x1^2": Recipe("{0}²", 1, lambda x: x[:, 0] ** 2),
    "x2^2": Recipe("{1}²", 2, lambda x: x[:, 1] ** 2),
    "x1*x2": Recipe("{0}·{1}", 2, lambda x: x[:, 0] * x[:, 1]),
    "sin(x1)": Recipe("sin {0}", 1, lambda x: np.sin(x[:, 0])),
    "sin(x2)": Recipe("sin {1}", 2, lambda x: np.sin(x[:, 1])),
}


def available(input_count: int) -> list[Feature]:
    return [feature for feature, recipe in RECIPES.items() if recipe.needs <= input_count <= 2]


def plain(input_count: int) -> list[Feature]:
    """The choice that derives nothing."""
    return available(input_count)[:input_count]


def derive(features: Sequence[Feature] | None, inputs: Floats) -> Floats:
    if features is None:
        return inputs
    return np.column_stack([RECIPES[feature].compute(inputs) for feature in features])


def check(features: Sequence[Feature] | None, inputs: Floats) -> None:
    if features is None:
        return
    possible = available(inputs.shape[1])
    if not set(features) <= set(possible):
        fix = (
            f"Choose from {', '.join(possible)}." if possible else "Derived inputs need data with one or two."
        )
        raise InputError("features", f"This data has {inputs.shape[1]} inputs. {fix}")
    if len(set(features)) < len(features):
        raise InputError("features", "An input is listed twice. List each once.")
    if np.abs(derive(features, inputs)).max() > limits.VALUE:
        raise InputError("features", f"A derived input is beyond ±{limits.VALUE:g}. Use smaller inputs.")


def names(features: Sequence[Feature] | None, input_names: list[str]) -> list[str]:
    if features is None:
        return input_names
    return [RECIPES[feature].name.format(*input_names) for feature in features]
