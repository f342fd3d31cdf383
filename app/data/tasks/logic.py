"""Truth tables: NOT, and all 16 functions of two inputs."""

from functools import partial
from itertools import product

from app.data.columns import BINARY, Column, numbered
from app.data.dataset import Dataset
from app.data.tasks.task import Task, tabulate

# The outputs for 00, 01, 10 and 11.
FUNCTIONS = [
    ("and", "AND", "0001", "Fire only when both inputs are on."),
    ("or", "OR", "0111", "Fire when at least one input is on."),
    ("xor", "XOR", "0110", "Fire when one input is on, but not when both are."),
    ("not", "NOT", "10", "Fire when the input is off."),
    ("nand", "NAND", "1110", "Fire unless both inputs are on."),
    ("nor", "NOR", "1000", "Fire only when both inputs are off."),
    ("xnor", "XNOR", "1001", "Fire when the two inputs are the same."),
    ("x1", "x₁", "0011", "Copy the first input and ignore the second."),
    ("x2", "x₂", "0101", "Copy the second input and ignore the first."),
    ("not-x1", "NOT x₁", "1100", "Fire when the first input is off, whatever the second is."),
    ("not-x2", "NOT x₂", "1010", "Fire when the second input is off, whatever the first is."),
    ("only-x1", "Only x₁", "0010", "Fire when the first input is on and the second is off."),
    ("only-x2", "Only x₂", "0100", "Fire when the second input is on and the first is off."),
    ("x1-implies-x2", "x₁ ⇒ x₂", "1101", "Fire unless the first input is on and the second is off."),
    ("x2-implies-x1", "x₂ ⇒ x₁", "1011", "Fire unless the second input is on and the first is off."),
    ("true", "Always", "1111", "Fire whatever the inputs are."),
    ("false", "Never", "0000", "Stay off whatever the inputs are."),
]


def truth_table(outputs: str) -> Dataset:
    count = len(outputs).bit_length() - 1
    rows = list(product((0, 1), repeat=count))
    return tabulate(
        numbered("x", count), rows, [Column(name="y", categories=BINARY)], [list(map(int, outputs))]
    )


TASKS = [
    Task(name, title, "logic", sentence, partial(truth_table, outputs))
    for name, title, outputs, sentence in FUNCTIONS
]
