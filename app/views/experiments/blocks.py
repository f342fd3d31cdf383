"""What a report is made of: sections of sentences, figures and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from app.lab.experiments.summary import Spread
from app.views.marks import Figure
from app.views.numbers import figure

Plain = str | int | float | None


class Cell(NamedTuple):
    value: Plain  # for a spreadsheet
    text: str  # for a person
    sd: float | None = None
    trial: int | None = None  # the run that it opens
    style: str = ""


Entry = Plain | Spread | Cell


def cell(value: Entry, *, share: bool = False, trial: int | None = None, style: str = "") -> Cell:
    """Shares are written as percentages."""
    if isinstance(value, Cell):
        return value
    if value is None or isinstance(value, str):
        return Cell(value, "–" if value is None else value, None, trial, style)
    mean, sd = value if isinstance(value, Spread) else (value, None)
    text = f"{mean:,}" if isinstance(mean, int) and not share else percent(mean) if share else figure(mean, 4)
    if sd and sd > 1e-12:
        text += f" ± {100 * sd:.1f}" if share else f" ± {figure(sd, 3)}"
    return Cell(mean, text.replace("-", "−"), sd, trial, style)


def percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def judged(is_right: bool | None) -> str:
    return "" if is_right is None else "right" if is_right else "wrong"


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    folded: bool = False
    comparable: bool = False  # two of its runs can be ticked and compared

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [[cell(value) for value in row] for row in self.rows]

    @property
    def word_columns(self) -> set[int]:
        """Words are set to the left, and numbers to the right."""
        return {place for row in self.cells for place, each in enumerate(row) if isinstance(each.value, str)}

    def values(self) -> Iterator[list[Plain]]:
        """The headings, then the rows. A spread takes a column for its mean and one for its deviation."""
        rows = self.cells
        spreads = [any(row[place].sd is not None for row in rows) for place in range(len(self.columns))]
        yield [
            text
            for name, both in zip(self.columns, spreads, strict=True)
            for text in (name, f"{name} (sd)")[: 1 + both]
        ]
        for row in rows:
            yield [
                value
                for each, both in zip(row, spreads, strict=True)
                for value in (each.value, each.sd)[: 1 + both]
            ]


@dataclass
class Drawing:
    figure: Figure
    trial: int | None = None  # the run that it opens
    frame: int | None = None  # where drawings are stepped through, the step at which it shows
    caption: str = ""  # for a figure that has no title inside it


class Portrait(NamedTuple):
    """One of the playground's own pictures of a trial. `report` turns it into a drawing."""

    trial: int
    picture: Literal["network", "plot"]
    title: str


@dataclass
class Section:
    title: str
    text: Sequence[str] = ()
    pictures: Sequence[Drawing | Portrait] = ()
    tables: Sequence[Table] = ()
    layout: Literal["charts", "gallery", "fans", "wide"] = "charts"
    opens: Sequence[Cell] = field(default_factory=list)  # runs to offer as buttons

    @property
    def drawings(self) -> list[Drawing]:
        return [picture for picture in self.pictures if isinstance(picture, Drawing)]

    @property
    def frames(self) -> int:
        return len({drawing.frame for drawing in self.drawings} - {None})
