"""Pictures for a network that predicts: the passing sequence with its guess, and where it errs."""

import numpy as np

from app.lab.analyses import Subject, errors
from app.lab.sequences import Alphabet
from app.views.charts import bars
from app.views.marks import Box, Figure, Shape, Text, clipped
from app.views.scene import Scene

MOST_BARS = 8


def sequence(scene: Scene) -> Figure:
    run, shown, (width, height) = scene.run, scene.presentation, scene.view.plot_size
    dataset, alphabet, labels = run.dataset, Alphabet.of(run.dataset), run.dataset.about.labels
    figure = Figure(
        width, height, "The sequence, and the predicted next item", [Text(8, 13, "The sequence", "heading")]
    )
    row = shown.row if shown and shown.row is not None else int(run.order(scene.now.step, 1)[0])
    pitch = 24 if labels and max(map(len, labels[:200])) == 1 else 56
    count = int((width - 16) / pitch)
    for place, item in enumerate(range(row - count + 2, row + 2)):
        box, offset, item = Box(8 + place * pitch, 24, pitch - 2, 28), item - row, item % len(dataset)
        style = "token now" if offset == 0 else "token next" if offset == 1 else "token"
        figure.add(
            Shape(box.d, style),
            Text(box.middle[0], 43, clipped(labels[item] if labels else str(item + 1), 10), "centre"),
        )
        figure.add(Shape(f"M{box.x - 1:.0f} 20v36" if dataset.starts[item] else "", "boundary"))
        if offset >= 0:
            figure.add(Text(box.middle[0], 68, "next" if offset else "now", "note centre"))

    if not (shown and scene.has_reached("forward", 1)):
        figure.add(
            Text(width / 2, height / 2 + 30, "Its prediction appears here at each step.", "note centre")
        )
        return figure
    outputs = shown.state.trace["activity"][scene.layout.levels[-1]]
    names, values = (alphabet.symbols, alphabet.chances(outputs)) if alphabet else (run.names[-1], outputs)
    kept = np.argsort(-values, kind="stable")[:MOST_BARS] if len(names) > MOST_BARS else range(len(names))
    actual = labels[(row + 1) % len(dataset)] if labels and alphabet else None
    room, title = Box(0, 80, width, height - 82), "Predicted next" + " (blue is what came)" * bool(actual)
    figure.add(
        *bars(
            room,
            title,
            "chance" if alphabet else "output",
            [(names[place], values[place]) for place in kept],
            top=float(bool(alphabet)),
            marked=actual,
        )
    )
    return figure


def positions(scene: Scene) -> Figure:
    (width, height), found = scene.view.plot_size, errors(Subject(scene.now, 0))
    figure = Figure(width, height, "Error by position and by item")
    charts = [
        (title, values)
        for title, values in (
            ("By position in the word or sentence", found.positions[:12]),
            ("By the item predicted", found.items),
        )
        if values
    ]
    for place, (title, values) in enumerate(charts):
        figure.add(
            *bars(
                Box(0, place * height / len(charts), width, height / len(charts) - 2),
                title,
                "mean error",
                values,
            )
        )
    return figure
