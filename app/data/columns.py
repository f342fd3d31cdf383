"""A column translates between the user's own units or labels and the activity of units."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from app import limits
from app.engine.arrays import Floats, Ints
from app.errors import InputError
from app.fields import Declared, Name, read_number

UNDECIDED = -1
BINARY = ["0", "1"]
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Cells = Annotated[list[float | Name], Field(fail_fast=True)]


class Column(Declared):
    """A number takes one unit, as do two categories. More categories take a unit each."""

    name: Name
    categories: Annotated[list[Name], Field(min_length=2, max_length=limits.COLUMNS)] | None = None
    one_hot: bool = Field(default=False, description="Give each category a unit even if there are only two.")
    centre: float = Field(default=0.0, description="A single unit's activity is (value − centre) / scale.")
    scale: float = Field(default=1.0, gt=0)

    @property
    def width(self) -> int:
        return len(self.categories) if self.categories and (self.one_hot or len(self.categories) > 2) else 1

    @property
    def unit_names(self) -> list[str]:
        if self.categories is None or self.categories == BINARY:
            return [self.name] if self.width == 1 else [f"{self.name} 0", f"{self.name} 1"]
        if self.categories == ["-1", "1"] and self.width == 1:
            return [self.name]
        named = self.categories[-self.width :]
        return [f"{self.name} {category}" if not category[:1].isalpha() else category for category in named]

    @property
    def midpoint(self) -> float:
        """The activity at which a two-category column changes its answer."""
        return (0.5 - self.centre) / self.scale

    def encode(self, values: Floats) -> Floats:
        """Numbers, or positions in `categories`, as a row of activity each."""
        if self.width > 1:
            return (values[:, None] == np.arange(self.width)).astype(np.float64)
        return ((values - self.centre) / self.scale)[:, None]

    def numbers(self, activity: Floats) -> Floats:
        """Activity in the user's own units."""
        return activity if self.categories else activity * self.scale + self.centre

    def classes(self, activity: Floats) -> Ints:
        """The category that each row of activity stands for, or UNDECIDED where units tie."""
        if self.width == 1:
            return (activity[:, 0] >= self.midpoint).astype(np.int64)
        leaders = activity == activity.max(axis=1, keepdims=True)
        return np.where(leaders.sum(axis=1) == 1, leaders.argmax(axis=1), UNDECIDED)

    def cells(self, activity: Floats) -> list[float] | list[str]:
        """Rows of activity as the user would write them."""
        if self.categories is None:
            return list(self.numbers(activity)[:, 0].tolist())
        names = [*self.categories, "undecided"]
        return [names[index] for index in self.classes(activity)]

    def read(self, cell: float | str) -> float:
        """One cell as a number or a position in `categories`. Raises ValueError with the reason."""
        if self.categories is None:
            return float(read_number(cell))
        text = cell.strip() if isinstance(cell, str) else f"{cell:g}"
        for index, category in enumerate(self.categories):
            if category.casefold() == text.casefold():
                return index
        raise ValueError(f"“{text[:40]}” is not one of {', '.join(self.categories[:12])}")


def numbered(letter: str, count: int) -> list[str]:
    return (
        [letter]
        if count == 1
        else [letter + str(number + 1).translate(SUBSCRIPTS) for number in range(count)]
    )


def spans(columns: Sequence[Column]) -> Iterator[tuple[Column, slice]]:
    """Each column with the units that it takes."""
    start = 0
    for column in columns:
        yield column, slice(start, start + column.width)
        start += column.width


def unit_names(columns: Sequence[Column]) -> list[str]:
    """A category that several columns have, such as "yes", is named with its column."""
    counts = Counter(name for column in columns for name in column.unit_names)
    return [
        f"{column.name} {name}" if counts[name] > 1 and name != column.name else name
        for column in columns
        for name in column.unit_names
    ]


def encode_rows(columns: Sequence[Column], rows: Sequence[Sequence[float | str]], field: str) -> Floats:
    """Rows in the user's own units and labels, as unit activity."""
    values = np.empty((len(rows), len(columns)))
    for number, row in enumerate(rows, start=1):
        if len(row) != len(columns):
            names = ", ".join(column.name for column in columns[:6]) + (", …" if len(columns) > 6 else "")
            raise InputError(field, f"Row {number} has {len(row)} values. Give {len(columns)}: {names}.")
        for place, (column, cell) in enumerate(zip(columns, row, strict=True)):
            try:
                values[number - 1, place] = column.read(cell)
            except ValueError as error:
                raise InputError(field, f"Row {number}, {column.name}: {error}.") from None
    with np.errstate(over="ignore"):
        blocks = [column.encode(values[:, place]) for place, column in enumerate(columns)]
    activity = np.hstack([np.empty((len(rows), 0)), *blocks])
    too_large = ~(np.abs(activity) <= limits.VALUE).all(axis=1)
    if too_large.any():
        raise InputError(
            field, f"Row {too_large.argmax() + 1} has a value beyond ±{limits.VALUE:g}. Use a smaller one."
        )
    return activity


def decode_rows(columns: Sequence[Column], activity: Floats) -> list[list[float | str]]:
    """The reverse of `encode_rows`."""
    cells = [column.cells(activity[:, units]) for column, units in spans(columns)]
    return [[column[row] for column in cells] for row in range(len(activity))]
