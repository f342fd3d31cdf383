import numpy as np
import pytest

from app.errors import InputError
from tests.helpers import at, edit, layers, make, trained


def test_storage_is_the_sum_of_outer_products_with_no_self_links():
    now = trained("hopfield", "random-patterns", 0, epochs=1)
    patterns = now.run.dataset.inputs
    np.testing.assert_array_equal(layers(now.run, 5)[0], patterns.T @ patterns - 5 * np.eye(100))


@pytest.mark.parametrize("seed", range(10))
def test_five_patterns_in_100_units_come_back_from_15_percent_noise(seed):
    now, rng = trained("hopfield", "random-patterns", seed, epochs=1), np.random.default_rng(seed)
    patterns = now.run.dataset.inputs
    cues = patterns * rng.permuted(np.tile([-1] * 15 + [1] * 85, (5, 1)), axis=1)
    np.testing.assert_array_equal(now.run.model.predict(now.state, cues), patterns)
    assert ((now.run.model.noisy(now.state, patterns) != patterns).sum(axis=1) == 15).all()


@pytest.mark.parametrize("seed", range(10))
def test_energy_never_rises_even_when_overloaded_and_damaged(seed):
    run = make("hopfield", {"name": "random-patterns", "points": 30, "seed": seed})
    run = edit(edit(run, 30, "lesion", share=0.3, seed=seed), 30, "noise", size=2, seed=seed)
    weights, state = layers(run, 30)[0], np.random.default_rng(seed).choice([-1.0, 0.0, 1.0], 100)
    recall = run.model.recall(run.origin, state)
    energies = [-state @ weights @ state / 2]
    for unit, value in zip(recall.units, recall.values, strict=True):
        state[unit] = value
        energies.append(-state @ weights @ state / 2)
    np.testing.assert_allclose(recall.energies, energies)
    assert (np.diff(energies) <= 1e-9).all()
    assert energies[-1] < energies[0]
    np.testing.assert_array_equal(np.sign(weights @ state), state)


@pytest.mark.parametrize("off", [0, -1])
def test_recall_is_in_the_coding_of_the_patterns(off):
    run = make("hopfield", {"inputs": [[1, off, 1, off, 1, 1]]})
    cue = np.array([[1, off, off, off, (1 + off) / 2, 1]])
    assert run.model.predict(at(run, 1).state, cue).tolist() == [[1, off, 1, off, 1, 1]]


def test_a_link_is_one_weight_both_ways():
    run = make("hopfield", "dog")
    weights = layers(
        edit(edit(run, 1, "set_weight", layer=0, to=3, source=1, value=7), 1, "cut", layer=0, to=0, source=2),
        2,
    )[0]
    assert (weights[1, 3], weights[3, 1], weights[0, 2], weights[2, 0]) == (8, 8, 0, 0)
    assert edit(run, 1, "lesion", share=0.4).origin.wiring.cut.sum() == 2 * 6
    with pytest.raises(InputError, match="no link"):
        edit(run, 1, "set_weight", layer=0, to=2, source=2, value=1)
