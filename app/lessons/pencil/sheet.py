"""A pencil exercise, and the tools for making one with the engine."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.data.inline import InlineData
from app.engine.state import State
from app.runs.begin import begin
from app.runs.replay import state_at
from app.runs.run import Run
from app.runs.spec import Spec


@dataclass(frozen=True)
class Sheet:
    question: str
    given: dict[str, float]
    hints: list[str]
    working: list[str]
    answer: float  # read from the engine
    spec: Spec  # the same network, for the playground

    def accepts(self, value: float) -> bool:
        """Three decimals are enough, whichever way the last is rounded."""
        return abs(value - self.answer) <= 0.001


class Dice:
    """Fresh numbers that are kind to a pencil."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    def tenths(self, count: int, low: float = -0.9, high: float = 0.9) -> list[float]:
        """Never 0, which would hide a mistake in whatever it multiplies."""
        return self.some(count, *(n / 10 for n in range(round(10 * low), round(10 * high) + 1) if n))

    def some(self, count: int, *options: float) -> list[float]:
        return [self.one(*options) for _ in range(count)]

    def one(self, *options: float) -> float:
        return options[self._rng.integers(len(options))]


def network(
    model: dict[str, Any],
    inputs: list[list[float]],
    targets: list[list[float]] | None = None,
    weights: list[list[list[float]]] | None = None,
    biases: list[list[float]] | None = None,
) -> Spec:
    data = {"title": "Pencil exercise", "inputs": inputs, "targets": targets}
    start = {"weights": weights, "biases": biases} if weights else None
    return Spec.model_validate({"model": model, "data": data, "start": start, "order": "fixed"})


def stepped(spec: Spec, steps: int = 1) -> tuple[Run, State, dict[str, Any]]:
    """The run, its state after some steps, and the numbers of the last step."""
    assert isinstance(spec.data, InlineData)
    run = begin(spec, None, spec.data.dataset())
    state = state_at(run, steps)
    return run, state, run.model.report(state)


def weight(state: State, layer: int, to: int, source: int) -> float:
    return float(state.layout.matrix(state.weights, layer)[to, source])
