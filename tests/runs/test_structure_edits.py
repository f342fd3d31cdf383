"""Adding and removing units, layers and links keeps every weight whose ends remain."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

from tests.helpers import at, backprop, edit, layers, make

STEP = 9


@pytest.fixture(scope="module", params=[False, True], ids=["layered", "direct links"])
def run(request):
    return make(backprop(hidden=[3, 4], activation=["tanh", "sigmoid"], direct_links=request.param), "xor")


@pytest.mark.parametrize(("layer", "unit"), [(0, 3), (1, 4)])
def test_adding_a_unit(run, layer, unit):
    grown = layers(edit(run, STEP, "add_unit", layer=layer), STEP)
    assert grown[layer][unit].all()
    grown[layer], grown[layer + 1] = np.delete(grown[layer], unit, 0), np.delete(grown[layer + 1], unit, 1)
    assert_equal(grown, layers(run, STEP))


@pytest.mark.parametrize(("layer", "unit"), [(0, 0), (0, 2), (1, 1)])
def test_removing_a_unit(run, layer, unit):
    kept = layers(run, STEP)
    kept[layer], kept[layer + 1] = np.delete(kept[layer], unit, 0), np.delete(kept[layer + 1], unit, 1)
    assert_equal(layers(edit(run, STEP, "remove_unit", layer=layer, unit=unit), STEP), kept)


def test_adding_a_layer(run):
    deeper = edit(run, STEP, "add_layer", layer=1, units=5)
    old, new = layers(run, STEP), layers(deeper, STEP)
    assert deeper.layout.sizes == (2, 3, 5, 4, 1)
    assert_equal([new[0], new[2][:, -1], new[3]], [old[0], old[1][:, -1], old[2]])


def test_removing_a_layer(run):
    shallower = edit(run, STEP, "remove_layer", layer=0)
    old, new = layers(run, STEP), layers(shallower, STEP)
    assert (shallower.layout.sizes, shallower.layout.activations) == ((2, 4, 1), ("sigmoid", "sigmoid"))
    assert_equal([new[0][:, -1], new[1]], [old[1][:, -1], old[2]])


def test_changing_one_layers_activation(run):
    changed = edit(run, STEP, "set_activation", layer=0, activation="relu")
    assert changed.layout.activations == ("relu", "sigmoid", "sigmoid")
    assert_equal(layers(changed, STEP), layers(run, STEP))


def test_removing_a_layers_last_unit_removes_the_layer():
    assert edit(make(backprop(hidden=[1]), "xor"), 0, "remove_unit", layer=0).layout.sizes == (2, 1)


def test_direct_links_are_added_beside_the_trained_ones():
    run = make(backprop(hidden=[3]), "xor")
    hidden, output = layers(edit(run, STEP, "set_settings", model={"direct_links": True}), STEP)
    assert_equal([hidden, np.delete(output, [3, 4], 1)], layers(run, STEP))


def test_a_derived_input_is_added_beside_the_trained_ones():
    run = make("perceptron", "xor")
    widened = edit(run, STEP, "set_settings", features=["x1*x2", "x1", "x2"])
    assert_array_equal(layers(widened, STEP)[0][:, 1:], layers(run, STEP)[0])


def test_a_frozen_unit_stays_frozen_when_its_neighbour_goes(run):
    smaller = edit(edit(run, STEP, "freeze", layer=0, to=2), STEP, "remove_unit", layer=0, unit=0)
    moved = layers(smaller, STEP)[0] != layers(smaller, 40)[0]
    assert moved.tolist() == [[True] * 3, [False] * 3]


def test_xor_can_be_wired_by_hand_from_gates():
    run = edit(make("perceptron", "xor"), 0, "add_layer", units=2)
    run = edit(run, 0, "set_layer", layer=0, weights=[[1, 1], [1, 1]], thresholds=[1, 2])
    run = edit(run, 0, "set_layer", layer=1, weights=[[1, -1]], thresholds=[1])
    for step in (0, 8):
        assert at(run, step).train.evaluation.outputs.tolist() == [[0], [1], [1], [0]]


def test_a_perceptron_learns_again_once_its_hidden_layer_is_taken_away():
    run = edit(edit(make("perceptron", "and"), 0, "add_layer"), 0, "remove_layer", layer=0)
    assert at(run, 400).train.score.accuracy == 1
