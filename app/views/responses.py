"""What every unit does at every point of the plane."""

from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from app.data.columns import spans
from app.engine.arrays import Floats
from app.engine.layout import Unit
from app.engine.state import State
from app.runs.material import Material
from app.views.plane import plane_of
from app.views.scene import Scene

TILE = 22  # pixels across a unit's own map; every side below is a whole number of its steps
WORK = 6_000_000  # points × weights


@dataclass(frozen=True, eq=False)
class Responses:
    levels: list[slice]
    net: Floats  # [row][column][unit]
    activity: Floats

    def of(self, unit: Unit) -> tuple[Floats, Floats]:
        place = self.levels[unit[0]].start + unit[1]
        return self.net[..., place], self.activity[..., place]

    def tiles(self, level: int) -> Floats:
        """Small maps of one level, as [unit][row][column]."""
        every = (self.activity.shape[1] - 1) // (TILE - 1)
        maps = self.activity[::every, ::every, self.levels[level]]
        return np.broadcast_to(maps, (TILE, *maps.shape[1:])).transpose(2, 0, 1)


@lru_cache(maxsize=16)
def _grid(material: Material, side: int) -> Floats:
    return material.network_inputs(plane_of(material.dataset).grid(side))


def respond(scene: Scene, state: State) -> Responses:
    layout = scene.layout
    # Hidden threshold units make corners, which need a finer grid than curves do.
    fine = "threshold" in layout.activations[:-1] or scene.run.dataset.inputs.shape[1] == 1
    sides = (169, 64, 43) if fine else (64, 43) if layout.depth > 1 or layout.sizes[0] > 2 else (43,)
    side = next((side for side in sides if side**2 * layout.weight_count <= WORK), TILE)
    net, activity = scene.model.respond(
        state, _grid(scene.run.material, side), slice(0, layout.levels[-1].stop)
    )
    return Responses(
        layout.levels, net.reshape(-1, side, net.shape[1]), activity.reshape(-1, side, net.shape[1])
    )


_responses: WeakKeyDictionary[Scene, Responses] = WeakKeyDictionary()


def responses_of(scene: Scene) -> Responses:
    """Worked out once for the drawing and the plot."""
    return _responses.get(scene) or _responses.setdefault(scene, respond(scene, scene.now.state))


def midpoints(scene: Scene) -> Floats:
    """For each output, the activity at which its answer changes, or 0 if it gives no yes or no."""
    middle = np.zeros(scene.layout.sizes[-1])
    for column, units in spans(scene.run.dataset.about.target_columns if scene.model.supervised else []):
        middle[units] = column.midpoint if column.categories and column.width == 1 else 0.0
    return middle


def shades(scene: Scene, level: int, activity: Floats) -> Floats:
    """Activity, units last, on the colour scale. A yes-or-no output runs from orange to blue."""
    if level == 0:
        return activity / scene.run.material.problem.reach.clip(1)
    if level < scene.layout.depth:
        return activity
    middle = midpoints(scene)
    return (activity - middle) / np.where(middle == 0.5, 0.5, 1)
