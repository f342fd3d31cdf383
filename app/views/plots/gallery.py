"""Patterns that are pictures, each beside what the network makes of it."""

import numpy as np

from app.data.columns import decode_rows
from app.engine.arrays import Floats
from app.views.colour import png, signed
from app.views.marks import Box, Figure, Mark, Picture, Shape, Text, clipped
from app.views.responses import shades
from app.views.scene import Scene


def bitmap(box: Box, values: Floats, shape: tuple[int, int], ref: str = "") -> list[Mark]:
    box = box.fitted(shape[1], shape[0])
    return [Picture(box, png(signed(values).reshape(shape)), "pixels", ref), Shape(box.d, "edge")]


def comparison(scene: Scene, columns: dict[str, tuple[Floats, tuple[int, int]]]) -> Figure:
    """A row of pictures for each of the first patterns."""
    width, height = scene.view.plot_size
    figure, share = Figure(width, height, ", ".join(columns)), width / len(columns)
    for place, (title, (rows, shape)) in enumerate(columns.items()):
        figure.add(Text((place + 0.5) * share, 13, title, "heading centre"))
        pitch = min((height - 24) / len(rows), share)
        for row, values in enumerate(rows):
            figure.add(
                *bitmap(
                    Box(place * share + 8, 24 + row * pitch, share - 16, pitch - 10),
                    values,
                    shape,
                    f"look:{row}",
                )
            )
    return figure


def gallery(scene: Scene) -> Figure:
    dataset, (width, height) = scene.run.dataset, scene.view.plot_size
    about, depth = dataset.about, scene.layout.depth
    assert about.image
    rows = np.arange(min(len(dataset), 5 if about.target_image else 20))
    outputs = scene.model.predict(scene.now.state, scene.run.material.patterns.inputs[rows])
    if about.target_image:
        pictures = {"Recalled": outputs, "Target": dataset.targets[rows]}
        shaded = {
            title: (shades(scene, depth, values), about.target_image) for title, values in pictures.items()
        }
        return comparison(scene, {"Cue": (dataset.inputs[rows], about.image), **shaded})

    figure = Figure(width, height, "Each picture, with the network's answer")
    across = int(np.ceil(np.sqrt(len(rows))))
    cell = width / across, (height - 22) / -(-len(rows) // across)
    figure.add(Text(8, 13, "The network's answers", "heading"))
    answers, wanted = (
        decode_rows(about.target_columns, values) for values in (outputs, dataset.targets[rows])
    )
    for row in rows.tolist():
        box = Box(row % across * cell[0] + 8, 24 + row // across * cell[1], cell[0] - 16, cell[1] - 24)
        verdict = "" if not dataset.has_classes else " ✓" if answers[row] == wanted[row] else " ✗"
        answer = clipped(
            " ".join(f"{cell:.2f}" if isinstance(cell, float) else cell for cell in answers[row]),
            int(cell[0] / 7),
        )
        figure.add(
            *bitmap(box, dataset.inputs[row], about.image, f"look:{row}"),
            Text(box.middle[0], box.bottom + 14, answer + verdict, "centre"),
        )
    return figure
