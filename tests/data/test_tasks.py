import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris

from app.data.columns import decode_rows
from app.data.tasks import TASKS, TaskData
from tests.helpers import CORNERS, at, backprop, make


def dataset(name, **options):
    return TaskData(name=name, **options).dataset()


@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_described_and_the_same_every_time(name):
    made = dataset(name)
    assert made.about.title
    assert made.about.sentence.endswith(".")
    assert sum(column.width for column in made.about.input_columns) == made.inputs.shape[1]
    assert np.isfinite(made.inputs).all()
    assert made.digest == dataset(name).digest


def test_all_sixteen_functions_of_two_inputs_are_there():
    tables = [dataset(name) for name, task in TASKS.items() if task.group == "logic"]
    assert len({table.targets.tobytes() for table in tables if table.inputs.tolist() == CORNERS}) == 16


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("and", lambda a, b: a and b),
        ("or", lambda a, b: a or b),
        ("xor", lambda a, b: a != b),
        ("nand", lambda a, b: not (a and b)),
        ("only-x1", lambda a, b: a > b),
        ("x1-implies-x2", lambda a, b: a <= b),
    ],
)
def test_a_gate_is_what_its_name_says(name, rule):
    assert dataset(name).targets[:, 0].tolist() == [rule(*corner) for corner in CORNERS]


def test_iris_is_fishers_table_scaled_from_its_training_rows():
    iris = dataset("iris")
    assert_allclose(decode_rows(iris.about.input_columns, iris.inputs), load_iris().data)
    assert_array_equal(iris.classes[:, 0], load_iris().target)
    assert_allclose(iris.inputs[~iris.is_test].mean(axis=0), 0, atol=1e-12)
    assert_allclose(iris.inputs[~iris.is_test].std(axis=0), 1)


def test_sonar_has_its_208_echoes_unscaled():
    sonar = dataset("sonar")
    assert sonar.inputs.shape == (208, 60)
    assert sorted(np.bincount(sonar.classes[:, 0])) == [97, 111]
    assert (sonar.inputs.min(), sonar.inputs.max()) == (0, 1)


def test_options_set_the_size_split_sample_and_noise():
    blobs = dataset("blobs", points=200, test_share=0.3)
    assert len(blobs) == 200
    assert np.bincount(blobs.classes[blobs.is_test, 0]).tolist() == [30, 30]
    assert dataset("blobs", seed=1).digest != dataset("blobs").digest
    spreads = [dataset("blobs", noise=noise).inputs[::2].std() for noise in (0, 0.5)]
    assert spreads[1] > 1.5 * spreads[0]


def test_derived_inputs_take_the_place_of_the_plain_ones():
    features = ["x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]
    run = make("backprop", {"inputs": [[2, -3]], "targets": [[1]]}, features=features)
    assert_allclose(run.material.patterns.inputs, [[-3, 4, 9, -6, np.sin(2), np.sin(-3)]])


@pytest.mark.parametrize("model", ["perceptron", backprop(hidden=[])], ids=str)
@pytest.mark.parametrize(
    ("task", "features"),
    [("xor", ["x1", "x2", "x1*x2"]), ("circle", ["x1^2", "x2^2"]), ("quadrants", ["x1*x2"])],
)
def test_derived_inputs_let_one_layer_learn_what_it_could_not(model, task, features):
    assert at(make(model, task, features=features), 60_000).train.score.accuracy == 1
    assert at(make(model, task), 60_000).train.score.accuracy < 0.8
