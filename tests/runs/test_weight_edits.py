"""Setting, freezing, cutting and healing weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.helpers import FIRST_TASKS, at, backprop, edit, layers, make

LEARNERS = [
    *FIRST_TASKS,
    ("perceptron", "xor"),
    (backprop(momentum=0.9, l1=0.01, l2=0.01), "xor"),
    (backprop(optimiser="adam", batch=3), "xor"),
    ({"kind": "hebbian", "rule": "associator", "decay": 0.1}, "pairs"),
]


@pytest.fixture(scope="module")
def run():
    return make(backprop(hidden=[4]), "xor")


@pytest.mark.parametrize(
    ("kind", "fields", "place", "value"),
    [
        ("set_weight", {"source": 0, "value": -0.5}, 0, -0.5),
        ("set_weight", {"source": 1, "value": "−1/4"}, 1, -0.25),
        ("set_bias", {"value": "0,7"}, 2, 0.7),
        ("set_threshold", {"value": 0.7}, 2, -0.7),
    ],
)
def test_one_number_is_set_and_no_other(run, kind, fields, place, value):
    expected = layers(run, 6)
    expected[0][1, place] = value
    np.testing.assert_equal(layers(edit(run, 6, kind, layer=0, to=1, **fields), 6), expected)


def test_a_whole_layer_is_set_and_scored_at_once():
    wired = edit(make("perceptron", "and"), 0, "set_layer", layer=0, weights=[[1, 1]], thresholds=[2])
    assert layers(wired, 0)[0].tolist() == [[1, 1, -2]]
    assert at(wired, 0).train.score.accuracy == 1


def test_a_boundary_passes_through_its_points_and_is_on_to_their_left():
    moved = edit(make("perceptron", "and"), 0, "set_boundary", through=[[0, 1.5], [1.5, 0]])
    weights = layers(moved, 0)[0][0]
    assert_allclose(np.array([[0, 1.5, 1], [1.5, 0, 1]]) @ weights, 0, atol=0.01 * abs(weights).max())
    assert at(moved, 0).train.score.accuracy == 1


@pytest.mark.parametrize(("model", "task"), LEARNERS, ids=str)
@pytest.mark.parametrize("kind", ["freeze", "cut"])
def test_frozen_and_cut_weights_stay_while_the_others_learn(model, task, kind):
    changed = edit(make(model, task), 2, kind, layer=0, to=0, source=1)
    before, after = layers(changed, 2)[0], layers(changed, 303)[0]
    assert after[0, 1] == (0 if kind == "cut" else layers(changed.past, 2)[0][0, 1])
    assert (before != after).any()


@pytest.mark.parametrize(("harm", "cure"), [("freeze", "thaw"), ("cut", "heal")])
def test_weights_learn_again_once_they_are_released(run, harm, cure):
    released = edit(edit(run, 5, harm), 50, cure)
    assert_array_equal(at(released, 50).state.weights, at(run, 5).state.weights)
    assert (at(released, 60).state.weights != at(released, 50).state.weights).all()


@pytest.mark.parametrize(("kind", "task"), FIRST_TASKS)
def test_healing_takes_away_cuts_and_noise_together(kind, task):
    whole = harmed = make(kind, task)
    for harm, fields in [("noise", {"size": 1}), ("lesion", {"share": 0.5}), ("cut", {"layer": 0, "to": 0})]:
        harmed = edit(harmed, 30, harm, **fields)
    assert not np.allclose(at(harmed, 30).state.weights, at(whole, 30).state.weights)
    assert_allclose(at(edit(harmed, 30, "heal"), 30).state.weights, at(whole, 30).state.weights, atol=1e-12)


def test_a_cut_unit_loses_its_links_in_and_out(run):
    cut, expected = edit(run, 6, "cut_unit", level=1, unit=2), layers(run, 6)
    expected[0][2], expected[1][:, 2] = 0, 0
    np.testing.assert_equal(layers(cut, 6), expected)
    np.testing.assert_equal(layers(edit(cut, 6, "heal_unit", level=1, unit=2), 6), layers(run, 6))


@pytest.mark.parametrize("value", [0.5, 0])
def test_a_cut_weight_that_is_set_by_hand_learns_again(run, value):
    link = {"layer": 1, "to": 0, "source": 0}
    mended = edit(edit(run, 6, "cut", **link), 6, "set_weight", value=value, **link)
    assert layers(mended, 20)[1][0, 0] != value


def test_a_lesion_cuts_its_share_of_the_links_that_are_left_and_no_biases(run):
    once = edit(run, 6, "lesion", share=0.5)
    for lesioned, gone in [(once, 6), (edit(once, 6, "lesion", share=0.5), 9)]:
        assert sum((matrix[:, :-1] == 0).sum() for matrix in layers(lesioned, 6)) == gone
        assert all(matrix[:, -1].all() for matrix in layers(lesioned, 6))


def test_a_lesion_of_units_takes_hidden_ones(run):
    hidden, output = layers(edit(run, 6, "lesion", share=0.5, of="units"), 6)
    assert (~hidden.any(axis=1)).sum() == 2
    assert_array_equal(hidden.any(axis=1), output[0, :-1] != 0)


def test_noise_has_the_size_asked_for_and_follows_its_seed():
    run = make("backprop", "sonar")
    added = [
        edit(run, 0, "noise", size=0.2, seed=seed).origin.weights - run.origin.weights for seed in (0, 0, 1)
    ]
    assert added[0].std() == pytest.approx(0.2, rel=0.1)
    assert added[0].tolist() == added[1].tolist() != added[2].tolist()


def test_a_damaged_network_relearns():
    lesioned = edit(make(backprop(hidden=[12]), "circle"), 30_000, "lesion", share=0.5, of="units")
    assert at(lesioned, 30_000).train.score.accuracy < 0.95 < at(lesioned, 90_000).train.score.accuracy
