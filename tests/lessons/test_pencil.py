"""The engine gives each answer. Here it is worked from the givens alone, as a student would."""

import pytest

from app.lessons.pencil import EXERCISES, make_sheet
from app.views.numbers import figure


def perceptron_delta(g):
    return g["target"] - (round(g["W₁"] * g["x₁"] + g["W₂"] * g["x₂"], 9) >= g["T"])


def output_delta(g):
    return g["h → y"] * g["h"] - g["target"]


def activity(g):
    return g["w₁"] * g["x₁"] + g["w₂"] * g["x₂"]


def winners_weight(g):
    winner = min(("y₁", "y₂"), key=lambda y: sum((g[x] - g[f"{x} → {y}"]) ** 2 for x in ("x₁", "x₂")))
    return (1 - g["η"]) * g[f"x₁ → {winner}"] + g["η"] * g["x₁"]


BY_HAND = {
    "weighted_sum": lambda g: sum(g[f"W{n}"] * g[f"x{n}"] for n in "₁₂₃"),
    "perceptron_weight": lambda g: g["W₁"] + g["ε"] * perceptron_delta(g) * g["x₁"],
    "perceptron_threshold": lambda g: g["T"] - g["ε"] * perceptron_delta(g),
    "backprop_weight": lambda g: g["h → y"] - g["η"] * output_delta(g) * g["h"],
    "hidden_delta": lambda g: output_delta(g) * g["h → y"] * g["h"] * (1 - g["h"]),
    "context": lambda g: g["x → h"] * (g["second x"] + g["c → h"] * g["first x"]),
    "hebb_weight": lambda g: g["w₁"] + g["η"] * g["x₁"] * activity(g),
    "oja_weight": lambda g: g["w₁"] + g["η"] * activity(g) * (g["x₁"] - activity(g) * g["w₁"]),
    "hopfield_weight": lambda g: g["η"] * sum(g[f"x₁ in {p}"] * g[f"x₂ in {p}"] for p in "ABC"),
    "competitive_weight": winners_weight,
    "kohonen_weight": lambda g: g["weight"] + g["η"] * g["h"] * (g["x₁"] - g["weight"]),
    "trace": lambda g: sum(
        g["δ"] * (1 - g["δ"]) ** age * g[f"{which} y"]
        for age, which in enumerate(("third", "second", "first"))
    ),
}


@pytest.mark.parametrize("exercise", EXERCISES)
def test_pencil_work_to_three_decimals_is_accepted_and_a_slip_is_not(exercise):
    sheets = [make_sheet(exercise, seed) for seed in range(60)]
    for sheet in sheets:
        by_hand = BY_HAND[exercise](sheet.given)
        assert sheet.answer == pytest.approx(by_hand, abs=1e-4)
        assert sheet.accepts(round(by_hand, 3))
        assert not sheet.accepts(by_hand + 0.005)
        assert sheet.hints
        assert sheet.working[-1].endswith(f"= {figure(sheet.answer)}")
    assert len({tuple(sheet.given.values()) for sheet in sheets}) >= 15
    assert make_sheet(exercise, 7).given == sheets[7].given
