import numpy as np
import pytest

from tests.helpers import at, edit, layers, make, trained

SEEDS = range(10)


def test_only_the_winner_moves_and_losers_leak():
    start = {"weights": [[[0, 0], [1, 1]]]}
    for leak, loser in ((0, [0, 0]), (0.1, [0.04, 0.03])):
        run = make(
            {"kind": "competitive", "units": 2, "rate": 0.5, "leak": leak},
            {"inputs": [[0.8, 0.6]]},
            start=start,
        )
        np.testing.assert_allclose(layers(run, 1)[0], [loser, [0.9, 0.8]])


def test_inhibition_leaves_the_closest_unit_alone():
    run = make({"kind": "competitive", "units": 6}, "clusters")
    for step in range(1, 40):
        state = at(run, step).state
        weights, inputs = state.layout.matrix(state.trace["before"], 0), run.dataset.inputs[state.pattern]
        closest = np.linalg.norm(weights - inputs, axis=1).argmin()
        assert np.flatnonzero(run.model.report(state)["settling"][-1]).tolist() == [closest]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_cluster_gets_a_unit(seed):
    winners = trained("competitive", "clusters", seed, epochs=10).train.evaluation.winners
    assert (winners.reshape(-1, 4) == winners[:4]).all()
    assert len(set(winners)) == 4


@pytest.mark.parametrize("seed", SEEDS)
def test_a_leak_revives_dead_units(seed):
    now = trained("competitive", "dead-units", seed, epochs=5)
    assert "dead unit" in now.verdict.headline
    leaky = edit(now.run, now.step, "set_settings", model={"leak": 0.01})
    assert at(leaky, 20_000).train.score.measures["dead_units"] == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_two_units_divide_the_dipoles_grid(seed):
    now = trained("competitive", "dipoles", seed, epochs=100)
    first, second = layers(now.run, now.step)[0]
    assert 5 <= (first > second).sum() <= 11
    assert np.corrcoef(first, second)[0, 1] < -0.5


def test_the_trace_rule_by_hand():
    model = {"kind": "trace", "units": 2, "rate": 0.5, "delta": 0.2}
    run = make(model, {"inputs": [[1, 0], [0, 1]]}, start={"weights": [[[0.5, 0.1], [0.1, 0.5]]]})
    # The traces are (0.2, 0), and then (0.16, 0.2).
    np.testing.assert_allclose(layers(run, 1)[0], [[0.55, 0.09], [0.1, 0.5]])
    np.testing.assert_allclose(layers(run, 2)[0], [[0.506, 0.1628], [0.09, 0.55]])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("kind", "task", "epochs"), [("trace", "sweeps", 1), ("visnet", "retina", 3)])
def test_the_trace_makes_units_invariant(kind, task, epochs, seed):
    with_trace = trained(kind, task, seed, epochs=epochs).train.score.accuracy
    without = trained(kind, task, seed, epochs=epochs, delta=1).train.score.accuracy
    assert with_trace > without + 0.2


def test_visnets_units_see_only_their_own_patch():
    now = trained("visnet", "retina", 0, epochs=1)
    noisy = edit(now.run, now.step, "noise", size=1)
    first, second, _ = layers(noisy, now.step + 10)
    assert np.flatnonzero(first[0]).tolist() == [0, 1, 7, 8]
    assert np.flatnonzero(first[-1]).tolist() == [40, 41, 47, 48]
    assert (np.count_nonzero(second, axis=1) == 4 * 4 * 10).all()
