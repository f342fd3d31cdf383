"""Exercises on Hebb's rule, memories, competition, maps and the trace."""

import numpy as np

from app.lessons.pencil.sheet import Dice, Sheet, network, stepped, weight
from app.lessons.pencil.supervised import products
from app.views.numbers import factor, figure


def _hebb(dice: Dice, rule: str) -> Sheet:
    x, w, rate = dice.some(2, -1, 0.5, 1, 2), dice.tenths(2), dice.one(0.1, 0.2, 0.5)
    spec = network({"kind": "hebbian", "rule": rule, "rate": rate, "decay": 0}, [x], None, [[w]])
    _, state, report = stepped(spec)
    y, answer = report["activations"][-1][0], weight(state, 0, 0, 0)
    name, symbols, numbers = {
        "plain": ("Hebb's plain rule", "x₁", factor(x[0])),
        "oja": ("Oja's rule", "(x₁ − y × w₁)", f"({figure(x[0])} − {factor(y)} × {factor(w[0])})"),
    }[rule]
    formula = f"new w₁ = w₁ + η × y × {symbols}"
    return Sheet(
        f"A linear unit learns by {name}. What is w₁ after this pattern?",
        dict(zip(("x₁", "x₂", "w₁", "w₂", "η"), [*x, *w, rate], strict=True)),
        ["First find the unit's activity: y = w₁x₁ + w₂x₂.", formula],
        [
            f"y = {products(w, x)} = {figure(y)}",
            f"{formula} = {figure(w[0])} + {figure(rate)} × {factor(y)} × {numbers} = {figure(answer)}",
        ],
        answer,
        spec,
    )


def hebb_weight(dice: Dice) -> Sheet:
    return _hebb(dice, "plain")


def oja_weight(dice: Dice) -> Sheet:
    return _hebb(dice, "oja")


def hopfield_weight(dice: Dice) -> Sheet:
    patterns, rate = [dice.some(4, -1, 1) for _ in range(3)], dice.one(0.5, 1, 2)
    spec = network({"kind": "hopfield", "coding": "bipolar", "rate": rate}, patterns)
    answer = weight(stepped(spec, 3)[1], 0, 0, 1)
    firsts, seconds = [each[0] for each in patterns], [each[1] for each in patterns]
    given = {
        f"{unit} in {name}": value
        for name, pattern in zip("ABC", patterns, strict=True)
        for unit, value in zip(("x₁", "x₂"), pattern, strict=False)
    }
    return Sheet(
        "A Hopfield network starts with weights of 0 and stores patterns A, B and C. What is x₁ ↔ x₂ then?",
        given | {"η": rate},
        [
            "Each pattern adds η × x₁ × x₂ to the weight.",
            "Units that agree add η. Units that differ take η away.",
        ],
        [f"weight = {figure(rate)} × ({products(firsts, seconds)}) = {figure(answer)}"],
        answer,
        spec,
    )


def competitive_weight(dice: Dice) -> Sheet:
    x, rate = dice.tenths(2, 0.1), dice.one(0.1, 0.2, 0.5)
    near, far = (
        np.round(np.add(x, dice.tenths(2, -0.3, 0.3)), 1),
        np.round(np.add(x, dice.some(2, -0.4, 0.5)), 1),
    )
    units = [near.tolist(), far.tolist()][:: int(dice.one(1, -1))]
    spec = network({"kind": "competitive", "units": 2, "rate": rate, "leak": 0}, [x], None, [units])
    _, state, report = stepped(spec)
    winner = report["winner"]
    old, answer = units[winner][0], weight(state, 0, winner, 0)
    names = ("x₁", "x₂", "x₁ → y₁", "x₂ → y₁", "x₁ → y₂", "x₂ → y₂", "η")
    distances = [
        f"{name}: ({figure(x[0])} − {factor(w[0])})² + ({figure(x[1])} − {factor(w[1])})² "
        f"= {figure(distance**2)}"
        for name, w, distance in zip(("y₁", "y₂"), units, report["distances"], strict=True)
    ]
    return Sheet(
        "Two units compete for this input. What is the winner's weight from x₁ after the step?",
        dict(zip(names, [*x, *units[0], *units[1], rate], strict=True)),
        [
            "For each unit, square the gaps between inputs and weights, and add. The smaller total wins.",
            "new weight = weight + η × (x₁ − weight)",
        ],
        [
            *distances,
            f"{('y₁', 'y₂')[winner]} is closer, so it wins.",
            f"new weight = {figure(old)} + {figure(rate)} × ({figure(x[0])} − {factor(old)}) "
            f"= {figure(answer)}",
        ],
        answer,
        spec,
    )


def kohonen_weight(dice: Dice) -> Sheet:
    (x,), (old,), rate = dice.tenths(1, 0.1, 0.3), dice.tenths(1, 0.6), dice.one(0.2, 0.4, 0.5)
    model = {"kind": "kohonen", "rows": 1, "cols": 2, "rate": rate, "radius": dice.one(0.8, 1, 2)}
    spec = network(model, [[x, 0]], None, [[[x, 0], [old, 0]]])
    _, state, report = stepped(spec)
    nearness, answer = report["neighbourhood"][1], weight(state, 0, 1, 0)
    numbers = f"{figure(old)} + {figure(rate)} × {figure(nearness)} × ({figure(x)} − {figure(old)})"
    return Sheet(
        "A unit is next to the winner on a map, so it feels the share h of the pull. "
        "What is its weight from x₁ after the step?",
        {"x₁": x, "weight": old, "η": rate, "h": round(nearness, 4)},
        ["The gap is x₁ − weight. Mind its sign.", "new weight = weight + η × h × gap"],
        [f"new weight = weight + η × h × (x₁ − weight) = {numbers} = {figure(answer)}"],
        answer,
        spec,
    )


def trace(dice: Dice) -> Sheet:
    delta, wins = dice.one(0.1, 0.2, 0.3, 0.4, 0.5), [1.0, *dice.some(2, 0, 1)]
    model = {"kind": "trace", "units": 2, "rate": 0, "delta": delta}
    spec = network(model, [[won, 1 - won] for won in wins], None, [[[1, 0], [0, 1]]])
    traces = [0.0, *(stepped(spec, step)[2]["traces"][-1][0] for step in (1, 2, 3))]
    return Sheet(
        "A unit's activity y is 1 when it wins and 0 when it loses. Its trace ȳ starts at 0. "
        "What is ȳ after these three steps?",
        dict(zip(("δ", "first y", "second y", "third y"), [delta, *wins], strict=True)),
        ["At each step, new ȳ = (1 − δ) × ȳ + δ × y.", "Do that three times, each from the last answer."],
        [
            f"ȳ = {products([1 - delta, delta], [before, won])} = {figure(after)}"
            for before, won, after in zip(traces, wins, traces[1:], strict=False)
        ],
        traces[-1],
        spec,
    )
