"""Exercises on units, the perceptron rule, backprop and context units."""

from app.lessons.pencil.sheet import Dice, Sheet, network, stepped, weight
from app.views.numbers import factor, figure


def products(weights: list[float], inputs: list[float]) -> str:
    return " + ".join(f"{factor(w)} × {factor(x)}" for w, x in zip(weights, inputs, strict=True))


def weighted_sum(dice: Dice) -> Sheet:
    x, w = dice.some(3, 0.5, 1, 2), dice.tenths(3)
    spec = network({"kind": "perceptron", "rate": 0}, [x], [[1]], [[w]], [[0]])
    net = stepped(spec)[2]["nets"][-1][0]
    return Sheet(
        "A unit has three inputs. What is its weighted sum?",
        dict(zip(("x₁", "x₂", "x₃", "W₁", "W₂", "W₃"), x + w, strict=True)),
        ["Multiply each input by its own weight.", "Add the three products. A negative one takes away."],
        [f"sum = W₁x₁ + W₂x₂ + W₃x₃ = {products(w, x)} = {figure(net)}"],
        net,
        spec,
    )


def _perceptron(dice: Dice, *, of_threshold: bool) -> Sheet:
    x, w, (threshold,) = [1.0, dice.one(0, 1)], dice.tenths(2), dice.tenths(1)
    rate = dice.one(0.1, 0.2, 0.25, 0.5)
    model = {"kind": "perceptron", "rate": rate}
    fires = stepped(network(model, [x], [[0]], [[w]], [[-threshold]]))[2]["activations"][-1][0]
    target = dice.one(1 - fires, 1 - fires, 1 - fires, fires)  # now and then there is nothing to learn
    spec = network(model, [x], [[target]], [[w]], [[-threshold]])
    _, state, report = stepped(spec)
    delta, total = report["deltas"][0][0], report["nets"][-1][0] + threshold
    if of_threshold:
        answer, rule = -weight(state, 0, 0, -1), "new T = T − ε × δ"
        numbers = f"{figure(threshold)} − {figure(rate)} × {factor(delta)}"
    else:
        answer, rule = weight(state, 0, 0, 0), "new W₁ = W₁ + ε × δ × x₁"
        numbers = f"{figure(w[0])} + {figure(rate)} × {factor(delta)} × 1"
    return Sheet(
        f"A perceptron sees this pattern. What is {'T' if of_threshold else 'W₁'} after the step?",
        dict(
            zip(("x₁", "x₂", "W₁", "W₂", "T", "ε", "target"), [*x, *w, threshold, rate, target], strict=True)
        ),
        ["First find the output: 1 if the weighted sum reaches T, or else 0.", "δ = target − output.", rule],
        [
            f"sum = {products(w, x)} = {figure(total)}",
            f"That {'reaches' if fires else 'is below'} T = {figure(threshold)}, so the output is {fires:g}.",
            f"δ = {target:g} − {fires:g} = {figure(delta)}",
            f"{rule} = {numbers} = {figure(answer)}",
        ],
        answer,
        spec,
    )


def perceptron_weight(dice: Dice) -> Sheet:
    return _perceptron(dice, of_threshold=False)


def perceptron_threshold(dice: Dice) -> Sheet:
    return _perceptron(dice, of_threshold=True)


def _chain(dice: Dice, *, of_hidden: bool) -> Sheet:
    """One input, one sigmoid hidden unit and one linear output."""
    (first,), (second,), target = dice.tenths(1), dice.tenths(1, 0.5, 1.5), dice.one(-1, 2, 3)
    rate = dice.one(0.1, 0.2, 0.5)
    model = {"kind": "backprop", "hidden": [1], "activation": "sigmoid", "output_activation": "linear"}
    settings = model | {"loss": "squared", "rate": rate, "batch": 1}
    spec = network(settings, [[1]], [[target]], [[[first]], [[second]]], [[0], [0]])
    _, state, report = stepped(spec)
    (h,), (y,) = report["activations"][-2:]
    (hidden_delta,), (delta,) = report["deltas"][-2:]
    if of_hidden:
        asked, answer, rule = "δ for h", hidden_delta, "δ for h = (δ for y) × (h → y) × h × (1 − h)"
        numbers = f"{factor(delta)} × {figure(second)} × {figure(h)} × {figure(1 - h)}"
    else:
        asked, answer = "the weight h → y after the step", weight(state, 1, 0, 0)
        rule = "new weight = weight − η × (δ for y) × h"
        numbers = f"{figure(second)} − {figure(rate)} × {factor(delta)} × {figure(h)}"
    return Sheet(
        f"A sigmoid unit h feeds a linear output y, whose bias is 0. What is {asked}?",
        {"h": round(h, 4), "h → y": second, "target": target} | ({} if of_hidden else {"η": rate}),
        ["A linear output is just its weighted sum: y = (h → y) × h.", "δ for y = y − target.", rule],
        [
            f"y = {figure(second)} × {figure(h)} = {figure(y)}",
            f"δ for y = {figure(y)} − {factor(target)} = {figure(delta)}",
            f"{rule} = {numbers} = {figure(answer)}",
        ],
        answer,
        spec,
    )


def backprop_weight(dice: Dice) -> Sheet:
    return _chain(dice, of_hidden=False)


def hidden_delta(dice: Dice) -> Sheet:
    return _chain(dice, of_hidden=True)


def context(dice: Dice) -> Sheet:
    x, (from_input, from_context) = dice.some(2, 0.5, 1, 2), dice.tenths(2)
    model = {"kind": "elman", "hidden": [1], "activation": "linear", "rate": 0}
    spec = network(model, [[x[0]], [x[1]]], [[1], [0]], [[[from_input, from_context]], [[1]]], [[0], [0]])
    report = stepped(spec, 2)[2]
    earlier, answer = report["context"][0], report["activations"][-2][0]
    return Sheet(
        "A linear hidden unit h, with no bias, has a context unit c that starts at 0. "
        "What is h after the second input?",
        {"first x": x[0], "second x": x[1], "x → h": from_input, "c → h": from_context},
        [
            "Find h for the first input, while c is 0.",
            "That h is copied to c. Then h = (x → h) × x + (c → h) × c.",
        ],
        [
            f"first h = {products([from_input, from_context], [x[0], 0])} = {figure(earlier)}",
            f"c = {figure(earlier)}, a copy of it",
            f"second h = {products([from_input, from_context], [x[1], earlier])} = {figure(answer)}",
        ],
        answer,
        spec,
    )
