"""Faults that block training, but that the user may be able to mend in the preview."""

from collections.abc import Iterator

import numpy as np

from app import limits
from app.data.tables.cells import EITHER_MARK, key_of, text_of
from app.data.tables.column import TableColumn
from app.data.tables.guesses import SPLIT_WORDS, TRAINING_WORDS
from app.data.tables.wording import quoted
from app.errors import InputError


def ambiguous_numbers(used: list[TableColumn], row_numbers: list[int], marks: str) -> Iterator[InputError]:
    """The first number such as 1,234, in a table where nothing shows which mark is the decimal one."""
    for column in used:
        if column.type == "number":
            for number, cell in zip(row_numbers, column.cells, strict=True):
                if isinstance(cell, str) and (found := EITHER_MARK.search(cell)) and found[0][-4] in marks:
                    whole, part = found[0][:-4], found[0][-3:]
                    yield InputError(
                        "decimal",
                        f"Row {number}, {column.name}: {quoted(text_of(cell))} could be {whole}{part} or "
                        f"{whole} and {int(part)} thousandths. Choose the decimal mark, a point or a comma.",
                    )
                    return


def stray_words(used: list[TableColumn], row_numbers: list[int]) -> Iterator[InputError]:
    for column in used:
        if column.role == "split":
            unknown = [n for n, word in enumerate(column.categories) if key_of(word) not in SPLIT_WORDS]
            strays = np.flatnonzero(np.isin(column.values, unknown))
            fault = "is neither train nor test. Correct it, or give the column another role"
        else:
            strays = np.flatnonzero(np.isinf(column.values))
            fault = "is not a number. Correct it, check the decimal mark, or make the column a category"
        if len(strays):
            cell = quoted(text_of(column.cells[strays[0]]))
            others = f" The column has {len(strays) - 1:,} more like it." if len(strays) > 1 else ""
            yield InputError("file", f"Row {row_numbers[strays[0]]}, {column.name}: {cell} {fault}.{others}")


def nothing_to_learn(complete: list[TableColumn]) -> Iterator[InputError]:
    """Faults of the used columns, once the rows with gaps are gone."""
    inputs = [column for column in complete if column.role == "input"]
    splits = [column for column in complete if column.role == "split"]
    for column in complete:
        if column.role == "target" and len(column.categories) == 1:
            yield InputError(
                "target",
                f"{column.name} has only one class, {quoted(column.categories[0])}. "
                "Add rows of another class, or choose another target.",
            )
    if all(len(column.categories) == 1 for column in inputs):
        yield InputError("roles", "No column can serve as an input. Make one that varies an input.")
    if len(splits) > 1:
        yield InputError("roles", f"Both {splits[0].name} and {splits[1].name} are splits. Ignore one.")
    elif splits and not TRAINING_WORDS.intersection(map(key_of, splits[0].categories)):
        yield InputError("roles", f"{splits[0].name} leaves no row to train on. Mark some rows as train.")


def too_many_units(complete: list[TableColumn]) -> Iterator[InputError]:
    encoded = [column for column in complete if column.role != "split"]
    units = sum(len(column.categories) if len(column.categories) > 2 else 1 for column in encoded)
    if encoded and units > (most := min(limits.COLUMNS, limits.ENCODED_CELLS // len(encoded[0].values))):
        widest = max(encoded, key=lambda column: len(column.categories))
        yield InputError(
            "roles",
            f"{widest.name} has {len(widest.categories):,} categories, and each takes a unit. That makes "
            f"{units:,} units in all, where this table can have {most:,}. Ignore the column.",
        )


def no_complete_row(used: list[TableColumn]) -> InputError:
    worst = max(used, key=lambda column: column.gaps)
    return InputError(
        "roles", f"Every row has a gap, and {worst.name} has the most. Fill them in, or ignore that column."
    )
