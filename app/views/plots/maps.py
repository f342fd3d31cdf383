"""A map's sheet, coloured by what its units have come to stand for."""

from collections import Counter, defaultdict

import numpy as np

from app.engine.arrays import Ints
from app.engine.problem import sample
from app.views.colour import CLASS_COLOURS, signed, tinted
from app.views.marks import Box, Figure, Key, Shape, Text, clipped, marker, ring, stamped
from app.views.numbers import steady
from app.views.plots.points import classes_for
from app.views.scene import Scene
from app.views.sheet import Sheet

MOST_TEXTS = 150


def _blank(scene: Scene, title: str) -> tuple[Figure, Sheet]:
    assert scene.layout.grid
    width, height = scene.view.plot_size
    figure = Figure(width, height, title, [Text(8, 13, title, "heading")])
    return figure, Sheet.within(scene.layout.grid, Box(8, 22, width - 16, height - 44))


def umatrix(scene: Scene) -> Figure:
    figure, sheet = _blank(scene, "U-matrix: distance to neighbours")
    weights, edges = scene.layout.matrix(scene.weights, 0), sheet.grid.edges
    gaps = np.linalg.norm(weights[edges[:, 0]] - weights[edges[:, 1]], axis=1)
    neighbours = np.bincount(edges.ravel(), minlength=len(weights)).clip(1)
    means = np.bincount(edges.ravel(), gaps.repeat(2), minlength=len(weights)) / neighbours
    figure.add(sheet.picture(signed(0.05 + 0.95 * (means - means.min()) / (np.ptp(means) or 1))))
    square = marker(1, 5)
    keys = [
        Key(square, "region c1 faint", f"alike: {steady(means.min())}"),
        Key(square, "fill positive", f"a border: {steady(means.max())}"),
    ]
    figure.legend(keys, 8, figure.height - 9)
    return figure


def labels(scene: Scene) -> Figure:
    dataset, marked = scene.run.dataset, scene.now.train
    figure, sheet = _blank(scene, "What each unit stands for")
    assert marked.evaluation.winners is not None
    picked = sample(np.arange(len(marked.rows)))
    rows, winners, count = marked.rows[picked], marked.evaluation.winners[picked], scene.layout.sizes[1]
    hits = np.bincount(winners, minlength=count)
    named = _classes(scene)
    if dataset.about.colours:
        weights = scene.layout.matrix(scene.weights, 0)
        figure.add(
            sheet.picture((np.column_stack([weights, np.ones(count)]).clip(0, 1) * 255).astype(np.uint8))
        )
        keys = [Key("", "", "weights as colours")]
    elif named and len(named[1]) <= len(CLASS_COLOURS):
        votes = np.zeros((count, len(named[1])))
        np.add.at(votes, (winners, named[0][rows]), 1)
        leading = np.where(hits > 0, votes.argmax(axis=1), len(CLASS_COLOURS) - 1)
        figure.add(
            sheet.picture(tinted(leading, np.where(hits > 0, 0.4 * votes.max(axis=1) / hits.clip(1), 0.08)))
        )
        radius, keys = round(min(6.0, float(sheet.cell.min()) / 4), 1), []
        for kind, name in enumerate(named[1]):
            figure.add(
                Shape(
                    stamped(sheet.centres[(leading == kind) & (hits > 0)], marker(kind, radius)),
                    f"point c{kind}",
                )
            )
            keys.append(Key(marker(kind, 4), f"point c{kind}", name))
    else:
        figure.add(sheet.picture(signed(0.06 + 0.4 * hits / hits.max())))
        keys = [Key(marker(1, 5), "region c1", "wins more patterns")]
        if named:
            figure.add(*_texts(sheet, winners, [named[1][kind] for kind in named[0][rows]]))
    if scene.presentation and scene.has_reached("winner") and not scene.hurried:
        winner = scene.presentation.state.trace["nearness"].argmax()
        figure.add(
            Shape(
                stamped(sheet.centres[[winner]], ring(max(4, round(float(sheet.cell.min()) / 2)))), "current"
            )
        )
    figure.legend(keys, 8, figure.height - 9)
    return figure


def _classes(scene: Scene) -> tuple[Ints, list[str]] | None:
    dataset = scene.run.dataset
    return dataset.label_classes or classes_for(dataset, 0)


def _texts(sheet: Sheet, winners: Ints, names: list[str]) -> list[Text]:
    won: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for winner, name in zip(winners.tolist(), names, strict=True):
        won[winner][name] += 1
    (width, height), centres, texts = sheet.cell, sheet.centres, []
    for unit, counts in sorted(won.items())[:MOST_TEXTS]:
        shown = counts.most_common(max(1, int(height / 11)))
        x, y = centres[unit]
        for place, (name, _) in enumerate(shown):
            texts.append(
                Text(
                    x,
                    y + 4 + 11 * (place - (len(shown) - 1) / 2),
                    clipped(name, max(2, int(width / 5.2))),
                    "small centre",
                )
            )
    return texts
