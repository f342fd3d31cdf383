"""A table as it was read, with all that the preview shows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from app import limits
from app.data.tables import problems
from app.data.tables.cells import find_decimal_mark, text_of
from app.data.tables.column import TableColumn
from app.data.tables.grid import Grid, too_large
from app.data.tables.layout import find_layout
from app.data.tables.reading import Reading
from app.data.tables.roles import settle_columns
from app.data.tables.scaling import needs_scaling
from app.data.tables.text import read_text
from app.data.tables.wording import counted, listed, quoted
from app.data.tables.workbook import read_workbook
from app.engine.arrays import Flags
from app.errors import InputError

PREVIEW_ROWS = 8
ZIP_SIGNATURE = b"PK\x03\x04"


@dataclass(frozen=True, eq=False)
class Table:
    rows: int
    header: int
    sheets: list[str]
    sheet: str | None
    columns: list[TableColumn]
    preview: list[list[str]]
    notes: list[str]
    problems: list[InputError]
    is_complete: Flags = field(repr=False)  # rows with no gap in an input, a target or the split


def read_table(raw: bytes, reading: Reading) -> Table:
    """Raises InputError only where no preview is possible. Other faults go into `problems`."""
    if len(raw) > limits.UPLOAD_BYTES:
        raise too_large("The file is too large")
    grid = read_workbook(raw, reading.sheet) if raw.startswith(ZIP_SIGNATURE) else read_text(raw)
    known_mark = reading.decimal or find_decimal_mark(grid.rows.values())
    layout = find_layout(grid.rows, reading.header, known_mark or ".")
    columns = settle_columns(layout.columns, reading, known_mark or ".")
    used = [column for column in columns if column.role in ("input", "target", "split")]
    is_complete = np.ones(len(layout.row_numbers), dtype=np.bool_)
    for column in used:
        is_complete &= ~np.isnan(column.values)

    faults: list[InputError] = []
    if known_mark is None:
        # Semicolons come from countries where 1.234 is a whole number.
        faults += problems.ambiguous_numbers(used, layout.row_numbers, ".," if grid.separator == ";" else ",")
    faults += problems.stray_words(used, layout.row_numbers)
    notes = [*_sheet_notes(grid), *layout.notes, *_role_notes(columns)]
    if is_complete.any():
        complete = [column.within(is_complete) for column in used]
        faults += [*problems.nothing_to_learn(complete), *problems.too_many_units(complete)]
        notes += [*_gap_notes(used, layout.row_numbers, is_complete), *_encoding_notes(complete)]
    else:
        faults.append(problems.no_complete_row(used))

    first_rows = zip(*(column.cells[:PREVIEW_ROWS] for column in columns), strict=True)
    return Table(
        rows=len(layout.row_numbers),
        header=layout.header,
        sheets=grid.sheets,
        sheet=grid.sheet,
        columns=columns,
        preview=[[text_of(cell) for cell in row] for row in first_rows],
        notes=notes,
        problems=faults,
        is_complete=is_complete,
    )


def _sheet_notes(grid: Grid) -> Iterator[str]:
    if grid.sheet and len(grid.sheets) > 1:
        yield f"Of the workbook's {len(grid.sheets)} sheets, {quoted(grid.sheet)} was read."


def _role_notes(columns: list[TableColumn]) -> Iterator[str]:
    if ignored := [f"{column.name} ({column.reason})" for column in columns if column.role == "ignored"]:
        yield f"Ignored: {listed(ignored)}."
    if targets := [f"{column.name} ({column.reason})" for column in columns if column.role == "target"]:
        yield f"The network learns to predict {listed(targets)}."
    for column in columns:
        if column.role == "split":
            yield f"Rows that {column.name} does not mark as train are held back for testing."


def _gap_notes(used: list[TableColumn], row_numbers: list[int], is_complete: Flags) -> Iterator[str]:
    if dropped := [row_numbers[place] for place in np.flatnonzero(~is_complete)]:
        names = listed([column.name for column in used if column.gaps])
        yield (
            f"Left out {counted(len(dropped), 'row')} with a gap in {names}: row {listed(dropped)}. "
            f"That leaves {counted(int(is_complete.sum()), 'row')}."
        )


def _encoding_notes(complete: list[TableColumn]) -> Iterator[str]:
    if lone := [column.name for column in complete if column.role == "input" and len(column.categories) == 1]:
        yield f"An input with only one category gets no unit: {listed(lone)}."
    for role in ("input", "target"):
        numbers = [column.values for column in complete if column.role == role and column.type == "number"]
        if needs_scaling(numbers):
            yield f"Number {role}s are scaled by the mean and standard deviation of the training rows."
        elif numbers:
            yield f"Number {role}s already lie within ±1, so they are not scaled."
