"""XLSX workbooks."""

import io
from datetime import date, time, timedelta

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from app.data.tables.cells import Cell, key_of
from app.data.tables.grid import Grid, filled_rows, too_large
from app.data.tables.unpacking import check_unpacked_size, unreadable_workbook
from app.data.tables.wording import listed, quoted
from app.errors import InputError

SHEETS_SEARCHED = 20


def read_workbook(raw: bytes, wanted: str | None) -> Grid:
    check_unpacked_size(raw)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            names = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            sheet = _first_table(book, names if wanted is None else [_find_sheet(names, wanted)])
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise too_large("A sheet has a cell far away from the others") from None
        raise unreadable_workbook() from None
    rows = ([cell if type(cell) is float else _plain(cell) for cell in row] for row in sheet.to_python())
    top, _ = sheet.start or (0, 0)
    return Grid(filled_rows(rows, first_number=top + 1), sheets=names, sheet=sheet.name)


def _find_sheet(names: list[str], wanted: str) -> str:
    for name in names:
        if key_of(name) == key_of(wanted):
            return name
    raise InputError("sheet", f"There is no sheet {quoted(wanted)}. Choose one of: {listed(names)}.")


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Pass over blank sheets and cover notes, unless there is nothing better."""
    tallest = None
    for name in names[:SHEETS_SEARCHED]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        if tallest is None or sheet.height > tallest.height:
            tallest = sheet
    if tallest is None:
        raise unreadable_workbook()
    return tallest


def _plain(cell: float | str | date | time | timedelta) -> Cell:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return float(cell) if isinstance(cell, int) else str(cell)
