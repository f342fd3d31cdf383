"""Activation functions, each beside its slope."""

import math
from typing import Literal, get_args

from app.engine.arrays import inlined

Activation = Literal["linear", "relu", "threshold", "sigmoid", "tanh", "gaussian"]
OutputActivation = Literal[Activation, "softmax"]

# Kernels name an activation by its position.
CODES = {name: code for code, name in enumerate(get_args(OutputActivation))}
LINEAR, RELU, THRESHOLD, SIGMOID, TANH, GAUSSIAN, SOFTMAX = CODES.values()


@inlined
def activate(code: int, net: float) -> float:
    """A unit's activity. Softmax needs the whole layer, so `layers.forward` finishes it."""
    if code == TANH:
        return 1.0 - 2.0 / (math.exp(2.0 * net) + 1.0)  # math.tanh takes three times as long
    if code == SIGMOID:
        return 1.0 / (1.0 + math.exp(-net))
    if code == RELU:
        return max(net, 0.0)
    if code == THRESHOLD:
        return 1.0 if net >= 0.0 else 0.0
    if code == GAUSSIAN:
        return math.exp(-net * net)
    return net


@inlined
def slope(code: int, net: float, activity: float) -> float:
    """How fast the activity changes with the net input."""
    if code == TANH:
        return 1.0 - activity * activity
    if code == SIGMOID:
        return activity * (1.0 - activity)
    if code == RELU:
        return 1.0 if net > 0.0 else 0.0
    if code == THRESHOLD:
        return 0.0
    if code == GAUSSIAN:
        return -2.0 * net * activity
    return 1.0
