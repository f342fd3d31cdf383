"""With nothing but a kind and a task named, the network learns, whatever the seed."""

import numpy as np
import pytest

from app.data.tasks import TASKS
from tests.helpers import at, layers, make

SEEDS = range(5)


def group(*names):
    return [name for name, task in TASKS.items() if task.group in names]


def trained(kind, task, epochs):
    runs = [make(kind, task, seed=seed) for seed in SEEDS]
    return [at(run, epochs * len(run.material.pool)) for run in runs]


@pytest.mark.parametrize("task", ["not", "leaves", "blobs", "three-blobs", "letters"])
def test_the_perceptron_converges_where_a_boundary_exists(task):
    assert [now.train.score.accuracy for now in trained("perceptron", task, 200)] == [1] * len(SEEDS)


@pytest.mark.parametrize("task", ["circle", "quadrants", "moons", "spiral"])
def test_the_perceptron_says_where_none_exists(task):
    assert all("not separable" in now.verdict.headline.lower() for now in trained("perceptron", task, 5))


@pytest.mark.parametrize("task", [*group("logic"), "leaves", "letters", "pairs", "similar-pairs"])
def test_backprop_learns_every_small_table(task):
    assert [now.verdict and now.verdict.status for now in trained("backprop", task, 2000)] == [
        "converged"
    ] * 5


@pytest.mark.parametrize(
    ("task", "epochs", "accuracy"),
    [
        *((task, 300, 0.95) for task in ("blobs", "three-blobs", "circle", "quadrants", "moons", "penguins")),
        ("spiral", 1000, 0.9),
        ("iris", 300, 0.9),
        ("sonar", 300, 0.75),
    ],
)
def test_backprop_classifies_patterns_that_it_has_not_seen(task, epochs, accuracy):
    assert min(now.test.score.accuracy for now in trained("backprop", task, epochs)) > accuracy


@pytest.mark.parametrize("task", ["wave", "parabola", "slope", "hills"])
def test_backprop_explains_nine_tenths_of_a_curves_variance(task):
    for now in trained("backprop", task, 1000):
        assert 2 * now.test.score.error < 0.1 * now.run.dataset.targets.var()


@pytest.mark.parametrize("task", [*group("clouds"), "sonar", "iris", "penguins"])
def test_hebbian_units_find_the_principal_axis(task):
    for now in trained("hebbian", task, 30):
        inputs = now.run.dataset.inputs[now.run.material.train_rows]
        axis = np.linalg.eigh(inputs.T @ inputs)[1][:, -1]
        assert abs(layers(now.run, now.step)[0][0] @ axis) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("task", ["pairs", "letters"])
def test_the_associator_recalls_distinct_cues(task):
    assert [now.train.score.accuracy for now in trained("hebbian", task, 50)] == [1] * len(SEEDS)


@pytest.mark.parametrize("task", [*group("shapes"), "colours", "animals", "sonar", "iris", "penguins"])
def test_a_map_covers_its_data_and_keeps_neighbours_together(task):
    for seed in SEEDS:
        run = make("kohonen", task, seed=seed)
        before, after = at(run, 0).train.score, at(run, run.model.steps).train.score
        assert after.error < 0.6 * before.error
        assert after.measures["topographic_error"] < 0.15
