"""Measures a workbook before it is loaded.

A small workbook can fill gigabytes: it is compressed, it stores repeated text only once, and calamine
reserves memory for every cell of the rectangle around a sheet's values.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from app import limits
from app.data.tables.grid import is_too_large, too_large
from app.errors import InputError

PIECE_BYTES = 2**20
# A cell that is only formatted closes itself (<c r="A9" s="1"/>) and takes no memory.
FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]{0,200}>')
SHARED_TEXT_USE = re.compile(rb't="s"><v>(\d{1,10})<')


def unreadable_workbook() -> InputError:
    return InputError("file", "This is not an XLSX workbook, or it is damaged. Save it again as XLSX or CSV.")


def check_unpacked_size(raw: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            _check_archive(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise unreadable_workbook() from None


def _check_archive(archive: zipfile.ZipFile) -> None:
    parts, names = archive.infolist(), archive.namelist()
    usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if "xl/workbook.xml" not in names or any(part.compress_type not in usual for part in parts):
        raise unreadable_workbook()
    size = sum(part.file_size for part in parts)
    _check_bytes(size)
    shared = archive.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in names else b""
    lengths = dict(enumerate(map(len, shared.split(b"</si>", limits.CELLS))))
    # Reading a part to its end also proves that its stated size is true.
    for part in parts:
        rows = columns = 0
        for piece in _pieces(archive, part):
            size += sum(lengths.get(int(index), 0) for index in SHARED_TEXT_USE.findall(piece))
            _check_bytes(size)
            if cells := FILLED_CELL.findall(piece):
                rows = max(rows, *map(int, {row for _, row in cells}))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            if is_too_large(rows=rows, columns=columns, cells=rows * columns):
                raise too_large(f"A sheet has values as far out as row {rows:,} and column {columns:,}")


def _check_bytes(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise too_large(f"The workbook unpacks to more than {limits.UNPACKED_BYTES // 2**20} MB")


def _pieces(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """The part's XML, in pieces that overlap so that no cell is cut in two."""
    with archive.open(part) as stream:
        overlap = b""
        while piece := stream.read(PIECE_BYTES):
            yield overlap + piece
            overlap = piece[-256:]


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
