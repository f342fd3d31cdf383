"""A tiny picture of each built-in task."""

import textwrap
from functools import cache

import numpy as np

from app.data.tasks import TaskData
from app.engine.problem import sample
from app.lab.items import predicts_next
from app.views.colour import CLASS_COLOURS
from app.views.marks import Axes, Box, Figure, Shape, Text, marker, stamped
from app.views.plane import padded, plane_of
from app.views.plots.gallery import bitmap
from app.views.plots.points import classes_for, heights

SIDE = 40


@cache
def thumbnail(name: str) -> Figure:
    dataset = TaskData(name=name).dataset()
    figure, box = Figure(SIDE, SIDE, dataset.about.title), Box(1, 1, SIDE - 2, SIDE - 2)
    if dataset.about.labels and (predicts_next(dataset) or len(dataset) == 1):
        joiner = dataset.about.sequence.joiner if dataset.about.sequence else ""
        text = textwrap.wrap(joiner.join(dataset.about.labels[:12]), 5)[:2]
        figure.add(
            *(
                Text(SIDE / 2, 31 - 7 * len(text) + 14 * row, words, "small tint c1 centre")
                for row, words in enumerate(text)
            )
        )
        return figure
    if dataset.about.image:
        figure.add(
            *bitmap(
                Box(5, 5, SIDE - 10, SIDE - 10),
                dataset.inputs[0 if dataset.about.sequence is None else 4],
                dataset.about.image,
            )
        )
        return figure
    plane = plane_of(dataset)
    points = heights(dataset, plane, 0)
    kept = sample(np.arange(len(points)), 150)
    pixels, rows = Axes(box, *padded(points)).place(points)[kept], plane.rows[kept]
    if found := classes_for(dataset, 0):
        kinds = found[0][rows]
    elif dataset.targets.size and len(plane.origin) > 1:
        kinds = (dataset.targets[rows, 0] > 0).astype(np.int64)
    else:
        kinds = np.full(len(rows), 1)
    for kind in np.unique(kinds).tolist():
        shape, style = (marker(kind, 4.5), "point") if len(rows) <= 4 else ("h0", "speck")
        figure.add(Shape(stamped(pixels[kinds == kind], shape), f"{style} c{kind % len(CLASS_COLOURS)}"))
    return figure
