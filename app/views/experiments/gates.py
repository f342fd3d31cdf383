"""The report on a network of gates."""

from typing import Any

import numpy as np

from app.lab.experiments.design import Outcome
from app.lab.studies.gates import Gates
from app.views.experiments.blocks import Drawing, Section, Table, cell, judged
from app.views.marks import Figure, Key, Mark, Shape, Text, clipped, ring, segments

WIDTH, ROW, RADIUS = 560, 50, 19
Point = tuple[float, float]


def report(_: Gates, outcomes: list[Outcome]) -> list[Section]:
    found = outcomes[0].details
    names, terms = found["names"], found["terms"]
    formula = " OR ".join(f"({_spelled(term, names)})" for term in terms) or "never"
    rows = [
        [
            *inputs,
            wanted,
            ", ".join(str(unit + 1) for unit in firing) or "none",
            cell(output, style=judged(output == wanted)),
        ]
        for inputs, wanted, firing, output in zip(
            found["inputs"], found["wanted"], found["firing"], found["outputs"], strict=True
        )
    ]
    right = sum(np.equal(found["wanted"], found["outputs"]))
    text = [
        "Each AND unit watches for one way of firing, and the OR unit fires if any of them does. "
        "That recipe works for every truth table.",
        f"y = {formula}",
    ]
    check = Table("Each row through the network", [*names, "Wanted", "AND units that fire", "Output"], rows)
    return [
        Section(
            "The network",
            text,
            [_circuit(names, terms)],
            layout="wide",
            opens=[cell("Open it as a run", trial=0)],
        ),
        Section("The check", [f"The network gets {right} of {len(rows)} rows right."], tables=[check]),
    ]


def _spelled(term: list[Any], names: list[str]) -> str:
    parts = [
        name if wanted else f"NOT {name}"
        for name, wanted in zip(names, term, strict=True)
        if wanted is not None
    ]
    return " AND ".join(parts) or "always"


def _gate(place: Point, name: str, threshold: int | None, tip: str = "") -> list[Mark]:
    x, y = place
    disc = f"M{x:.0f} {y:.0f}{ring(RADIUS)}"
    label = [Text(x, y + 4, clipped(name, 6), "centre")]
    if threshold is not None:
        label = [Text(x, y - 1, name, "small centre"), Text(x, y + 11, f"≥ {threshold}", "note centre")]
    return [Shape(disc, "paper"), Shape(disc, "unit", tip=tip), *label]


def _circuit(names: list[str], terms: list[list[Any]]) -> Drawing:
    height = ROW * max(2 * len(names), len(terms)) + 30

    def column(x: float, count: int) -> list[Point]:
        return [(x, 26 + (height - 30) * (place + 0.5) / count) for place in range(count)]

    inputs, passes, ands = column(26, len(names)), column(150, 2 * len(names)), column(380, len(terms))
    output = (WIDTH - 50.0, height / 2 + 11)
    exciting = [(inputs[place], passes[2 * place]) for place in range(len(names))] + [
        (unit, output) for unit in ands
    ]
    exciting += [
        (passes[2 * place + 1 - wanted], unit)
        for term, unit in zip(terms, ands, strict=True)
        for place, wanted in enumerate(term)
        if wanted is not None
    ]
    inhibiting = [(inputs[place], passes[2 * place + 1]) for place in range(len(names))]

    circuit = Figure(WIDTH, height, "Inputs, then copies and NOT units, then AND units, then one OR unit")
    for links, sign in ((exciting, "positive"), (inhibiting, "negative")):
        circuit.add(Shape(segments(*np.array(links).swapaxes(0, 1)), f"link {sign}", width=1.5))
    for place, name in enumerate(names):
        circuit.add(*_gate(inputs[place], name, None))
        circuit.add(
            *_gate(passes[2 * place], "copy", 1, name), *_gate(passes[2 * place + 1], "NOT", 0, f"NOT {name}")
        )
    for number, (term, unit) in enumerate(zip(terms, ands, strict=True), start=1):
        circuit.add(*_gate(unit, "AND", sum(wanted is not None for wanted in term), _spelled(term, names)))
        circuit.add(Text(unit[0] + 17, unit[1] - 15, str(number), "note halo"))
    circuit.add(*_gate(output, "OR", 1), Text(output[0] + 26, output[1] + 4, "y"))
    keys = [
        Key("m-7 0h14", "link positive key", "weight 1"),
        Key("m-7 0h14", "link negative key", "weight −1"),
    ]
    circuit.legend([*keys, Key(ring(5), "unit", "unit, with threshold")], 8, 11)
    return Drawing(circuit)
