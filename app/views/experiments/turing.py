"""A Turing machine and a threshold unit, drawn at each of their steps."""

from typing import Any

from app.lab.experiments.design import Outcome
from app.lab.studies.turing import BLANK, MOST_STEPS, Rule, Turing, read_rules
from app.views.colour import sign_style
from app.views.experiments.blocks import Drawing, Section, Table, cell, judged
from app.views.marks import Box, Figure, Shape, Text, ring
from app.views.numbers import factor, figure

WIDTH, SQUARE, SQUARES, LINE = 400, 40, 9, 19
UNIT_STEPS = 3
COLUMNS = {"in state": 14, "reading": 100, "write": 175, "move": 235, "next state": 305}


def report(study: Turing, outcomes: list[Outcome]) -> list[Section]:
    found, rules = outcomes[0].details, read_rules(study.rules)
    shown = found[study.inputs]
    moments, height = shown["moments"], max(330, 178 + LINE * len(rules))
    drawings = [
        Drawing(picture, frame=step)
        for step in range(max(len(moments), UNIT_STEPS + 1))
        for picture in (
            _machine(rules, moments[min(step, len(moments) - 1)], step >= MOST_STEPS, height),
            _unit(study, shown, min(step, UNIT_STEPS), height),
        )
    ]
    rows = [
        [
            *inputs,
            each["machine"],
            len(each["moments"]) - 1,
            each["sum"],
            each["unit"],
            cell("yes" if agree else "no", style=judged(agree)),
        ]
        for inputs, each in found.items()
        for agree in [each["machine"] == each["unit"]]
    ]
    text = [
        "The machine stores symbols on a tape and looks up a rule for each move: "
        "memory and processing are separate parts. "
        "The unit has no tape and no list. What it knows is in the weights that do the computing.",
        "To get OR, the machine needs other rules. The unit needs only a threshold of 1.",
    ]
    table = Table(
        "Both on all four inputs", ["x₁", "x₂", "Machine", "Its steps", "Unit's sum", "Unit", "Agree"], rows
    )
    return [Section("Step by step", text, drawings, [table], opens=[cell("Open the unit as a run", trial=0)])]


def _machine(rules: list[Rule], moment: dict[str, Any], is_cut_short: bool, height: int) -> Figure:
    tape, head, applies = (
        {int(place): symbol for place, symbol in moment["tape"].items()},
        moment["head"],
        moment["rule"],
    )
    if applies is None:
        caption = f"No rule applies, so it halts. The answer is {tape.get(head, BLANK)}."
    else:
        rule = rules[applies]
        caption = f"It reads {rule.reads}. Next: write {rule.writes}, {rule.move}, and become {rule.becomes}."
        caption = f"It has not halted after {MOST_STEPS} steps." if is_cut_short else caption
    picture = Figure(WIDTH, height, f"Turing machine. {caption}", [Text(2, 14, "Turing machine", "heading")])
    leftmost = min(max(-3, head - SQUARES + 2), head - 1)
    for place in range(SQUARES):
        square, is_read = Box(20 + place * SQUARE, 66, SQUARE, SQUARE), leftmost + place == head
        x = square.middle[0]
        picture.add(
            Shape(square.d, "current" if is_read else "axis"),
            Text(x, 91, tape.get(leftmost + place, BLANK), "heading centre"),
        )
        if is_read:
            picture.add(
                Shape(f"M{x:.0f} 62l-8 -12h16z", "fill positive"),
                Text(x, 43, f"state: {moment['state']}", "centre"),
            )
    picture.add(
        Text(WIDTH / 2, 128, caption, "centre"), *(Text(x, 158, name, "note") for name, x in COLUMNS.items())
    )
    for place, each in enumerate(rules):
        y = 178 + LINE * place
        if place == applies:
            picture.add(Shape(Box(6, y - 14, WIDTH - 12, LINE).d, "fill positive", opacity=0.2))
        picture.add(*(Text(x, y, word) for word, x in zip(each, COLUMNS.values(), strict=True)))
    return picture


def _unit(study: Turing, shown: dict[str, Any], step: int, height: int) -> Figure:
    inputs, weights = [int(bit) for bit in study.inputs], (study.first_weight, study.second_weight)
    products = [f"{factor(weight)} × {value}" for weight, value in zip(weights, inputs, strict=True)]
    fires = shown["unit"] == "1"
    lines = [
        f"The inputs are {inputs[0]} and {inputs[1]}.",
        f"Both links carry weight × input at once: {products[0]} and {products[1]}.",
        f"The unit adds them up: {figure(shown['sum'])}.",
        f"That {'reaches' if fires else 'is below'} its threshold of "
        f"{figure(study.threshold)}. The answer is {shown['unit']}.",
    ][: step + 1]
    picture = Figure(
        WIDTH, height, f"Threshold unit. {lines[-1]}", [Text(2, 14, "Threshold unit", "heading")]
    )

    def disc(x: float, y: float, radius: float, text: str, is_on: bool) -> None:
        outline = f"M{x} {y}{ring(radius)}"
        picture.add(
            Shape(outline, "paper"),
            Shape(outline, "fill positive", opacity=0.35 * is_on),
            Shape(outline, "unit"),
        )
        picture.add(Text(x, y + 5, text, "heading centre"))

    picture.add(Shape("M240 120H340", "link key " + ("positive" if step == UNIT_STEPS else "plain")))
    for y, name, value, weight in zip((66, 174), ("x₁", "x₂"), inputs, weights, strict=True):
        picture.add(
            Shape(f"M60 {y}L240 120", f"link {sign_style(weight)}{' resting' * (step == 0)}", width=3)
        )
        picture.add(
            Text(146, (y + 120) / 2 + (-12 if y < 120 else 22), f"weight {figure(weight)}", "centre halo"),
            Text(20, y + 4, name),
        )
        disc(60, y, 20, str(value), bool(value))
    disc(240, 120, 30, figure(shown["sum"], 2) if step >= 2 else "", fires and step == UNIT_STEPS)
    disc(350, 120, 20, shown["unit"] if step == UNIT_STEPS else "", fires and step == UNIT_STEPS)
    picture.add(
        Text(240, 168, f"threshold {figure(study.threshold)}", "centre"), Text(350, 158, "output", "centre")
    )
    picture.add(
        *(
            Text(14, 232 + 22 * place, text, "" if place == step else "note")
            for place, text in enumerate(lines)
        )
    )
    return picture
