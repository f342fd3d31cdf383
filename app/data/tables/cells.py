"""What one cell holds: a number, a word or a gap."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

from app import limits
from app.data.tables.reading import DecimalMark

Cell = str | float  # only a workbook has floats
Row = Sequence[Cell]

GAPS = {"", "?", "na", "n/a", "nan", "null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
# Among words these may be real answers, as in a column of + and -.
GAPS_AMONG_NUMBERS = GAPS | {"-", "--", "–", "—", ".", "none", "missing"}

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]")
WITHOUT_SYMBOLS = str.maketrans("−–’", "--'", "$€£¥%")
NUMERAL = re.compile(r"[-+−]?[\d.,]*\d([eE][-+]?\d+)?")
EITHER_MARK = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
NUMBER = {
    decimal: re.compile(rf"[-+]?([1-9]\d{{0,2}}([{grouping} ']\d{{3}})+|\d*)([{decimal}]\d*)?(e[-+]?\d+)?")
    for decimal, grouping in (".,", ",.")
}
WITH_UNIT = re.compile(r"\s*([-+−]?[\d.,]*\d)\s+([^\d\s]{1,8})\s*")
VOTERS = 2_000


def text_of(cell: Cell) -> str:
    """A cell as it is shown: on one line, without stray spaces, and no longer than a name."""
    if not isinstance(cell, str):
        return repr(cell + 0.0).removesuffix(".0")
    words = INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split()
    return " ".join(words)[: limits.NAME_LENGTH].rstrip()


def key_of(cell: Cell) -> str:
    """What all spellings of one word have in common."""
    return unicodedata.normalize("NFKC", text_of(cell)).casefold()


def is_filled(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def without_unit(cells: list[Cell]) -> list[Cell]:
    """Numbers that all have the same unit typed beside them, such as 5 kg, are just numbers."""
    units: set[str] = set()
    bare: list[Cell] = []
    for cell in cells:
        if match := isinstance(cell, str) and WITH_UNIT.fullmatch(cell):
            units.add(match[2].casefold())
        if len(units) > 1 or not (match or key_of(cell) in GAPS_AMONG_NUMBERS):
            return cells
        bare.append(match[1] if match else cell)
    return bare


def suits_float(text: str, decimal: DecimalMark) -> bool:
    """float() would take 1_2 for 12, and a point that groups thousands for a decimal one."""
    return "_" not in text and (decimal == "." or "." not in text)


def number_of(cell: Cell, decimal: DecimalMark) -> float:
    """The cell's value: NaN for a gap, and infinity for anything else that is not a finite number."""
    if not isinstance(cell, str):
        return cell
    if suits_float(cell, decimal):
        try:
            return float(cell if decimal == "." else cell.replace(",", "."))
        except ValueError:
            pass
    return _formatted_number(key_of(cell), decimal)


def _formatted_number(text: str, decimal: DecimalMark) -> float:
    """Read a number as a spreadsheet displays it, such as −1,234.50 or 12 %."""
    if text in GAPS_AMONG_NUMBERS:
        return math.nan
    text = text.translate(WITHOUT_SYMBOLS).strip()
    if not NUMBER[decimal].fullmatch(text):
        return math.inf
    try:
        return float(re.sub(rf"[^-+\de{decimal}]", "", text).replace(",", "."))
    except ValueError:
        return math.inf


def find_decimal_mark(rows: Iterable[Row]) -> DecimalMark | None:
    """The mark that most numbers use, or None if none gives it away: 1,234 could have either."""
    marked = (cell for row in rows for cell in row if isinstance(cell, str) and ("." in cell or "," in cell))
    bare = (cell.translate(WITHOUT_SYMBOLS).replace(" ", "").strip() for cell in marked)
    numerals = list(islice(filter(NUMERAL.fullmatch, bare), VOTERS))
    lead_of_point = sum(
        math.isfinite(number_of(text, ".")) - math.isfinite(number_of(text, ","))
        for text in numerals
        if not EITHER_MARK.fullmatch(text)
    )
    if numerals and lead_of_point == 0:
        return None
    return "," if lead_of_point < 0 else "."
