"""Defaults on data as other programs really send it: unscaled, correlated, or with soft targets."""

import numpy as np
import pytest

from tests.helpers import CORNERS, at, edit, make, shown

LINE = {"inputs": np.arange(21)[:, None] / 2, "targets": np.arange(21)[:, None] + 1.0}
PEOPLE = {
    "inputs": [[150, 50], [155, 54], [162, 60], [178, 80], [185, 88], [190, 95]],
    "targets": [[0]] * 3 + [[1]] * 3,
}


@pytest.mark.parametrize("seed", range(8))
def test_backprop_learns_unscaled_data(seed):
    assert at(make("backprop", PEOPLE, seed=seed), 5_000).train.score.accuracy == 1
    assert at(make("backprop", LINE, seed=seed), 30_000).train.score.error < 0.01 * LINE["targets"].var()


def test_the_associator_does_not_overshoot_on_correlated_inputs():
    assert at(make("hebbian", LINE), 2_000).train.score.error < 0.02 * LINE["targets"].var()


def test_soft_targets_can_converge():
    run = make("backprop", {"inputs": CORNERS, "targets": [[0.1], [0.9], [0.9], [0.1]]})
    assert (at(run, 0).verdict, at(run, 20_000).verdict.status) == (None, "converged")


def test_an_added_pattern_comes_before_the_old_ones_come_round_again():
    run = edit(make("hopfield", {"inputs": [[1, 0, 1], [0, 1, 1]]}), 2, "set_pattern", inputs=[1, 1, 0])
    assert shown(run, 2, 5) == [2, 0, 1]


def test_a_new_batch_size_starts_a_new_batch():
    run = edit(
        make({"kind": "backprop", "hidden": [], "batch": 10}, "and"), 7, "set_settings", model={"batch": 1}
    )
    trace = at(run, 8).state.trace
    np.testing.assert_allclose(trace["change"], -run.model.rate * trace["delta"][3] * trace["activity"][:3])
