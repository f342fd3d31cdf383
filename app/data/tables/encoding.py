"""Turns a table into the patterns that a network sees."""

from itertools import compress

import numpy as np

from app import limits
from app.data.columns import Column, spans
from app.data.dataset import Dataset, Description, choose_test_rows
from app.data.tables.cells import key_of, text_of
from app.data.tables.column import TableColumn
from app.data.tables.guesses import TRAINING_WORDS
from app.data.tables.reading import Role
from app.data.tables.scaling import centre_and_scale, needs_scaling
from app.data.tables.table import Table
from app.engine.arrays import Flags, Floats, Ints

TINY_ROWS = 20


def default_test_share(table: Table) -> float:
    """A tiny table, such as a truth table, needs every row to learn from."""
    return 0.0 if table.is_complete.sum() < TINY_ROWS else 0.25


def to_dataset(table: Table, *, title: str, test_share: float, seed: int) -> Dataset:
    if table.problems:
        raise table.problems[0]
    inputs = [column for column in _complete(table, "input") if len(column.categories) != 1]
    targets = _complete(table, "target")
    if splits := _complete(table, "split"):
        is_held_back = np.array([key_of(word) not in TRAINING_WORDS for word in splits[0].categories])
        is_test = is_held_back[splits[0].values.astype(np.int64)]
    else:
        is_test = choose_test_rows(_strata(targets, int(table.is_complete.sum())), test_share, seed)
    input_columns, input_activity = _encode(inputs, is_test)
    target_columns, target_activity = _encode(targets, is_test)
    about = Description(
        title=text_of(title),
        input_columns=input_columns,
        target_columns=target_columns,
        labels=_labels(table),
    )
    return Dataset(about, input_activity, target_activity, is_test)


def _complete(table: Table, role: Role) -> list[TableColumn]:
    return [column.within(table.is_complete) for column in table.columns if column.role == role]


def _strata(targets: list[TableColumn], rows: int) -> Ints:
    """The first class of each row. Combining several targets could leave every row alone in its stratum."""
    classes = next((column.values for column in targets if column.categories), np.zeros(rows))
    return classes.astype(np.int64)


def _encode(sources: list[TableColumn], is_test: Flags) -> tuple[list[Column], Floats]:
    training = {source.name: source.values[~is_test] for source in sources if source.type == "number"}
    scaled = training if needs_scaling(training.values()) else {}
    columns = []
    for source in sources:
        centre, scale = centre_and_scale(scaled[source.name]) if source.name in scaled else (0.0, 1.0)
        columns.append(
            Column(name=source.name, categories=source.categories or None, centre=centre, scale=scale)
        )

    activity = np.empty((len(is_test), sum(column.width for column in columns)))
    # A test row can lie any distance from the training rows.
    with np.errstate(over="ignore"):
        for source, (column, units) in zip(sources, spans(columns), strict=True):
            activity[:, units] = column.encode(source.values)
    return columns, activity.clip(-limits.VALUE, limits.VALUE, out=activity)


def _labels(table: Table) -> list[str] | None:
    cells = [compress(column.cells, table.is_complete) for column in table.columns if column.role == "label"]
    return [text_of(" ".join(map(text_of, row))) for row in zip(*cells, strict=True)] or None
