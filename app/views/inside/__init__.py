"""The Inside panel: one analysis of one level. Nothing here runs unless the panel is open."""

from collections.abc import Callable
from typing import Any, NamedTuple

from app.lab.analyses import ANALYSES, Subject
from app.lab.items import checked_level, has_moving_objects
from app.runs.run import Run
from app.views.inside.grids import draw_grid, draw_hinton, draw_tuning
from app.views.inside.groups import draw_errors, draw_scatter, draw_tree
from app.views.marks import Figure, Text, clipped
from app.views.scene import Scene


class Way(NamedTuple):
    label: str
    caption: str
    draw: Callable[[Figure, Any], None]


WAYS = {
    "activations": Way("Activation by pattern", "Activity of each unit, for each pattern", draw_grid),
    "hinton": Way("Hinton diagram", "A row of weights for each unit", draw_hinton),
    "space": Way("Hidden space", "Patterns, and the next unit's line", draw_scatter),
    "pca": Way("Principal components", "Patterns along the two widest directions", draw_scatter),
    "dendrogram": Way("Dendrogram", "Similar activity joins low down", draw_tree),
    "similarity": Way("Similarity", "Cosine between patterns' activity", draw_grid),
    "errors": Way("Errors", "", draw_errors),
    "tuning": Way("By object and position", "Where each unit fires", draw_tuning),
}


def ways_for(run: Run) -> dict[str, Way]:
    return {name: way for name, way in WAYS.items() if name != "tuning" or has_moving_objects(run.dataset)}


def level_shown(scene: Scene) -> int:
    level = scene.view.level
    return checked_level(scene.now, None if level is None else min(level, scene.layout.depth))


def draw_inside(scene: Scene) -> Figure:
    name = scene.view.inside if scene.view.inside in ways_for(scene.run) else "activations"
    way, (width, height) = WAYS[name], scene.view.detail_size
    figure = Figure(
        width, height, way.label, [Text(4, 13, clipped(way.caption, int(width * 0.45 / 5.6)), "note")]
    )
    way.draw(figure, ANALYSES[name](Subject(scene.now, level_shown(scene), scene.anchor)))
    return figure
