"""The work that everyone is given."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from app.data.dataset import Dataset
from app.data.tasks import TaskData
from app.engine.arrays import Floats
from bench.specs import CLASSROOM_POINTS, Json, endless, shape


class Workload(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def patterns(self) -> int:
        """Steps in an epoch."""

    def spec(self, steps: int) -> Json:
        """Our side of the work, for a run of this length."""


@dataclass(frozen=True)
class Layered:
    """Tanh hidden units, a linear output, ½ squared error and plain descent: every peer has exactly these."""

    sizes: tuple[int, ...]
    batch: int
    patterns: int = CLASSROOM_POINTS
    rate: float = 0.01

    @property
    def name(self) -> str:
        return f"{shape(self.sizes)} {'online' if self.batch == 1 else f'at batch {self.batch}'}"

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.sizes[1:-1]

    @cached_property
    def inputs(self) -> Floats:
        return np.random.default_rng(0).uniform(-1, 1, (self.patterns, self.sizes[0]))

    @cached_property
    def targets(self) -> Floats:
        return (self.inputs[:, :1] * self.inputs[:, 1:2] > 0).astype(np.float64)

    @property
    def data(self) -> Json:
        return {"inputs": self.inputs.tolist(), "targets": self.targets.tolist()}

    def spec(self, steps: int) -> Json:
        rule = {"activation": "tanh", "output_activation": "linear", "loss": "squared"}
        return endless(
            "backprop", self.data, hidden=list(self.hidden), batch=self.batch, rate=self.rate, **rule
        )


@dataclass(frozen=True)
class Map:
    """A square Kohonen map, trained online, whose Gaussian neighbourhood shrinks over the whole run."""

    side: int
    width: int
    patterns: int = 500
    rate: float = 0.5

    @property
    def name(self) -> str:
        return f"Kohonen {self.side}×{self.side}×{self.width}"

    @property
    def radius(self) -> float:
        return self.side / 2

    @cached_property
    def inputs(self) -> Floats:
        return np.random.default_rng(0).random((self.patterns, self.width))

    def spec(self, steps: int) -> Json:
        # MiniSom's radius ends at 1. A smaller one would let our kernel skip more units.
        schedule = {"rate": self.rate, "radius": self.radius, "final_radius": 1, "steps": steps}
        return endless(
            "kohonen", {"inputs": self.inputs.tolist()}, rows=self.side, cols=self.side, **schedule
        )


@dataclass(frozen=True)
class Words:
    """Elman's sentences: sigmoid hidden units, softmax outputs and cross-entropy, online, one step back."""

    hidden: int = 150
    rate: float = 0.02

    @property
    def name(self) -> str:
        return f"Elman's words, {self.hidden} hidden"

    @cached_property
    def dataset(self) -> Dataset:
        return TaskData(name="sentences").dataset()

    @property
    def patterns(self) -> int:
        return len(self.dataset)

    def spec(self, steps: int) -> Json:
        return endless(
            "elman", {"name": "sentences"}, hidden=[self.hidden], activation="sigmoid", rate=self.rate
        )
