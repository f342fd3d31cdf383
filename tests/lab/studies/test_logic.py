"""Separability, gates, the Turing machine and no free lunch."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.lab.experiments.summary import grouped
from app.lab.studies.planes import all_functions, clash, corners, separable_functions, separating_plane
from app.lab.studies.turing import AND_RULES, answer, read_rules, run_machine
from app.runs.replay import finish


@pytest.mark.parametrize("count", [2, 3, 4])
def test_the_census_finds_the_functions_that_small_whole_weights_give(count):
    sums = np.array(list(product(range(-3, 4), repeat=count))) @ corners(count).T
    reachable = {tuple(row) for threshold in range(-13, 14) for row in (sums >= threshold).tolist()}
    assert set(map(tuple, all_functions(count)[finish(separable_functions(count))].tolist())) == reachable


@settings(max_examples=120)
@given(
    st.lists(
        st.tuples(st.lists(st.integers(-9, 9), min_size=3, max_size=3), st.booleans()),
        min_size=1,
        max_size=12,
    ),
    st.sampled_from([1, 0.1, 1e-6, 1e9]),
)
def test_any_table_gets_a_plane_that_works_or_a_clash_that_adds_up(rows, scale):
    inputs, fires = np.array([row for row, _ in rows]) * float(scale), np.array([fires for _, fires in rows])
    if plane := separating_plane(inputs, fires):
        assert ((inputs @ plane.weights >= plane.threshold) == fires).all()
        return
    firing, silent = clash(inputs, fires)
    assert fires[list(firing)].all()
    assert not fires[list(silent)].any()
    assert sum(firing.values()) == pytest.approx(sum(silent.values()))
    on, off = (sum(times * inputs[row] / scale for row, times in side.items()) for side in (firing, silent))
    assert on == pytest.approx(off, abs=1e-6)


def test_only_xor_and_its_opposite_defeat_the_perceptron(study):
    _, outcomes = study("separability", inputs=1, table="0001")
    assert [each.condition["function"] for each in outcomes if each.success is False] == ["XOR", "XNOR"]
    assert (outcomes[16].details["weights"], outcomes[16].details["threshold"]) == ([1, 1], 2)


@pytest.mark.parametrize("simplify", [False, True])
def test_gates_compute_every_function_of_three_inputs(study, simplify):
    for outputs in product("01", repeat=8):
        _, (outcome,) = study("gates", table="".join(outputs), simplify=simplify)
        assert outcome.details["outputs"] == list(map(int, outputs))


def test_simplifying_majority_leaves_its_three_pairs(study):
    _, (outcome,) = study("gates", table="00010111", simplify=True)
    assert set(outcome.details["terms"]) == {(1, 1, None), (1, None, 1), (None, 1, 1)}


def test_one_number_turns_the_unit_into_or_while_the_machine_stays_and(study):
    for threshold, unit in ((2, "0001"), (1, "0111")):
        found = study("turing", threshold=threshold)[1][0].details.values()
        assert "".join(each["machine"] for each in found) == "0001"
        assert "".join(each["unit"] for each in found) == unit


def test_the_machine_follows_whatever_rules_it_is_given():
    either = read_rules(
        AND_RULES.replace("1: _ right no", "1: _ right yes").replace(
            "saw1 0: _ right no", "saw1 0: _ right yes"
        )
    )
    assert [answer(run_machine(either, inputs)[-1]) for inputs in ("00", "01", "10", "11")] == list("0111")
    assert answer(run_machine(read_rules("on 1: 1 stay on"), "11")[-1]) == "no halt"


@pytest.mark.parametrize("inputs", [3, 4])
def test_every_learner_is_at_chance_overall_and_ahead_somewhere(study, inputs):
    _, outcomes = study("no-free-lunch", inputs=inputs, repeats=3)
    assert [each.details["accuracy"]["all"] for each in outcomes] == pytest.approx([0.5] * 18)
    suited = ["separable", "separable", "smooth", "jagged", "lopsided", "parity"]
    for group, family in zip(grouped(outcomes), suited, strict=True):
        assert np.mean([each.details["accuracy"][family] for each in group.outcomes]) > 0.55
