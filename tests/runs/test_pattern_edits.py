"""Changing the patterns, and which of them are shown."""

from collections import Counter

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from app.data.columns import decode_rows
from tests.helpers import CORNERS, at, bits, edit, layers, make, shown


@pytest.fixture(scope="module")
def run():
    return make("perceptron", "and")


def test_a_pattern_is_changed_added_and_removed(run):
    changed = edit(run, 4, "set_pattern", row=1, targets=[1])
    added = edit(changed, 4, "set_pattern", inputs=[0.5, 2], targets=[1])
    removed = edit(added, 4, "remove_pattern", row=0)
    assert removed.dataset.inputs.tolist() == [*CORNERS[1:], [0.5, 2]]
    assert removed.dataset.targets[:, 0].tolist() == [1, 0, 1, 1]
    assert_array_equal(layers(removed, 4), layers(run, 4))
    assert run.dataset.targets[:, 0].tolist() == [0, 0, 0, 1]


def test_a_pattern_is_given_in_the_datas_own_units_and_labels():
    data = edit(
        make("backprop", "iris"), 0, "set_pattern", inputs=[5, 3, 1, 0.2], targets=["Virginica"]
    ).dataset
    assert_allclose(decode_rows(data.about.input_columns, data.inputs[-1:]), [[5, 3, 1, 0.2]])
    assert data.targets[-1].tolist() == [0, 0, 1]


def test_columns_that_keep_their_names_keep_their_weights(run):
    table = {"inputs": [[0, 0, 1], [1, 1, 0]], "targets": [[0, 1], [1, 0]]}
    wider = edit(run, 4, "set_table", input_names=["x₂", "new", "x₁"], target_names=["y", "z"], **table)
    assert wider.layout.sizes == (3, 2)
    assert_array_equal(layers(wider, 4)[0][0, [2, 0, 3]], layers(run, 4)[0][0])


def test_an_output_keeps_its_weights_when_the_one_before_it_is_taken_away():
    run = make("perceptron", {"inputs": CORNERS, "targets": [[0, 0], [0, 1], [0, 1], [1, 1]]})
    table = {"inputs": CORNERS, "targets": [[0], [1], [1], [1]]}
    narrower = edit(run, 200, "set_table", input_names=["x₁", "x₂"], target_names=["y₂"], **table)
    assert_array_equal(layers(narrower, 200)[0][0], layers(run, 200)[0][1])


def test_renaming_an_input_keeps_what_was_learnt(run):
    table = {"inputs": CORNERS, "targets": [[0], [0], [0], [1]]}
    renamed = edit(run, 200, "set_table", input_names=["hungry", "x₂"], target_names=["y"], **table)
    assert_array_equal(layers(renamed, 200), layers(run, 200))


def test_other_data_starts_again_unless_the_training_is_kept(run):
    afresh = edit(run, 10, "set_data", data={"name": "or"})
    assert bits(at(afresh, 7).state) == bits(at(make("perceptron", "or"), 7).state)
    kept = edit(run, 10, "set_data", data={"name": "or"}, keep_training=True)
    assert_array_equal(layers(kept, 10), layers(run, 10))
    assert at(kept, 400).train.evaluation.outputs[:, 0].tolist() == [0, 1, 1, 1]


def test_suggested_settings_follow_data_of_another_kind():
    fitting = edit(make("backprop", "xor"), 10, "set_data", data={"name": "slope"})
    assert at(fitting, 10_000).train.score.error < at(fitting, 0).train.score.error / 10


@pytest.mark.parametrize("order", ["fixed", "shuffled"])
def test_frequencies_set_how_often_each_pattern_comes_in_an_epoch(order):
    run = edit(make("perceptron", "and", order=order), 9, "set_frequency", rows=[2], times=3)
    assert Counter(shown(run, 9, 15)) == {0: 1, 1: 1, 2: 3, 3: 1}
    assert [at(run, step).epoch for step in (8, 9, 14, 15)] == [2, 2, 2, 3]


def test_a_withheld_pattern_is_tested_and_never_trained(run):
    withheld = edit(run, 4, "set_frequency", rows=[3], times=0)
    assert set(shown(withheld, 4, 20)) == {0, 1, 2}
    assert at(withheld, 3).test is None
    assert at(withheld, 4).test.rows.tolist() == [3]


def test_frequencies_follow_their_patterns_when_one_is_removed(run):
    fewer = edit(edit(run, 0, "set_frequency", rows=[3], times=2), 0, "remove_pattern", row=0)
    assert Counter(shown(fewer, 0, 4)) == {0: 1, 1: 1, 2: 2}


def test_a_chosen_pattern_takes_the_place_of_the_one_that_was_due(run):
    chosen = edit(run, 4, "present", row=3)
    assert shown(chosen, 4, 9) == [3, 1, 2, 3, 0]
    assert shown(edit(chosen, 4, "freeze"), 4, 5) == [3]
