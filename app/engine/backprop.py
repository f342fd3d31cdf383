"""Backpropagation (Rumelhart, Hinton & Williams 1986): activity flows forward, and blame flows back.

    blame = ∂J/∂activity        δ = ∂J/∂net = blame × slope        gradient = δ × the source's activity

An output's blame comes from the loss J. A hidden unit's is the sum of weight × δ over the units it feeds.
"""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from app import limits
from app.engine.activations import SOFTMAX, Activation, OutputActivation, slope
from app.engine.arrays import Floats, Indices, inlined, kernel
from app.engine.descent import (
    ADAM_FLOOR,
    IN_BATCH,
    UPDATES,
    Descent,
    Memory,
    adam_boosts,
    blank_memory,
    descend,
)
from app.engine.layers import forward, has_run_away, present
from app.engine.layout import Layout, Plan
from app.engine.model import (
    UPDATE,
    Evaluation,
    Model,
    Phase,
    Score,
    Verdict,
    require_targets,
    rounded,
    squared_error,
)
from app.engine.problem import Patterns, Problem
from app.engine.state import State
from app.errors import InputError
from app.fields import Number, OneOrTyped, Typed, setting


@kernel
def train(
    plan: Plan,
    weights: Floats,
    plastic: Floats,
    penalised: Floats,
    inputs: Floats,
    targets: Floats,
    order: Indices,
    cross_entropy: bool,
    how: Descent,
    memory: Memory,
    net: Floats,
    activity: Floats,
    blame: Floats,
    delta: Floats,
) -> int:
    gradient, tally = memory.gradient, memory.tally
    for step in range(len(order)):
        pattern = order[step]
        present(plan, inputs, pattern, activity)
        forward(plan, weights, net, activity)
        blame_outputs(plan[len(plan) - 1], targets, pattern, cross_entropy, net, activity, blame, delta)
        backward(plan, weights, net, activity, blame, delta)
        add_gradient(plan, activity, delta, gradient, tally[IN_BATCH] == 0)
        tally[IN_BATCH] += 1
        if tally[IN_BATCH] >= how.batch:
            descend(weights, plastic, penalised, how, memory)
            if has_run_away(weights):
                return step
    return len(order)


@inlined
def blame_outputs(
    layer: Any,
    targets: Floats,
    pattern: int,
    cross_entropy: bool,
    net: Floats,
    activity: Floats,
    blame: Floats,
    delta: Floats,
) -> None:
    shared = 0.0  # softmax outputs compete, so each one's δ depends on all their blames
    for j in range(layer.count):
        unit = layer.first + j
        blame[unit] = activity[unit] - targets[pattern, j]
        shared += blame[unit] * activity[unit]
    for unit in range(layer.first, layer.first + layer.count):
        if cross_entropy:
            delta[unit] = blame[unit]  # this loss is chosen so that the slope cancels
        elif layer.activation == SOFTMAX:
            delta[unit] = (blame[unit] - shared) * activity[unit]
        else:
            delta[unit] = blame[unit] * slope(layer.activation, net[unit], activity[unit])


@inlined
def backward(
    plan: Plan, weights: Floats, net: Floats, activity: Floats, blame: Floats, delta: Floats
) -> None:
    for number in range(len(plan) - 1, 0, -1):
        above, layer = plan[number], plan[number - 1]
        for j in range(layer.count):
            unit = layer.first + j
            total = 0.0
            for k in range(above.count):
                total += weights[above.offset + k * above.width + j] * delta[above.first + k]
            blame[unit] = total
            delta[unit] = total * slope(layer.activation, net[unit], activity[unit])


@inlined
def add_gradient(plan: Plan, activity: Floats, delta: Floats, gradient: Floats, new_batch: bool) -> None:
    kept = 0.0 if new_batch else 1.0
    for number in range(len(plan)):
        layer = plan[number]
        for j in range(layer.count):
            row, unit_delta = layer.offset + j * layer.width, delta[layer.first + j]
            for i in range(layer.width):
                gradient[row + i] = kept * gradient[row + i] + unit_delta * activity[layer.source + i]


Size = Annotated[int, Field(ge=1, le=limits.LAYER_UNITS)]
PerLayer = Annotated[list[Activation], Field(max_length=limits.HIDDEN_LAYERS)]


class Backprop(Model):
    kind: Literal["backprop"] = "backprop"
    hidden: Annotated[list[Size], Typed] = setting(
        [4],
        "Hidden layers",
        "Units in each hidden layer, such as 4, 2.",
        main=True,
        max_length=limits.HIDDEN_LAYERS,
    )
    activation: Annotated[Activation | PerLayer, OneOrTyped] = setting(
        "tanh",
        "Activation",
        "What hidden units do with their net input: one for all, or one a layer.",
        main=True,
    )
    rate: Number = setting(
        0.1, "Learning rate η", "The size of each step downhill.", main=True, ge=0, le=1e12
    )
    output_activation: OutputActivation = setting(
        "sigmoid", "Output activation", "What output units do with their net input."
    )
    loss: Literal["squared", "cross_entropy"] = setting(
        "cross_entropy", "Loss", "How error is measured. Cross-entropy needs sigmoid or softmax outputs."
    )
    momentum: Number = setting(
        0.0, "Momentum μ", "The share of the last change that is repeated.", ge=0, lt=1
    )
    batch: int = setting(
        1,
        "Batch size",
        "Consecutive patterns whose gradients are averaged for one update.",
        ge=1,
        le=limits.ROWS,
    )
    optimiser: Literal["descent", "adam"] = setting(
        "descent", "Optimiser", "Adam gives each weight a step size of its own."
    )
    l1: Number = setting(
        0.0, "L1 penalty", "Pushes weights to exactly zero. Biases are spared.", ge=0, le=1e6
    )
    l2: Number = setting(
        0.0, "L2 penalty", "Weight decay: shrinks large weights most. Biases are spared.", ge=0, le=1e6
    )
    direct_links: bool = setting(False, "Direct links", "Also link each input straight to each output.")
    learn_biases: bool = setting(True, "Learn biases", "If off, biases keep their starting values.")
    spread: Number = setting(
        1.0,
        "Starting spread",
        "Weights start at random within plus or minus this.",
        restarts=True,
        ge=0,
        le=1e6,
    )
    scale_spread: bool = setting(
        True, "Scale the spread", "Narrow the spread for large layers (Glorot & Bengio 2010).", restarts=True
    )

    title = "Backprop"
    summary = "Layers of units that share out the blame for each error."
    task_groups = ("plane", "logic", "curves", "bitmaps", "pairs", "real")
    first_task = "circle"
    can_have_hidden_layers = True

    @property
    def error_name(self) -> str:
        return "squared error" if self.loss == "squared" else "cross-entropy"

    @property
    def unused_settings(self) -> set[str]:
        unused = {"momentum"} if self.optimiser == "adam" else set()
        return unused if self.hidden else unused | {"activation", "direct_links"}

    @classmethod
    def suggest(cls, problem: Problem, chosen: dict[str, Any]) -> dict[str, Any]:
        targets = problem.patterns.targets
        natural = {"choice": "softmax", "binary": "sigmoid"}.get(problem.target_kind, "linear")
        if natural == "softmax" and not np.allclose(targets.sum(axis=1), 1):
            natural = "sigmoid"
        if natural == "sigmoid" and targets.min() < 0:
            natural = "tanh"
        if chosen.get("loss") == "cross_entropy" and natural != "softmax":
            natural = "sigmoid"
        output = chosen.get("output_activation", natural)
        classifies = (
            problem.target_kind != "numbers" and output == natural and output in ("sigmoid", "softmax")
        )
        loss = chosen.get("loss", "cross_entropy" if classifies else "squared")
        few = problem.count <= 50
        # Unsquashed outputs overshoot at a rate that squashed ones need.
        rate = 0.03 if output not in ("sigmoid", "softmax") else 0.1 if few else 0.3
        return {
            "hidden": [int(np.clip(problem.input_count + problem.output_count, 5, 12))],
            "output_activation": output,
            "loss": loss,
            "batch": 1 if few else 10,
            "rate": 0.01
            if chosen.get("optimiser") == "adam"
            else rounded(rate / max(1, problem.power / 25) ** 0.5),
        }

    def layout(self, problem: Problem) -> Layout:
        require_targets(problem, "Backprop")
        hidden = (
            self.activation if isinstance(self.activation, list) else [self.activation] * len(self.hidden)
        )
        if len(hidden) != len(self.hidden):
            raise InputError(
                "model.activation",
                f"There are {len(self.hidden)} hidden layers and {len(hidden)} activations. "
                "Give one for each layer, or one for all.",
            )
        self._check_outputs(problem.patterns.targets)
        sizes = (problem.input_count, *self.hidden, problem.output_count)
        return Layout(sizes, (*hidden, self.output_activation), direct=self.direct_links)

    def _check_outputs(self, targets: Floats) -> None:
        if self.output_activation == "softmax" and targets.shape[1] < 2:
            raise InputError(
                "model.output_activation",
                "Softmax shares 1 among several outputs, and there is only one. Use sigmoid.",
            )
        if self.loss == "squared":
            return
        if self.output_activation not in ("sigmoid", "softmax"):
            raise InputError(
                "model.loss",
                "Cross-entropy needs sigmoid or softmax outputs. Change them, or use squared error.",
            )
        if targets.min() < 0 or targets.max() > 1:
            raise InputError("model.loss", "Cross-entropy needs targets from 0 to 1. Use squared error.")
        if self.output_activation == "softmax" and not np.allclose(targets.sum(axis=1), 1):
            raise InputError(
                "model.output_activation",
                "With softmax and cross-entropy, each pattern's targets must add up to 1. Use sigmoid.",
            )

    def check_trainable(self, layout: Layout) -> None:
        if "threshold" in layout.activations and self.rate > 0:
            raise InputError(
                "model.output_activation" if self.output_activation == "threshold" else "model.activation",
                "Backprop cannot train threshold units: their slope is zero everywhere, so no blame passes "
                "through them. Choose sigmoid units, or set the rate to 0 to run the network forward only.",
            )

    def first_weights(self, layout: Layout, problem: Problem, rng: np.random.Generator) -> Floats:
        weights = rng.uniform(-self.spread, self.spread, layout.weight_count)
        for layer in range(layout.depth if self.scale_spread else 0):
            matrix = layout.matrix(weights, layer)
            matrix *= np.sqrt(6 / sum(matrix.shape))
        if self.scale_spread:
            # Large inputs would start the first layer saturated, where its slope is nil.
            layout.links(weights, 0)[:] /= max(1, problem.power / problem.input_count) ** 0.5
        return weights

    def first_memory(self, layout: Layout) -> dict[str, Floats]:
        return blank_memory(layout)

    def memory_after_edit(self, state: State, earlier: Model) -> dict[str, Floats]:
        same_optimiser = isinstance(earlier, Backprop) and earlier.optimiser == self.optimiser
        return state.memory if same_optimiser else self.first_memory(state.layout)

    def with_hidden_layers(self, sizes: list[int], activations: list[str]) -> Model:
        shared = activations[0] if len(set(activations)) == 1 else activations
        return Backprop.model_validate(self.model_dump() | {"hidden": sizes, "activation": shared or "tanh"})

    def watchable_speed(self, problem: Problem) -> float:
        return max(100, 4 * problem.count)

    def blank_trace(self, layout: Layout) -> dict[str, Floats]:
        return {name: layout.blank() for name in ("net", "activity", "blame", "delta")}

    def train(self, state: State, patterns: Patterns, order: Indices, step: int) -> int:
        is_link = state.layout.is_link
        plastic = state.wiring.plastic if self.learn_biases else state.wiring.plastic * is_link
        network = state.layout.plan, state.weights, plastic, is_link
        how = Descent(self.rate, self.batch, self.momentum, self.l1, self.l2, self.optimiser == "adam")
        rule = self.loss == "cross_entropy", how, Memory(**state.memory)
        trace = state.trace["net"], state.trace["activity"], state.trace["blame"], state.trace["delta"]
        return train(*network, patterns.inputs, patterns.targets, order, *rule, *trace)

    def evaluate(self, state: State, patterns: Patterns) -> Evaluation:
        nets, outputs = self.respond(state, patterns.inputs, state.layout.levels[-1])
        return Evaluation(self.losses(nets, outputs, patterns.targets), outputs)

    def losses(self, nets: Floats, outputs: Floats, targets: Floats) -> Floats:
        """J for each pattern. Cross-entropy starts from net inputs, where a sure output cannot give ln 0."""
        if self.loss == "squared":
            return squared_error(outputs, targets)
        if self.output_activation == "softmax":
            leading = nets.max(axis=1, keepdims=True) - np.log(outputs.max(axis=1, keepdims=True))
            return (targets * (leading - nets)).sum(axis=1)
        return (np.logaddexp(0, nets) - targets * nets).sum(axis=1)

    def adam_averages(self, state: State, place: int) -> tuple[float, float]:
        """The top and bottom of the fraction by which Adam last moved a weight."""
        memory = Memory(**state.memory)
        mean_boost, square_boost = adam_boosts(memory.tally[UPDATES])
        return memory.velocity[place] * mean_boost, abs(
            memory.square[place] * square_boost
        ) ** 0.5 + ADAM_FLOOR

    def report(self, state: State) -> dict[str, Any]:
        layout, trace, gradient = state.layout, state.trace, state.memory["gradient"]
        return {
            "nets": layout.unit_lists(trace["net"]),
            "activations": layout.unit_lists(trace["activity"]),
            "blames": layout.unit_lists(trace["blame"]),
            "deltas": layout.unit_lists(trace["delta"]),
            "weight_gradients": layout.weight_lists(gradient),
            "bias_gradients": layout.bias_lists(gradient),
            "in_batch": int(state.memory["tally"][IN_BATCH]),
        }

    def phases(self, layout: Layout) -> list[Phase]:
        hidden = range(layout.depth - 1)
        names = ["Hidden"] if len(hidden) == 1 else [f"Hidden {layer + 1}" for layer in hidden]
        return [
            Phase("input", "Input"),
            *(Phase("forward", name, layer) for layer, name in enumerate([*names, "Output"])),
            Phase("error", "Error", teaches=True),
            *(
                Phase("back", names[layer].replace("Hidden", "Back"), layer + 1, True)
                for layer in reversed(hidden)
            ),
            UPDATE,
        ]

    def plots(self, problem: Problem) -> tuple[str, ...]:
        return ("response",)

    def judge(self, state: State, problem: Problem, score: Score) -> Verdict | None:
        if score.accuracy == 1 and score.error < (0.005 if self.loss == "squared" else 0.02):
            return Verdict(
                "converged", "Converged", "Every training pattern is right, and the error is small."
            )
        if score.accuracy is None and score.error < 0.001 * problem.patterns.targets.var(axis=0).sum():
            return Verdict("converged", "Converged", "The outputs follow the training targets closely.")
        return None
