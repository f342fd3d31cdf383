"""Backprop's updates against finite differences of a loss that is written out here."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

from tests.helpers import at, backprop, layers, make

FUNCTIONS = {
    "linear": lambda net: net,
    "relu": lambda net: np.maximum(net, 0),
    "sigmoid": expit,
    "tanh": np.tanh,
    "gaussian": lambda net: np.exp(-(net**2)),
    "softmax": lambda net: softmax(net, axis=1),
}
HIDDEN = [name for name in FUNCTIONS if name != "softmax"]
ENDINGS = [
    *((name, "squared") for name in FUNCTIONS),
    ("sigmoid", "cross_entropy"),
    ("softmax", "cross_entropy"),
]

INPUTS = np.random.default_rng(0).normal(size=(5, 3))
TARGETS = np.random.default_rng(1).dirichlet([1, 1, 1], 5)


def mean_loss(model, matrices):
    hidden = model["activation"]
    names = [
        *(hidden if isinstance(hidden, list) else [hidden] * len(model["hidden"])),
        model["output_activation"],
    ]
    y = INPUTS
    for name, matrix in zip(names, matrices, strict=True):
        if model.get("direct_links") and matrix is matrices[-1]:
            y = np.hstack([y, INPUTS])
        y = FUNCTIONS[name](y @ matrix[:, :-1].T + matrix[:, -1])
    if model["loss"] == "squared":
        return 0.5 * ((TARGETS - y) ** 2).sum(axis=1).mean()
    unwanted = 0 if names[-1] == "softmax" else (1 - TARGETS) * np.log(1 - y)
    return -(TARGETS * np.log(y) + unwanted).sum(axis=1).mean()


def objective(model, matrices):
    links = np.concatenate([matrix[:, :-1].ravel() for matrix in matrices])
    penalty = model.get("l1", 0) * np.abs(links).sum() + model.get("l2", 0) * (links**2).sum() / 2
    return mean_loss(model, matrices) + penalty


def finite_differences(model, matrices, nudge=1e-6):
    gradients = [np.zeros_like(matrix) for matrix in matrices]
    for matrix, gradient in zip(matrices, gradients, strict=True):
        for place, value in np.ndenumerate(matrix.copy()):
            for sign in (1, -1):
                matrix[place] = value + sign * nudge
                gradient[place] += sign * objective(model, matrices) / (2 * nudge)
            matrix[place] = value
    return gradients


def check_one_batch(**settings):
    usual = {"hidden": [4, 3], "activation": "tanh", "output_activation": "sigmoid", "loss": "squared"}
    model = backprop(**usual | settings, rate=0.5, batch=len(INPUTS))
    run = make(model, {"inputs": INPUTS, "targets": TARGETS})
    before, after = layers(run, 0), layers(run, len(INPUTS))
    assert at(run, 0).train.score.error == pytest.approx(mean_loss(model, before), rel=1e-10)
    for old, new, gradient in zip(before, after, finite_differences(model, before), strict=True):
        assert gradient.any()
        assert_allclose(new - old, -0.5 * gradient, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize(("output", "loss"), ENDINGS)
@pytest.mark.parametrize("activation", HIDDEN)
def test_every_activation_and_loss(activation, output, loss):
    check_one_batch(activation=activation, output_activation=output, loss=loss)


@pytest.mark.parametrize(
    "settings",
    [
        {"hidden": []},
        {"hidden": [1], "direct_links": True},
        {"hidden": [4, 2], "direct_links": True, "output_activation": "softmax"},
        {"hidden": [4, 5, 3], "activation": ["gaussian", "relu", "sigmoid"]},
        {"hidden": [3] * 8},
        {"l1": 0.03},
        {"l2": 0.2},
        {"l1": 0.03, "l2": 0.2, "direct_links": True},
    ],
    ids=str,
)
def test_shapes_and_penalties(settings):
    check_one_batch(**settings)
