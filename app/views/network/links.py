"""One layer of weights in the drawing: lines with numbers, lines, or a matrix."""

import numpy as np

from app.views.colour import montage, png, sign_style, signed
from app.views.marks import Box, Mark, Picture, Shape, Text
from app.views.network.column import Column
from app.views.numbers import figure, steady
from app.views.scene import Scene

MOST_NUMBERED, MOST_LINES = 8, 170


def draw_links(scene: Scene, layer: int, columns: list[Column]) -> list[Mark]:
    left, right = columns[layer], columns[layer + 1]
    count = len(right.ports) * len(scene.layout.sources(layer))
    if left.ports and 0 < count <= MOST_LINES:
        return _lines(
            scene,
            layer,
            columns,
            numbered=count <= MOST_NUMBERED and right.box.x - left.box.right > 12 * count + 30,
        )
    a, b = left.box, right.box
    funnel = Shape(
        f"M{a.right:.0f} {a.y:.0f}L{b.x:.0f} {b.y:.0f}V{b.bottom:.0f}L{a.right:.0f} {a.bottom:.0f}z", "funnel"
    )
    gap, tallest = b.x - a.right, max(a, b, key=lambda box: box.height)
    height = max(tallest.height, scene.view.network_size[1] - 80) - 36
    room = Box(a.right + 0.14 * gap, tallest.middle[1] - height / 2 - 6, 0.72 * gap, height)
    return [funnel, *_matrix(scene, layer, room, as_images=left.is_image)]


def _lines(scene: Scene, layer: int, columns: list[Column], *, numbered: bool) -> list[Mark]:
    layout, names, wiring = scene.layout, scene.run.names, scene.now.state.wiring
    weights, cut, frozen = (
        layout.links(flat, layer).tolist() for flat in (scene.weights, wiring.cut, wiring.frozen)
    )
    resting = scene.phase is not None and scene.phase.layer != layer and scene.phase.name != "update"
    sources, ends = layout.sources(layer), columns[layer + 1].ports
    lines: list[Mark] = []
    numbers: list[Mark] = []
    for to, (x1, _, y1) in ends.items():
        for source, (level, index) in enumerate(sources):
            if index not in columns[level].ports:
                continue
            _, x0, y0 = columns[level].ports[index]
            weight, ref, bend = weights[to][source], f"link:{layer}.{to}.{source}", (x0 + x1) / 2
            # A direct link swings out, to pass the hidden units by.
            swing = (
                0.0
                if level == layer
                else (1 if 2 * index >= layout.sizes[0] else -1) * (columns[layer].box.height / 2 + 40)
            )
            middle = columns[layer].box.middle[1] + swing
            c0, c1 = (middle, middle) if swing else (y0, y1)
            held = " cut" if cut[to][source] else " frozen" if frozen[to][source] else ""
            size = min(abs(weight), 4) ** 0.75
            lines.append(
                Shape(
                    f"M{x0:.0f} {y0:.0f}C{bend:.0f} {c0:.0f} {bend:.0f} {c1:.0f} {x1:.0f} {y1:.0f}",
                    f"link {sign_style(weight)}{held}{' resting' if resting else ''}",
                    ref,
                    f"{names[level][index]} → {names[layer + 1][to]}: {figure(weight)}{held and ',' + held}",
                    width=round(0.8 + 1.7 * size, 1),
                )
            )
            if numbered:
                # Near the end that has more units, where the lines are furthest apart.
                t = (
                    0.5
                    if swing or min(len(ends), len(sources)) == 1
                    else 0.72
                    if len(ends) >= len(sources)
                    else 0.28
                )
                shares = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
                x, y = shares @ (x0, bend, bend, x1), shares @ (y0, c0, c1, y1)
                numbers.append(
                    Text(x, y + 4, "cut" if cut[to][source] else steady(weight), "weight centre halo", ref)
                )
    return lines + numbers


def _matrix(scene: Scene, layer: int, room: Box, *, as_images: bool) -> list[Mark]:
    weights, image = scene.layout.links(scene.weights, layer), scene.run.dataset.about.image
    largest = float(np.abs(weights).max())
    entries, ref, caption = (
        signed(weights / (largest or 1)),
        f"links:{layer}.{len(weights)}.{weights.shape[1]}",
        "a row for each unit",
    )
    if as_images and image:
        across = int(np.ceil(np.sqrt(len(weights) * room.width / room.height * image[0] / image[1])))
        entries, ref, caption = (
            montage(entries.reshape(-1, *image), min(across, len(weights))),
            "",
            "an image for each unit",
        )
        room = room.fitted(entries.shape[1], entries.shape[0])
    else:
        room = room.fitted(min(room.width, 22 * weights.shape[1]), min(room.height, 22 * len(weights)))
    x = room.middle[0]
    return [
        Shape(room.d, "paper"),
        Picture(room, png(entries), "pixels", ref),
        Shape(room.d, "edge"),
        Text(x, room.bottom + 13, f"weights within ±{steady(largest)}", "note centre"),
        Text(x, room.bottom + 25, caption if room.width > 110 else "", "note centre"),
    ]
