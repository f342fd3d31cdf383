"""The few shapes of which every picture is made. `templates/figure.svg` draws them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.views.numbers import brief, ticks


class Shape(NamedTuple):
    d: str
    style: str  # CSS classes
    ref: str = ""  # what it stands for, such as "link:0.1.2" or "unit:1.0"
    tip: str = ""
    width: float | None = None
    opacity: float | None = None


class Text(NamedTuple):
    x: float
    y: float
    text: str
    style: str = ""
    ref: str = ""
    upright: bool = False


class Picture(NamedTuple):
    box: "Box"
    href: str
    style: str = ""
    ref: str = ""


class Button(NamedTuple):
    x: float
    y: float
    text: str
    label: str
    edit: dict[str, Any]
    width: float = 24


Mark = Shape | Text | Picture | Button


class Key(NamedTuple):
    """An entry in a legend."""

    d: str  # drawn around (0, 0)
    style: str
    text: str


@dataclass
class Figure:
    width: int
    height: int
    title: str
    marks: list[Mark] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)  # for the pointer

    def add(self, *marks: Mark) -> None:
        self.marks += marks

    def legend(self, keys: Iterable[Key], x: float, y: float) -> None:
        """One row of keys, as many as fit."""
        for key in keys:
            text = clipped(key.text, 22)
            if x + 16 + text_width(text) > self.width + 4:
                self.add(Text(x, y + 4, "…", "note"))
                return
            self.add(Shape(f"M{x + 6:.0f} {y:.0f}{key.d}", key.style), Text(x + 16, y + 4, text, "note"))
            x += 25 + text_width(text)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def d(self) -> str:
        return f"M{self.x:.1f} {self.y:.1f}h{self.width:.1f}v{self.height:.1f}h{-self.width:.1f}z"

    def fitted(self, width: float, height: float) -> "Box":
        """The largest box of these proportions, in the middle of this one."""
        scale = min(self.width / width, self.height / height)
        x, y = self.middle
        return Box(x - width * scale / 2, y - height * scale / 2, width * scale, height * scale)


class Axes(NamedTuple):
    box: Box
    low: tuple[float, float]
    high: tuple[float, float]

    def place(self, points: Floats) -> Floats:
        """Points as pixels. Those outside are drawn at the edge."""
        share = ((points - self.low) / np.subtract(self.high, self.low)).clip(0, 1)
        return (self.box.x, self.box.bottom) + share * (self.box.width, -self.box.height)

    def x(self, value: float) -> float:
        return self.box.x + (value - self.low[0]) / (self.high[0] - self.low[0]) * self.box.width

    def y(self, value: float) -> float:
        return self.box.bottom - (value - self.low[1]) / (self.high[1] - self.low[1]) * self.box.height

    def marks(
        self,
        x_name: str,
        y_name: str,
        y_text: Callable[[float], str] = brief,
        y_ticks: list[float] | None = None,
    ) -> list[Mark]:
        box = self.box
        across = ticks(self.low[0], self.high[0], max(2, int(box.width / 48)))
        up = ticks(self.low[1], self.high[1], max(3, int(box.height / 36))) if y_ticks is None else y_ticks
        stubs = [f"M{self.x(x):.1f} {box.bottom:.1f}v4" for x in across] + [
            f"M{box.x:.1f} {self.y(y):.1f}h-4" for y in up
        ]
        return [
            Shape(box.d + "".join(stubs), "axis"),
            Text(box.middle[0], box.bottom + 29, clipped(x_name, 48), "centre"),
            Text(box.x - 36, box.middle[1], clipped(y_name, int(box.height / 5.5)), "centre", upright=True),
            *(Text(self.x(x), box.bottom + 15, brief(x), "note centre") for x in across),
            *(Text(box.x - 6, self.y(y) + 4, y_text(y), "note end") for y in up),
        ]


def line(pixels: Floats) -> str:
    return "M" + " ".join(map(str, pixels.round(1).ravel().tolist())) if len(pixels) else ""


def segments(starts: Floats, ends: Floats) -> str:
    return "M%g %gL%g %g" * len(starts) % tuple(np.hstack([starts, ends]).round(1).ravel().tolist())


def ring(radius: float) -> str:
    return "m-{0:g} 0a{0:g} {0:g} 0 1 0 {1:g} 0a{0:g} {0:g} 0 1 0 -{1:g} 0".format(radius, 2 * radius)


def marker(kind: int, r: float) -> str:
    """A shape for each class, so that classes show without colour."""
    corners = [
        [],
        [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
        [(0, -1.2), (1.2, 0.9), (-1.2, 0.9)],
        [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
        [(0, 1.2), (1.2, -0.9), (-1.2, -0.9)],
    ][kind % 5]
    moves = np.diff(np.array([(0, 0), *corners]) * r, axis=0).round(1).ravel()
    return "m" + " ".join(f"{move:g}" for move in moves) + "z" if corners else ring(r)


def stamped(pixels: Floats, shape: str) -> str:
    """One path with a shape at each point."""
    return f"M%g %g{shape}" * len(pixels) % tuple(pixels.round(1).ravel().tolist())


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(1, length - 1)] + "…"


def text_width(text: str) -> float:
    """Roughly, in pixels."""
    return 5.7 * len(text)
