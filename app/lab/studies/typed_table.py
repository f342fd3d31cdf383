"""A small table as a student types it."""

import re
from typing import Annotated

from pydantic import Field

from app import limits
from app.data.columns import BINARY, Column, numbered
from app.data.dataset import Dataset
from app.data.inline import matrix
from app.data.tasks.logic import truth_table
from app.data.tasks.task import tabulate
from app.errors import InputError
from app.fields import read_number
from app.lab.experiments.factors import read_values

TableText = Annotated[str, Field(max_length=limits.STUDY_TEXT)]
TABLE_HELP = "A row on each line: its inputs, then 0 or 1. Or only a truth table's outputs, such as 0110."


def read_table(text: str, field: str = "table") -> Dataset:
    if re.fullmatch("[01]+", outputs := text.strip()):
        if len(outputs) not in [2**inputs for inputs in range(1, 9)]:
            raise InputError(field, f"There are {len(outputs):,} outputs. Give 2, 4, 8 and so on, up to 256.")
        return truth_table(outputs)
    lines = [read_values(re.sub("[|:→]|->", " ", line)) for line in re.split("[\n;]", text) if line.strip()]
    if lines and all(cell[0].isalpha() for cell in lines[0]):
        names, lines = [name[: limits.NAME_LENGTH] for name in lines[0][:-1]], lines[1:]
    else:
        names = []
    if not lines or len(lines[0]) < 2:
        raise InputError(field, "There is no row with an input and an output. Type rows such as 0 1 1.")
    rows = matrix([_numbers(cells, number, field) for number, cells in enumerate(lines, start=1)], field)
    count = rows.shape[1] - 1
    if names and len(names) != count:
        raise InputError(field, f"The first line has {len(names) + 1} names. Give {count + 1}, or none.")
    return tabulate(
        names or numbered("x", count), rows[:, :-1], [Column(name="y", categories=BINARY)], [rows[:, -1]]
    )


def _numbers(cells: list[str], number: int, field: str) -> list[float]:
    try:
        values = [read_number(cell) for cell in cells]
    except ValueError as error:
        raise InputError(field, f"Row {number}: {error}.") from None
    if values[-1:] not in ([0], [1]):
        raise InputError(field, f"Row {number} does not end in an output. End it with 0 or 1.")
    if max(map(abs, values)) > limits.VALUE:
        raise InputError(field, f"Row {number} has a value beyond ±{limits.VALUE:g}. Use a smaller one.")
    return values
