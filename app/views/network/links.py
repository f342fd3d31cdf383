"""One layer of weights in the drawing: lines with numbers, lines, or a matrix."""

from itertools import combinations, pairwise

import numpy as np

from app.views.colour import best_across, montage, png, sign_style, signed
from app.views.marks import Box, Mark, Picture, Shape, Text
from app.views.network.column import Column
from app.views.numbers import figure, steady
from app.views.scene import Scene

MOST_NUMBERED, MOST_LINES = 8, 100


def draw_links(scene: Scene, layer: int, columns: list[Column], context: Column | None) -> list[Mark]:
    left, right = columns[layer], columns[layer + 1]
    origins = [context if context and level > layer else column for level, column in enumerate(columns)]
    count = len(right.ports) * len(scene.layout.sources(layer))
    if left.ports and 0 < count <= MOST_LINES:
        return _lines(
            scene,
            layer,
            origins,
            right,
            numbered=count <= MOST_NUMBERED and right.box.x - left.box.right > 12 * count + 30,
        )
    a, b = left.box, right.box
    if context and layer == 0:
        a = a._replace(height=context.box.bottom - a.y)
    funnel = Shape(
        f"M{a.right:.0f} {a.y:.0f}L{b.x:.0f} {b.y:.0f}V{b.bottom:.0f}L{a.right:.0f} {a.bottom:.0f}z", "funnel"
    )
    if sheets := scene.layout.sheets:
        seen, x = sheets[layer].side - sheets[layer + 1].side + 1, (a.right + b.x) / 2
        lines = (
            ("each unit", "sees all") if sheets[layer + 1].side == 1 else ("each pool", f"sees {seen}×{seen}")
        )
        return [
            funnel,
            *(Text(x, a.middle[1] + 13 * row - 2, text, "note centre") for row, text in enumerate(lines)),
        ]
    gap, tallest = b.x - a.right, max(a, b, key=lambda box: box.height)
    height = max(tallest.height, scene.view.network_size[1] - 80) - 36 - 26 * bool(context)
    room = Box(a.right + 0.14 * gap, tallest.middle[1] - height / 2 - 6, 0.72 * gap, height)
    return [funnel, *_matrix(scene, layer, room, as_images=left.is_image and not scene.layout.symmetric)]


def _lines(scene: Scene, layer: int, columns: list[Column], end: Column, *, numbered: bool) -> list[Mark]:
    layout, wiring = scene.layout, scene.now.state.wiring
    weights, cut, frozen, absent = (
        layout.links(flat, layer).tolist()
        for flat in (scene.weights, wiring.cut, wiring.frozen, wiring.absent)
    )
    resting = scene.phase is not None and scene.phase.layer != layer and scene.phase.name != "update"
    sources, ends = layout.sources(layer), end.ports
    lines: list[Mark] = []
    numbers: list[Mark] = []
    for to, (x1, _, y1) in ends.items():
        for source, (level, index) in enumerate(sources):
            if index not in columns[level].ports or absent[to][source]:
                continue
            _, x0, y0 = columns[level].ports[index]
            weight, ref, bend = weights[to][source], f"link:{layer}.{to}.{source}", (x0 + x1) / 2
            # A direct link swings out, to pass the hidden units by.
            swing = (
                0.0
                if level >= layer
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
                    f"{scene.run.link_name(layer, to, source)}: {figure(weight)}{held and ',' + held}",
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
        across = best_across(len(weights), room.width / image[1], room.height / image[0])
        entries, ref, caption = (
            montage(entries.reshape(-1, *image), across),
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
        Text(
            x, room.bottom + 13, f"{'weights within ' * (room.width > 90)}±{steady(largest)}", "note centre"
        ),
        Text(
            x,
            room.bottom + 25,
            caption if room.width > 110 and not scene.layout.recurrent else "",
            "note centre",
        ),
    ]


def draw_inhibition(outputs: Column) -> list[Mark]:
    """Every output inhibits every other. Where that would be a tangle, only neighbours are joined."""
    ports, right = list(outputs.ports.values()), outputs.box.right
    pairs = combinations(ports, 2) if len(ports) <= 6 else pairwise(ports[:: len(ports) // 12 + 1])
    arcs = ""
    for (*_, top), (*_, bottom) in pairs:
        drop, bulge = round(bottom - top), round(16 + (bottom - top) / 4)
        arcs += f"M{right:.0f} {top:.0f}c{bulge} 0 {bulge} {drop} 0 {drop}"
    return [Shape(arcs, "link negative", tip="Each output inhibits the others", width=1.3)]


def draw_copy(hidden: Column, context: Column) -> list[Mark]:
    (x0, _), (x1, _), low = (
        hidden.box.middle,
        context.box.middle,
        max(hidden.box.bottom, context.box.bottom) + 14,
    )
    arrow = f"M{x0:.0f} {hidden.box.bottom:.0f}V{low:.0f}H{x1:.0f}V{context.box.bottom + 1:.0f}m-4 6l4 -6 4 6"
    return [Shape(arrow, "boundary"), Text((x0 + x1) / 2, low + 4, "copy", "centre halo")]
