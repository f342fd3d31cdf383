"""One level of units in the drawing, in whichever form there is room for."""

from dataclasses import dataclass, field

import numpy as np

from app.engine.arrays import Floats
from app.views.colour import montage, png, sign_style, signed
from app.views.marks import Box, Mark, Picture, Shape, Text, clipped, ring
from app.views.numbers import figure, steady
from app.views.responses import TILE, responses_of, shades
from app.views.scene import Scene
from app.views.sheet import Sheet

SMALLEST_PITCH = 20


@dataclass
class Column:
    box: Box
    ports: dict[int, tuple[float, float, float]] = field(
        default_factory=dict
    )  # left, right and y of each unit
    marks: list[Mark] = field(default_factory=list)
    is_image: bool = False


def draw_column(scene: Scene, level: int, x: float, room: Box, name_length: int) -> Column:
    about, layout = scene.run.dataset.about, scene.layout
    is_output = level == layout.depth
    image = (
        about.image if level == 0 else about.target_image if is_output and scene.model.supervised else None
    )
    image = (
        scene.run.dataset.input_shape
        if layout.symmetric and layout.sizes[0] > 12
        else None
        if layout.symmetric
        else image
    )
    if 0 < level < len(layout.sheets) - 1:
        return _sheets(scene, level, Box(x - 45, room.y + 6, 90, room.height - 26))
    if image:
        return _image(scene, level, Box(x - 42, room.y, 84, room.height).fitted(image[1], image[0]), image)
    if room.height / layout.sizes[level] >= SMALLEST_PITCH:
        return _tiles(scene, level, x, room, name_length)
    return _strip(scene, level, Box(x - 9, room.y + 4, 18, room.height - 8), name_length)


def draw_context(scene: Scene, x: float, room: Box) -> Column:
    """The context units, which hold the hidden activity of the step before."""
    inputs, hidden = scene.layout.sizes[:2]
    shown, box = scene.presentation, Box(x - 9, room.y, 18, room.height)
    values = (
        shown.state.trace["activity"][inputs : inputs + hidden]
        if shown and scene.has_reached("copy")
        else np.zeros(hidden)
    )
    marks: list[Mark] = [
        Shape(box.d, "paper"),
        Picture(box, png(signed(values)[:, None]), "pixels"),
        Shape(box.d, "edge"),
    ]
    marks += [
        Text(box.x - 5, box.middle[1] - 2, "context", "heading end"),
        Text(box.x - 5, box.middle[1] + 12, "units", "heading end"),
    ]
    return Column(
        box,
        {unit: (box.x, box.right, box.y + (unit + 0.5) * box.height / hidden) for unit in range(hidden)},
        marks,
    )


def _sheets(scene: Scene, level: int, room: Box) -> Column:
    """A small map for each unit of a pool, showing in which pools it is the winner."""
    side, units = scene.layout.sheets[level]
    maps = signed(0.12 + 0.88 * _shaded(scene, level)).reshape(side, side, units).transpose(2, 0, 1)
    sheet = montage(maps, 2 if units > 4 else 1)
    box = room.fitted(sheet.shape[1], sheet.shape[0])
    return Column(
        box,
        marks=[
            Picture(box, png(sheet), "pixels"),
            Text(box.middle[0], box.bottom + 14, f"{units} maps of {side}×{side}", "note centre"),
        ],
    )


def activity_of(scene: Scene, level: int) -> Floats | None:
    """A level's activity, once the presentation has reached it."""
    shown = scene.presentation
    if shown and level == 0:
        return scene.run.material.network_inputs(shown.inputs[None])[0]
    if shown and scene.recall:
        return scene.recall.after(shown.inputs, scene.updates)
    if shown and scene.layout.symmetric:
        return shown.inputs
    if shown and scene.has_reached("forward", level - 1):
        return shown.state.trace["activity"][scene.layout.levels[level]]
    if shown and scene.has_reached("winner"):
        return (shown.state.trace["nearness"] == 1).astype(np.float64)
    return None


def _shaded(scene: Scene, level: int) -> Floats:
    activity = activity_of(scene, level)
    return np.zeros(scene.layout.sizes[level]) if activity is None else shades(scene, level, activity)


def _image(scene: Scene, level: int, box: Box, shape: tuple[int, int]) -> Column:
    picture = Picture(
        box,
        png(signed(_shaded(scene, level)).reshape(shape)),
        "pixels",
        f"units:{level}.{shape[0]}.{shape[1]}",
    )
    return Column(box, marks=[Shape(box.d, "paper"), picture, Shape(box.d, "edge")], is_image=True)


def _strip(scene: Scene, level: int, box: Box, name_length: int) -> Column:
    names = scene.run.names[level]
    column = _image(scene, level, box, (len(names), 1))
    column.is_image, pitch = False, box.height / len(names)
    column.ports = {unit: (box.x, box.right, box.y + (unit + 0.5) * pitch) for unit in range(len(names))}
    if level in (0, scene.layout.depth):
        x, style = (box.x - 5, "note end") if level == 0 else (box.right + 5, "note")
        named = range(0, len(names), int(np.ceil(11 / pitch)))
        column.marks += [
            Text(x, column.ports[unit][2] + 4, clipped(names[unit], name_length), style) for unit in named
        ]
    return column


def _tiles(scene: Scene, level: int, x: float, room: Box, name_length: int) -> Column:
    count = scene.layout.sizes[level]
    pitch = min(room.height / count, 104)
    captions = 2 if pitch >= 66 and room.width > 80 else 1 if pitch >= 46 else 0
    size = min(pitch - (4, 18, 32)[captions], 60, room.width / 3)
    top = room.y + (room.height - pitch * count + pitch - size) / 2 + (5 if captions == 1 else 0)
    boxes = [Box(x - size / 2, top + unit * pitch, size, size) for unit in range(count)]
    column = Column(Box(x - size / 2, top, size + 7, pitch * (count - 1) + size))
    column.marks += [Shape("".join(box.d for box in boxes), "paper"), *_maps(scene, level, boxes, pitch)]

    activity, shaded = activity_of(scene, level), _shaded(scene, level).clip(-1, 1).tolist()
    selected, has_bias = scene.existing(scene.view.unit), level > 0 and scene.layout.biased
    for unit, (box, name, shade) in enumerate(zip(boxes, scene.run.names[level], shaded, strict=True)):
        column.ports[unit] = (box.x, box.right + 7, box.middle[1])
        ref, value = f"unit:{level}.{unit}", "" if activity is None else f" = {steady(activity[unit])}"
        tip = name if activity is None else f"{name} = {figure(activity[unit])}"
        meter = Box(box.right + 1, box.bottom - abs(shade) * size, 5, abs(shade) * size)
        column.marks += [
            Shape(meter.d, f"fill {sign_style(shade)}"),
            Shape(box.d, "unit chosen" if selected == (level, unit) else "unit", ref, tip),
        ]
        if captions:
            column.marks.append(Text(x, box.y - 4, clipped(name, name_length) + value, "centre halo", ref))
        elif level == 0:
            column.marks.append(Text(box.x - 5, box.middle[1] + 4, clipped(name, name_length), "end", ref))
        elif level == scene.layout.depth:
            column.marks.append(
                Text(box.right + 10, box.middle[1] + 4, clipped(name, name_length - 3), "", ref)
            )
        if has_bias:
            column.marks += _bias(scene, level - 1, unit, box, labelled=captions == 2)
    return column


def _maps(scene: Scene, level: int, boxes: list[Box], pitch: float) -> list[Mark]:
    """Each unit's response over the plane, or where that says more, the weights that leave or reach it."""
    layout, image = scene.layout, scene.run.dataset.about.image
    if layout.grid:
        weights = layout.matrix(scene.weights, 0).T
        return [
            Sheet.within(layout.grid, box).picture(signed(row))
            for box, row in zip(boxes, weights, strict=True)
        ]
    if (
        layout.recurrent
        or layout.symmetric
        or (level > 1 and layout.sheets)
        or (scene.model.needs_order and not image)
    ):
        # What these units do depends on more than a point in a plane, so they show only their activity.
        shaded = _shaded(scene, level).clip(-1, 1).tolist()
        return [
            Shape(box.d, f"fill {sign_style(shade)}", opacity=round(0.85 * abs(shade), 2))
            for box, shade in zip(boxes, shaded, strict=True)
        ]
    if image and level == 1:
        weights = layout.links(scene.weights, 0)
        tiles = signed(weights / (np.abs(weights).max() or 1)).reshape(-1, *image)
        return [Picture(box, png(tile), "pixels") for box, tile in zip(boxes, tiles, strict=True)]
    maps = shades(scene, level, responses_of(scene).tiles(level).transpose(1, 2, 0)).transpose(2, 0, 1)
    # One picture for the column is several times quicker than one for each unit.
    size = boxes[0].width
    gap = round((pitch - size) * TILE / size)
    sheet = montage(signed(0.85 * maps.clip(-1, 1)), 1, gap)
    return [Picture(Box(boxes[0].x, boxes[0].y, size, boxes[-1].bottom - boxes[0].y), png(sheet))]


def _bias(scene: Scene, layer: int, unit: int, box: Box, *, labelled: bool) -> list[Mark]:
    layout, wiring = scene.layout, scene.now.state.wiring
    bias = float(layout.matrix(scene.weights, layer)[unit, -1])
    noun, value = ("threshold", -bias) if scene.uses_thresholds(layer) else ("bias", bias)
    ref, tip = f"link:{layer}.{unit}.bias", f"{noun} of {scene.run.names[layer + 1][unit]}: {figure(value)}"
    held = (
        " cut"
        if layout.matrix(wiring.cut, layer)[unit, -1]
        else " frozen"
        if layout.matrix(wiring.frozen, layer)[unit, -1]
        else ""
    )
    dot = f"M{box.x:.1f} {box.bottom:.1f}{ring(4)}"
    marks: list[Mark] = [
        Shape(dot, "paper"),
        Shape(dot, f"bias {sign_style(value)}{held}", ref, tip, opacity=round(min(abs(value), 1), 2)),
    ]
    if labelled:
        marks.append(
            Text(box.middle[0] + 4, box.bottom + 14, f"{noun} {steady(value)}", "note centre halo", ref)
        )
    return marks
