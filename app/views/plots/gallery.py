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


def gallery(scene: Scene) -> Figure:
    dataset, (width, height) = scene.run.dataset, scene.view.plot_size
    about, depth = dataset.about, scene.layout.depth
    assert about.image
    rows = np.arange(min(len(dataset), 5 if about.target_image else 20))
    outputs = scene.model.predict(scene.now.state, scene.run.material.patterns.inputs[rows])
    figure = Figure(width, height, "Each cue, with the network's answer")
    if about.target_image:
        pitch, third = (height - 24) / len(rows), width / 3
        figure.add(
            *(
                Text((place + 0.5) * third, 13, name, "heading centre")
                for place, name in enumerate(("Cue", "Recalled", "Target"))
            )
        )
        for row in rows.tolist():
            pictures = (
                (dataset.inputs[row], about.image),
                (shades(scene, depth, outputs[row]), about.target_image),
                (shades(scene, depth, dataset.targets[row]), about.target_image),
            )
            for place, (values, shape) in enumerate(pictures):
                figure.add(
                    *bitmap(
                        Box(place * third + 8, 24 + row * pitch, third - 16, pitch - 10),
                        values,
                        shape,
                        f"look:{row}",
                    )
                )
        return figure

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
