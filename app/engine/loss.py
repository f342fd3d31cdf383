"""What the networks that learn by backprop share: their outputs, their loss and their starting weights."""

from typing import Any, Literal

import numpy as np

from app.engine.activations import OutputActivation
from app.engine.arrays import Floats
from app.engine.layout import Layout
from app.engine.model import Evaluation, Model, require_targets, squared_error
from app.engine.problem import Patterns, Problem
from app.engine.state import State
from app.errors import InputError
from app.fields import Number, setting


class LossMinimiser(Model):
    output_activation: OutputActivation = setting(
        "sigmoid", "Output activation", "What output units do with their net input."
    )
    loss: Literal["squared", "cross_entropy"] = setting(
        "cross_entropy", "Loss", "How error is measured. Cross-entropy needs sigmoid or softmax outputs."
    )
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

    @property
    def error_name(self) -> str:
        return "squared error" if self.loss == "squared" else "cross-entropy"

    @classmethod
    def suggest_outputs(cls, problem: Problem, chosen: dict[str, Any]) -> dict[str, Any]:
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
        return {"output_activation": output, "loss": loss}

    def check_targets(self, problem: Problem) -> None:
        require_targets(problem, self.title)
        targets = problem.patterns.targets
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

    def first_weights(self, layout: Layout, problem: Problem, rng: np.random.Generator) -> Floats:
        weights = rng.uniform(-self.spread, self.spread, layout.weight_count)
        for layer in range(layout.depth if self.scale_spread else 0):
            matrix = layout.matrix(weights, layer)
            matrix *= np.sqrt(6 / sum(matrix.shape))
        if self.scale_spread and problem.is_unscaled:
            # Start as if the inputs were standardised, with each unit's boundary running through the data.
            inputs, first = problem.patterns.inputs, layout.matrix(weights, 0)
            spreads = np.maximum(inputs.std(axis=0), problem.reach / 20)
            first[:, : problem.input_count] /= np.where(spreads > 0, spreads, 1)
            first[:, -1] -= first[:, : problem.input_count] @ inputs.mean(axis=0)
        elif self.scale_spread:
            # Large inputs would start the first layer saturated, where its slope is nil.
            layout.links(weights, 0)[:] /= max(1, problem.power / problem.input_count) ** 0.5
        return weights

    def blank_trace(self, layout: Layout) -> dict[str, Floats]:
        return {name: layout.blank() for name in ("net", "activity", "blame", "delta")}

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

    def report(self, state: State) -> dict[str, Any]:
        traced = {"nets": "net", "activations": "activity", "blames": "blame", "deltas": "delta"}
        return {name: state.layout.unit_lists(state.trace[key]) for name, key in traced.items()}
