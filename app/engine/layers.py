"""The forward pass that all layered networks share. See `layout.py` for the arrays."""

import math
from typing import Any

import numpy as np

from app import limits
from app.engine.activations import SOFTMAX, THRESHOLD, activate
from app.engine.arrays import Floats, inlined, kernel
from app.engine.layout import Layout, Plan

# On paper 0.7 + 0.1 reaches 0.8. In binary it falls short by this fraction of its terms, or less.
ROUNDING = 1e-12
RUNAWAY_SQUARED = limits.RUNAWAY_WEIGHT**2


@inlined
def present(plan: Plan, inputs: Floats, pattern: int, activity: Floats) -> None:
    """Set the input units, and their copy if the outputs have direct links."""
    count = np.uint64(inputs.shape[1])
    for i in range(count):
        activity[i] = inputs[pattern, i]
    if len(plan) > 1:
        last_hidden, output = plan[len(plan) - 2], plan[len(plan) - 1]
        copy = last_hidden.first + last_hidden.count
        for i in range(output.first - copy - np.uint64(1)):
            activity[copy + i] = inputs[pattern, i]


@inlined
def is_tie(layer: Any, row: int, weights: Floats, activity: Floats, total: float) -> bool:
    size = 1.0
    for i in range(layer.width):
        size += abs(weights[row + i] * activity[layer.source + i])
    return abs(total) <= ROUNDING * size


@inlined
def softmax(layer: Any, net: Floats, activity: Floats) -> None:
    units = range(layer.first, layer.first + layer.count)
    largest, total = net[layer.first], 0.0
    for unit in units:
        largest = max(largest, net[unit])
    for unit in units:
        activity[unit] = math.exp(net[unit] - largest)  # shifted so that it cannot overflow
        total += activity[unit]
    for unit in units:
        activity[unit] /= total


@inlined
def forward(plan: Plan, weights: Floats, net: Floats, activity: Floats) -> None:
    """Each unit adds up weight × activity over its sources, then applies its activation."""
    for number in range(len(plan)):
        layer = plan[number]
        for j in range(layer.count):
            row = layer.offset + j * layer.width
            total = 0.0
            for i in range(layer.width):
                total += weights[row + i] * activity[layer.source + i]
            if layer.activation == THRESHOLD and is_tie(layer, row, weights, activity, total):
                total = 0.0
            net[layer.first + j] = total
            activity[layer.first + j] = activate(layer.activation, total)
        if layer.activation == SOFTMAX:
            softmax(layer, net, activity)


@inlined
def has_run_away(weights: Floats) -> bool:
    size = 0.0
    for i in range(np.uint64(len(weights))):
        size += weights[i] * weights[i]
    return not size <= RUNAWAY_SQUARED  # written so that NaN counts too


@kernel
def _respond(
    plan: Plan, weights: Floats, inputs: Floats, activity: Floats, first: int, count: int
) -> tuple[Floats, Floats]:
    net = np.zeros_like(activity)
    nets, activities = np.empty((len(inputs), count)), np.empty((len(inputs), count))
    for pattern in range(len(inputs)):
        present(plan, inputs, pattern, activity)
        forward(plan, weights, net, activity)
        for i in range(np.uint64(count)):
            nets[pattern, i] = net[np.uint64(first) + i]
            activities[pattern, i] = activity[np.uint64(first) + i]
    return nets, activities


def respond(layout: Layout, weights: Floats, inputs: Floats, units: slice) -> tuple[Floats, Floats]:
    """Net input and activity of some units, a row for each pattern. Nothing is learnt."""
    inputs = np.ascontiguousarray(inputs)
    return _respond(layout.plan, weights, inputs, layout.blank(), units.start, units.stop - units.start)
