"""The flat view of a dataset's inputs on which points and maps are drawn."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from app.data.columns import unit_names
from app.data.dataset import Dataset
from app.engine.arrays import Floats, Ints
from app.engine.problem import sample
from app.lab.projection import principal_axes

MOST_POINTS = 600


@dataclass(frozen=True, eq=False)
class Plane:
    """One or two inputs are shown in the user's own units, and more by two principal components."""

    origin: Floats  # the input that is drawn at (0, 0)
    axes: Floats  # the change of input for a step of 1 along each axis
    names: tuple[str, str]
    rows: Ints  # the ones that are drawn
    inputs: Floats

    @property
    def is_projection(self) -> bool:
        return len(self.origin) > 2

    def project(self, inputs: Floats) -> Floats:
        lengths = (self.axes**2).sum(axis=1)
        return (inputs - self.origin) @ self.axes.T / np.where(lengths > 0, lengths, 1)

    @cached_property
    def points(self) -> Floats:
        return self.project(self.inputs)

    @cached_property
    def bounds(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return padded(self.points)

    def grid(self, side: int) -> Floats:
        """Inputs that cover the plane, row by row from the top left. With one input, a single row."""
        (left, bottom), (right, top) = self.bounds
        x, y = np.meshgrid(
            np.linspace(left, right, side), np.linspace(top, bottom, side if len(self.origin) > 1 else 1)
        )
        return self.origin + np.column_stack([x.ravel(), y.ravel()]) @ self.axes


def padded(points: Floats) -> tuple[tuple[float, float], tuple[float, float]]:
    low, high = points.min(axis=0), points.max(axis=0)
    # A few points, as in a truth table, need room around them for the boundary to be seen.
    margin = (high - low) * (0.3 if len(points) <= 8 else 0.08)
    margin = np.where(margin > 1e-9 * abs(high), margin, np.maximum(1, abs(high) / 10))
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return (left, bottom), (right, top)


_planes: WeakKeyDictionary[Dataset, dict[bool, Plane]] = WeakKeyDictionary()


def plane_of(dataset: Dataset, *, through_zero: bool = False) -> Plane:
    """`through_zero` keeps the network's own units and origin, so that weight vectors can be drawn."""
    known = _planes.setdefault(dataset, {})
    if through_zero not in known:
        known[through_zero] = _find_plane(dataset, through_zero)
    return known[through_zero]


def _find_plane(dataset: Dataset, through_zero: bool) -> Plane:
    rows = sample(np.arange(len(dataset)), MOST_POINTS)
    inputs, columns = dataset.inputs[rows], dataset.about.input_columns
    count = inputs.shape[1]
    if count > 2:
        origin = np.zeros(count) if through_zero else inputs.mean(axis=0)
        axes, shares = principal_axes(inputs - origin)
        first, second = (
            f"principal component {number + 1} ({share:.0%})" for number, share in enumerate(shares)
        )
        if np.allclose(shares, 1 / count):
            # A full truth table is equally wide every way. Seen along its edges, its corners would coincide.
            angles = np.arange(count) * 2.4
            axes = np.linalg.qr(np.column_stack([np.cos(angles), np.sin(angles)]))[0].T
            first, second = "a slanted view, across", "a slanted view, up"
        return Plane(origin, axes, (first, second), rows, inputs)
    origin, axes = np.zeros(count), np.eye(2, count)
    for place, column in enumerate(columns):
        # Beyond these scales the squares in `project` would overflow.
        if not through_zero and column.categories is None and 1e-100 < column.scale < 1e100:
            origin[place], axes[place, place] = -column.centre / column.scale, 1 / column.scale
    names = [*unit_names(columns), ""]
    return Plane(origin, axes, (names[0], names[1]), rows, inputs)
