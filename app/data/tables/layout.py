"""Cuts a grid down to its data: named columns of equal length."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from app import limits
from app.data.tables.cells import Cell, Row, is_filled, key_of, text_of
from app.data.tables.grid import too_large
from app.data.tables.header import TopRows
from app.data.tables.reading import DecimalMark
from app.data.tables.wording import counted, listed
from app.errors import InputError

SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
COMMENT_MARKS = ("#", "```")


@dataclass(frozen=True)
class Layout:
    header: int
    row_numbers: list[int]
    columns: dict[str, list[Cell]]
    notes: list[str]


def find_layout(rows: dict[int, Row], header: int | None, decimal: DecimalMark) -> Layout:
    top = TopRows(rows, decimal)
    if header is None:
        header = top.find_header()
    elif header and header not in rows:
        raise InputError("header", f"Row {header} is empty. Give the row of column names, or 0 for none.")
    start = top.first_data_row(header)
    data = {number: row for number, row in rows.items() if number >= start}
    widths = Counter(len(row) for number, row in rows.items() if number >= start or number == header)
    width = widths.most_common(1)[0][0]
    for number in _remarks(data, width):
        del data[number]
    if not data:
        raise InputError("file", f"There is no data below the names in row {header}. Add a row per pattern.")
    if len(data) > limits.ROWS or len(data) * width > limits.CELLS:
        raise too_large(f"The table has {counted(len(data), 'row')} of {counted(width, 'cell')}")

    notes = [] if header else ["No row was read as column names, so the columns are numbered."]
    if skipped := [number for number in rows if number != header and number not in data]:
        notes.append(f"Skipped as titles, units, comments or totals: row {listed(skipped)}.")
    names_row = rows[header] if header else [""] * width
    return Layout(header, list(data), _named_columns({header: names_row, **data}, width), notes)


def _remarks(data: dict[int, Row], width: int) -> set[int]:
    """Comment lines anywhere, and rows of totals at the foot."""
    remarks = {n for n, row in data.items() if len(row) != width and str(row[0]).startswith(COMMENT_MARKS)}
    for number in islice(reversed(data), len(SUMMARIES)):
        if number not in remarks:
            label = data[number][0]
            # A word that starts other rows too is a category.
            if key_of(label).rstrip(":") not in SUMMARIES or sum(r[0] == label for r in data.values()) > 1:
                break
            remarks.add(number)
    return remarks


def _named_columns(rows: dict[int, Row], width: int) -> dict[str, list[Cell]]:
    """Turn the rows, names first, into columns. A column with neither a name nor a value is left out."""
    cells: list[Cell] = []
    for row in rows.values():
        cells += row if len(row) == width else [*row, *[""] * width][:width]
    starts = range(0, len(cells), width)
    places = [place for place in range(width) if any(is_filled(cells[start + place]) for start in starts)]
    needed = max(places, default=0) + 1
    for number, row in rows.items():
        # Separators at the end of some rows and not of others do no harm.
        if len(row) != width and (len(row) < needed or any(map(is_filled, row[width:]))):
            raise InputError(
                "file",
                f"Row {number} has {counted(len(row), 'cell')}, but others have {width:,}. "
                "Give each column one cell, and put quotes around a cell that contains the separator.",
            )
    names = _unique_names([text_of(cells[place]) for place in places])
    return {name: cells[width + place :: width] for name, place in zip(names, places, strict=True)}


def _unique_names(given: list[str]) -> list[str]:
    names: dict[str, str] = {}
    copies: Counter[str] = Counter()
    for position, text in enumerate(given, start=1):
        name = stem = text or f"Column {position}"
        while key_of(name) in names:
            copies[key_of(stem)] += 1
            suffix = f" ({copies[key_of(stem)] + 1})"
            name = stem[: limits.NAME_LENGTH - len(suffix)] + suffix
        names[key_of(name)] = name
    return list(names.values())
