from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Perceptron

from tests.helpers import CORNERS, at, edit, layers, make

TRUTH_TABLES = list(product((0, 1), repeat=4))
INSEPARABLE = [(0, 1, 1, 0), (1, 0, 0, 1)]


def truth_table(outputs):
    return {"inputs": CORNERS, "targets": [[output] for output in outputs]}


@pytest.mark.parametrize(
    ("weights", "threshold", "fires"),
    [
        ([1, 1], 2, 1),
        ([0.7, 0.1], 0.8, 1),
        ([0.1, 0.2], 0.3, 1),
        ([-0.1, -0.2], -0.3, 1),
        ([70_000.7, 10_000.1], 80_000.8, 1),
        ([0, 0], 0, 1),
        ([0.7, 0.1], 0.800000001, 0),
    ],
)
def test_a_unit_fires_when_its_input_reaches_the_threshold_on_paper(weights, threshold, fires):
    start = {"weights": [[weights]], "biases": [[-threshold]]}
    run = make("perceptron", {"inputs": [[1, 1]], "targets": [[fires]]}, start=start)
    assert at(run, 0).train.score.accuracy == 1
    assert not at(run, 1).state.trace["change"].any()


def test_each_output_learns_from_its_own_mistake():
    data = {"inputs": [[1, 0.5]], "targets": [[1, 0, 1]]}
    start = {"weights": [[[0, 0], [1, 1], [1, 1]]], "biases": [[-1, 0, 0]]}
    run = make({"kind": "perceptron", "rate": 0.2}, data, start=start)
    assert_allclose(layers(run, 1)[0], [[0.2, 0.1, -0.8], [0.8, 0.9, -0.2], [1, 1, 0]])


def test_updates_match_scikit_learn_for_several_outputs():
    rng = np.random.default_rng(0)
    inputs, targets = rng.normal(size=(30, 4)), rng.integers(0, 2, (30, 3))
    weights, biases = rng.normal(size=(3, 4)), rng.normal(size=3)
    run = make(
        {"kind": "perceptron", "rate": 0.3},
        {"inputs": inputs, "targets": targets},
        order="fixed",
        start={"weights": [weights], "biases": [biases]},
    )
    for unit, ours in enumerate(layers(run, 5 * 30)[0]):
        theirs = Perceptron(eta0=0.3, shuffle=False, max_iter=5, tol=None)
        theirs.fit(inputs, targets[:, unit], coef_init=weights[[unit]], intercept_init=biases[[unit]])
        assert_allclose(ours, [*theirs.coef_[0], *theirs.intercept_], atol=1e-12)


@pytest.mark.parametrize("outputs", [table for table in TRUTH_TABLES if table not in INSEPARABLE], ids=str)
def test_the_fourteen_separable_functions_converge(outputs):
    for seed in range(10):
        now = at(make("perceptron", truth_table(outputs), seed=seed), 400)
        assert now.verdict.status == "converged"
        assert tuple(now.train.evaluation.outputs[:, 0]) == outputs


@pytest.mark.parametrize("order", ["fixed", "shuffled"])
@pytest.mark.parametrize("outputs", INSEPARABLE, ids=str)
def test_xor_and_xnor_are_reported_as_cycling_and_not_separable(outputs, order):
    for seed in range(10):
        verdict = at(make("perceptron", truth_table(outputs), seed=seed, order=order), 1000).verdict
        assert verdict.status == "cycling"
        assert "not separable" in verdict.headline


@pytest.mark.parametrize("task", ["and", "or", "nand", "leaves"])
def test_a_task_that_will_converge_is_never_reported_as_cycling(task):
    for seed in range(5):
        run = make("perceptron", task, seed=seed)
        verdicts = [at(run, step).verdict for step in range(150)]
        assert {verdict.status for verdict in verdicts if verdict} <= {"converged"}


def test_104_of_the_256_functions_of_three_inputs_are_separable():
    inputs = list(product((0, 1), repeat=3))
    targets = np.array(list(product((0, 1), repeat=8))).T
    runs = [make("perceptron", {"inputs": inputs, "targets": targets[:, [each]]}) for each in range(256)]
    assert sum(not run.material.problem.inseparable_outputs for run in runs) == 104


def test_mending_the_table_ends_the_cycling():
    run = make("perceptron", "xor")
    mended = edit(run, 400, "set_pattern", row=3, targets=[1])
    assert at(run, 400).verdict.status == "cycling"
    assert at(mended, 800).verdict.status == "converged"
