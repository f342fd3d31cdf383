"""A step is an address: every route to it gives the same bits."""

from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.runs import replay
from app.runs.checkpoints import Checkpoints
from app.runs.record import Record
from tests.helpers import FIRST_TASKS, at, backprop, bits, edit, make, shown

DIVERGING = [
    (backprop(activation="linear", output_activation="linear", rate=0.6, batch=3), "slope"),
    ({"kind": "hebbian", "rule": "plain", "rate": 0.5}, "cloud"),
]
CASES = [
    *FIRST_TASKS,
    *DIVERGING,
    ("perceptron", "xor"),
    (backprop(optimiser="adam", batch=7, l1=0.001), "iris"),
    (backprop(momentum=0.9, batch=3, direct_links=True, hidden=[19, 9]), "xor"),
    ({"kind": "hebbian", "rule": "sanger", "units": 3}, "sonar"),
    ({"kind": "kohonen", "grid": "hex", "steps": 300}, "animals"),
]
EDITS = [
    ("noise", {"size": 0.1}),
    ("lesion", {"share": 0.3}),
    ("freeze", {"layer": 0, "to": 0}),
    ("heal", {}),
    ("present", {"row": 1}),
    ("set_frequency", {"rows": [0], "times": 3}),
    ("set_settings", {"order": "fixed"}),
    ("pin", {}),
]
steps = st.integers(0, 700)


def caches(budget):
    return patch.multiple(replay, _milestones=Checkpoints(budget), _recent=Checkpoints(budget))


def in_one_go(run, step):
    owner = run.at(step)
    order = owner.order(owner.origin.step, step - owner.origin.step) if step > owner.origin.step else []
    return owner.model.advance(owner.origin, owner.material.patterns, order)


@pytest.mark.parametrize(("model", "task"), CASES, ids=str)
@settings(max_examples=15)
@given(
    seed=st.integers(0, 2**53 - 1),
    changes=st.lists(st.tuples(steps, st.sampled_from(EDITS)), max_size=3),
    route=st.lists(steps, min_size=1, max_size=5),
    budget=st.sampled_from([0, 20_000, 2**30]),
)
def test_any_route_to_a_step_gives_identical_bits(model, task, seed, changes, route, budget):
    run = make(model, task, seed=seed, order="shuffled")
    with caches(budget):
        for step, (kind, fields) in changes:
            run = edit(run, step, kind, **fields)
        for step in route:
            assert bits(at(run, step).state) == bits(in_one_go(run, step))


@pytest.mark.parametrize(("model", "task"), CASES, ids=str)
def test_a_stored_state_carries_on_as_the_run_would_have(model, task):
    run = make(model, task)
    record = Record.of(edit(run, 101, "pin")).model_dump_json()
    restored = Record.model_validate_json(record).run(run.dataset, run)
    assert bits(at(restored, 500).state) == bits(at(run, 500).state)


@pytest.mark.parametrize(("model", "task"), DIVERGING, ids=str)
def test_divergence_keeps_the_last_state_before_the_runaway(model, task):
    run = make(model, task)
    end = at(run, 700).state
    assert end.diverged
    assert bits(at(run, end.step).state) == bits(replace(end, diverged=False))
    assert bits(at(run, end.step + 1).state) == bits(end)
    assert np.isfinite(at(run, 700).train.score.error)


@given(count=st.integers(1, 40), seed=st.integers(0, 2**53 - 1), epoch=st.integers(0, 10**6))
@settings(max_examples=40)
def test_each_shuffled_epoch_shows_every_pattern_once(count, seed, epoch):
    run = make("hebbian", {"inputs": [[1]] * count}, order="shuffled", seed=seed)
    for order in run.order(epoch * count, 3 * count).reshape(3, count):
        assert sorted(order) == list(range(count))


def test_every_shuffle_is_about_equally_likely():
    order = make("perceptron", "and", order="shuffled").order(0, 4 * 24_000)
    counts = Counter(map(tuple, order.reshape(-1, 4).tolist()))
    assert len(counts) == 24
    assert all(850 < count < 1150 for count in counts.values())  # five standard deviations


def test_the_seed_decides_the_shuffle_and_a_fixed_order_has_none():
    orders = [shown(make("perceptron", "leaves", order="shuffled", seed=seed), 0, 12) for seed in (0, 0, 1)]
    assert orders[0] == orders[1] != orders[2]
    assert shown(make("perceptron", "and", order="fixed"), 0, 6) == [0, 1, 2, 3, 0, 1]


def test_test_rows_are_never_presented():
    run = make("backprop", "iris")
    assert set(run.order(0, 1000).tolist()) == set(np.flatnonzero(~run.dataset.is_test))
