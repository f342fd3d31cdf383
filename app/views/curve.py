"""The learning curve."""

import json
import math

import numpy as np

from app.runs.curve import sample_size
from app.views.marks import Axes, Box, Figure, Key, Shape, Text, line
from app.views.numbers import brief, ticks
from app.views.scene import Scene

LOG_FLOOR = 1e-8


def draw_curve(scene: Scene) -> Figure:
    (width, height), points, model = scene.view.curve_size, scene.curve, scene.model
    chosen = scene.view.curve or model.first_curve
    measure = "accuracy" if chosen == "accuracy" and points[-1].train_accuracy is not None else "error"
    name, is_log = model.accuracy_name if measure == "accuracy" else model.error_name, chosen == "log"
    table = np.array(points, dtype=np.float64)  # where a figure is missing, NaN
    steps, values = table[:, 0], table[:, [2, 4] if measure == "error" else [3, 5]]
    drawn = np.log10(values.clip(LOG_FLOOR)) if is_log else values

    epoch_length = len(scene.run.material.pool)
    in_epochs = steps[-1] >= 10 * epoch_length and scene.run.clock.step == 0
    unit = epoch_length if in_epochs else 1
    low = math.floor(np.nanmin(drawn)) if is_log else 0.0
    high = (
        max(math.ceil(np.nanmax(drawn)), low + 1)
        if is_log
        else 1.0
        if measure == "accuracy"
        else 1.05 * np.nanmax(drawn) or 1.0
    )
    axes = Axes(Box(48, 18, width - 62, height - 52), (0, low), (max(steps[-1], 8) / unit, high))
    figure = Figure(width, height, f"{name.capitalize()} during training")
    if is_log:
        whole = [tick for tick in ticks(low, high, 4) if tick == round(tick)]
        figure.add(
            *axes.marks(
                "epoch" if in_epochs else "step",
                name,
                lambda power: brief(10.0**power).replace("1.0e", "1e"),
                whole,
            )
        )
    else:
        figure.add(
            *axes.marks(
                "epoch" if in_epochs else "step",
                name,
                (lambda share: f"{share:.0%}") if measure == "accuracy" else brief,
            )
        )

    keys = []
    for series, split in zip(drawn.T, ("train", "test"), strict=True):
        if (known := ~np.isnan(series)).any():
            figure.add(
                Shape(
                    line(axes.place(np.column_stack([steps / unit, series])[known])) + "h0", f"curve {split}"
                )
            )
            keys.append(Key("m-7 0h14", f"curve {split}", split))
    edits = [run for run in scene.run.history() if run.note and run.origin.step]
    for run in edits:
        flag = (
            f"M{axes.x(run.origin.step / unit):.1f} {axes.box.bottom:.0f}V{axes.box.y + 7:.0f}l-4 -7h8l-4 7"
        )
        figure.add(Shape(flag, "edit", tip=f"Step {run.origin.step:,}: {run.note}"))
    figure.legend(keys + [Key("m0 4l-4 -7h8z", "edit", "edit")] * bool(edits), 48, 8)
    if len(scene.run.material.train_rows) > sample_size(scene.run):
        figure.add(Text(width - 14, 12, f"sample of {sample_size(scene.run):,}", "note end"))

    readings = [
        [int(step), *(None if math.isnan(value) else float(f"{value:.4g}") for value in pair)]
        for step, pair in zip(steps, values.tolist(), strict=True)
    ]
    scale = {"left": axes.box.x, "width": axes.box.width, "last": axes.high[0] * unit, "name": name}
    figure.data["readings"] = json.dumps(scale | {"points": readings}, separators=(",", ":"))
    return figure
