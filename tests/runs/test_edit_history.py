"""What every edit has in common, and the edits that go back to the start."""

from typing import get_args

import pytest
from numpy.testing import assert_array_equal

from app import limits
from app.errors import InputError
from app.runs.edits import AnyEdit
from tests.helpers import FIRST_TASKS, at, backprop, bits, edit, layers, make

MID_RUN = {
    "set_weight": {"layer": 0, "to": 1, "source": 0, "value": -0.5},
    "set_bias": {"layer": 0, "to": 1, "value": 2},
    "set_threshold": {"layer": 0, "to": 1, "value": 2},
    "set_layer": {"layer": 2, "weights": [[1, 2]]},
    "set_boundary": {"through": [[0, 0], [1, 1]]},
    "freeze": {},
    "thaw": {},
    "cut": {"layer": 0, "to": 0},
    "heal": {},
    "cut_unit": {"level": 1, "unit": 0},
    "heal_unit": {"level": 1, "unit": 2},
    "lesion": {"share": 0.5},
    "noise": {"size": 0.5},
    "add_unit": {"layer": 0},
    "remove_unit": {"layer": 0},
    "add_layer": {},
    "remove_layer": {"layer": 0},
    "set_activation": {"layer": 1, "activation": "gaussian"},
    "set_pattern": {"row": 3, "targets": [1]},
    "remove_pattern": {"row": 0},
    "set_table": {"input_names": ["a"], "target_names": ["y"], "inputs": [[0], [1]], "targets": [[1], [0]]},
    "set_data": {"data": {"name": "and"}, "keep_training": True},
    "set_frequency": {"rows": [1], "times": 3},
    "present": {"row": 0},
    "set_settings": {"model": {"rate": 0.9}},
}


@pytest.fixture(scope="module")
def damaged():
    """It has something to thaw and something to heal."""
    run = edit(make(backprop(hidden=[3, 2], momentum=0.5), "xor"), 4, "freeze", layer=1)
    return edit(run, 7, "cut_unit", level=1, unit=2)


def test_every_kind_of_edit_is_tested_here():
    declarations = get_args(get_args(AnyEdit)[0])
    kinds = {kind for each in declarations for kind in get_args(each.model_fields["kind"].annotation)}
    assert kinds == {*MID_RUN, "restart", "new_weights", "pin"}


@pytest.mark.parametrize("kind", MID_RUN)
def test_an_edit_changes_the_future_and_leaves_the_past_and_its_parent_alone(damaged, kind):
    before = [bits(at(damaged, step).state) for step in range(21)]
    new = edit(damaged, 10, kind, **MID_RUN[kind])
    assert [bits(at(new, step).state) for step in range(10)] == before[:10]
    assert [at(new, step).point for step in range(10)] == [at(damaged, step).point for step in range(10)]
    assert at(new, 20).state.weights.tolist() != at(damaged, 20).state.weights.tolist()
    assert new.parent == (damaged.id, 10)
    assert new.note
    assert [bits(at(damaged, step).state) for step in range(21)] == before


@pytest.mark.parametrize(("kind", "task"), FIRST_TASKS)
def test_an_edit_that_changes_nothing_leaves_training_on_its_course(kind, task):
    run = make(kind, task)
    assert_array_equal(at(edit(run, 13, "thaw"), 90).state.weights, at(run, 90).state.weights)


def test_an_earlier_edit_drops_the_later_ones():
    run = make("backprop", "xor")
    earlier = edit(edit(run, 20, "cut"), 10, "pin")
    assert bits(at(earlier, 30).state) == bits(at(run, 30).state)


def test_edits_at_one_step_add_up_and_undo_one_at_a_time():
    first = edit(make("perceptron", "and"), 3, "set_weight", layer=0, to=0, source=0, value=7)
    second = edit(first, 3, "set_weight", layer=0, to=0, source=1, value=8)
    assert layers(second, 3)[0][0, :2].tolist() == [7, 8]
    assert second.parent == (first.id, 3)


@pytest.mark.parametrize(("kind", "task"), FIRST_TASKS)
def test_restart_goes_back_to_the_first_weights(kind, task):
    run = make(kind, task, seed=3)
    again = edit(edit(run, 25, "noise", size=1), 50, "restart")
    assert bits(at(again, 60).state) == bits(at(run, 60).state)


def test_restart_keeps_the_present_settings_and_the_weights_that_were_given():
    start = {"weights": [[[0.3, 0.4]]], "biases": [[-2]]}
    run = edit(make("perceptron", "or", start=start), 5, "set_settings", model={"rate": 0.7})
    again = edit(run, 9, "restart")
    assert layers(again, 0)[0].tolist() == [[0.3, 0.4, -2]]
    assert again.model.rate == 0.7


@pytest.mark.parametrize(("kind", "task"), FIRST_TASKS)
def test_new_weights_are_those_of_a_new_run_with_that_seed(kind, task):
    again = edit(make(kind, task), 50, "new_weights", seed=8)
    assert bits(at(again, 20).state) == bits(at(make(kind, task, seed=8), 20).state)


def test_a_new_rate_acts_from_its_step_and_keeps_the_training():
    run = make("backprop", "xor")
    faster = edit(run, 10, "set_settings", model={"rate": 3 * run.model.rate})
    assert_array_equal(at(faster, 10).state.weights, at(run, 10).state.weights)
    assert at(faster, 11).state.trace["change"] == pytest.approx(3 * at(run, 11).state.trace["change"])


def test_a_new_map_size_starts_again_with_a_radius_to_match():
    larger = edit(make("kohonen", "square"), 100, "set_settings", model={"rows": 30})
    assert (larger.origin.step, larger.layout.sizes[1], larger.model.radius) == (0, 300, 15)


def test_a_diverged_run_can_be_restarted_at_a_lower_rate():
    run = make(backprop(rate=50), "slope")
    assert at(run, 5000).state.diverged
    again = edit(edit(run, 5000, "set_settings", model={"rate": 0.03}), 5000, "restart")
    assert at(again, 5000).train.score.error < at(again, 0).train.score.error / 10


def test_the_history_is_limited_and_can_still_be_shared(monkeypatch):
    monkeypatch.setattr(limits, "EDITED_STEPS", 3)
    run = edit(edit(make("perceptron", "xor"), 1, "thaw"), 2, "thaw")
    with pytest.raises(InputError, match="Restart"):
        edit(run, 3, "thaw")
    assert edit(run, 3, "pin").origin.step == 3
