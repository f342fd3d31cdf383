"""Settles each column's type and role: the user's word where given, and otherwise a guess."""

from dataclasses import replace

from app.data.tables import guesses
from app.data.tables.cells import Cell, key_of, without_unit
from app.data.tables.column import TableColumn, guess_type, read_column
from app.data.tables.reading import DecimalMark, Reading, Role
from app.data.tables.wording import quoted
from app.errors import InputError


def settle_columns(cells: dict[str, list[Cell]], reading: Reading, decimal: DecimalMark) -> list[TableColumn]:
    names = {key_of(name): name for name in cells}
    types = {_find(names, name, "types"): type for name, type in reading.types.items()}
    roles: dict[str, Role] = {_find(names, name, "roles"): role for name, role in reading.roles.items()}
    if reading.target is not None:
        roles.setdefault(_find(names, reading.target, "target"), "target")

    guessed = [
        # With only two columns, 1, 2, 3, … is the x of a curve.
        _guess(name, column, decimal, may_count_rows=place == 0 and len(cells) > 2)
        for place, (name, column) in enumerate(cells.items())
    ]
    if "target" not in roles.values() and (target := guesses.default_target(guessed)):
        roles.setdefault(target, "target")

    columns = []
    for guess in guessed:
        role = roles.get(guess.name, guess.role)
        is_class = role == "target" and guesses.holds_classes(guess)
        type = (
            "category" if role == "split" else types.get(guess.name, "category" if is_class else guess.type)
        )
        column = guess if type == guess.type else read_column(guess.name, guess.cells, type, decimal)
        reason = guess.reason if role == guess.role == "ignored" else column.summary
        columns.append(replace(column, role=role, reason=reason))
    return columns


def _guess(name: str, cells: list[Cell], decimal: DecimalMark, *, may_count_rows: bool) -> TableColumn:
    cells = without_unit(cells)
    column = read_column(name, cells, guess_type(cells, decimal), decimal)
    if reason := guesses.reason_to_ignore(column, may_count_rows=may_count_rows):
        return replace(column, role="ignored", reason=reason)
    return replace(column, role="split") if guesses.is_split(column) else column


def _find(names: dict[str, str], wanted: str, field: str) -> str:
    if key_of(wanted) not in names:
        choices = ", ".join(names.values())
        raise InputError(field, f"There is no column {quoted(wanted)}. Choose one of: {choices}.")
    return names[key_of(wanted)]
