"""Everything that a network is at one step."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from app.engine.arrays import Flags, Floats
from app.engine.layout import Layout


@dataclass(frozen=True, eq=False)
class Wiring:
    """What has been done to each weight by hand. Training never changes it."""

    frozen: Flags
    cut: Flags
    damage: Floats  # what healing adds back
    absent: Flags

    @classmethod
    def intact(cls, layout: Layout) -> Self:
        count = layout.weight_count
        return cls(np.zeros(count, np.bool_), np.zeros(count, np.bool_), np.zeros(count), layout.absent)

    @cached_property
    def plastic(self) -> Floats:
        """1 where a weight may learn and 0 elsewhere, so that kernels multiply instead of branching."""
        return (~(self.frozen | self.cut | self.absent)).astype(np.float64)

    @cached_property
    def all_plastic(self) -> bool:
        return bool(self.plastic.all())


@dataclass(frozen=True, eq=False)
class State:
    """Kernels write only to the arrays of a fresh copy, so a state can be shared freely."""

    layout: Layout
    weights: Floats
    wiring: Wiring
    memory: dict[str, Floats]  # whatever else the future depends on, such as momentum
    trace: dict[str, Floats] = field(default_factory=dict)  # the numbers of the step that led here
    step: int = 0
    pattern: int | None = None  # the one that the trace is about
    diverged: bool = False  # the next step would make the weights run away

    def working_copy(self, trace: dict[str, Floats]) -> Self:
        memory = {name: values.copy() for name, values in self.memory.items()}
        return replace(self, weights=self.weights.copy(), memory=memory, trace=trace)

    @property
    def cut_units(self) -> Flags:
        """The first layer's units whose weights are all cut."""
        return np.asarray(self.layout.matrix(self.wiring.cut, 0).all(axis=1))

    @property
    def nbytes(self) -> int:
        arrays = [self.weights, *self.memory.values(), *self.trace.values()]
        return sum(array.nbytes + 200 for array in arrays) + 1000  # with Python's own share
