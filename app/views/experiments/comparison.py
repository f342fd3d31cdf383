"""Two runs side by side."""

from app.lab.experiments.comparison import Comparison
from app.lab.experiments.design import Outcome
from app.lab.experiments.measures import is_share
from app.lab.experiments.summary import grouped, measures_in
from app.views.experiments.blocks import Entry, Portrait, Section, Table, cell
from app.views.experiments.charts import Chart
from app.views.experiments.sweep import split_curves


def report(_: Comparison, outcomes: list[Outcome]) -> list[Section]:
    sides = {str(group.levels["run"]): group for group in grouped(outcomes)}
    charts = [
        Chart(
            quantity.capitalize(), "epoch", quantity, split_curves(sides, quantity), is_share(quantity)
        ).draw()
        for quantity in ("error", "accuracy")
        if any(group.curves(f"train_{quantity}") for group in sides.values())
    ]
    scores: list[list[Entry]] = [
        [
            name.replace("_", " ").capitalize(),
            *(cell(each.final.get(name), share=is_share(name)) for each in outcomes),
        ]
        for name in measures_in(outcomes)
    ]
    if any("test_error" in each.final for each in outcomes):
        gaps = [
            each.final["test_error"] - each.final["train_error"] if "test_error" in each.final else None
            for each in outcomes
        ]
        scores.append(["Gap: test − train error", *map(cell, gaps)])
    settings = [each.details["settings"] for each in outcomes]
    rows = [
        [name, *(each.get(name) for each in settings)]
        for name in dict.fromkeys(name for each in settings for name in each)
    ]
    different = [row for row in rows if len(set(row[1:])) > 1]
    tables = [
        Table("Scores", ["Measure", *sides], scores),
        Table("Settings that differ", ["Setting", *sides], different),
        Table(
            "Settings that are the same",
            ["Setting", *sides],
            [row for row in rows if row not in different],
            folded=True,
        ),
    ]
    return [
        Section("Curves and scores", [], charts, [table for table in tables if table.rows]),
        Section(
            "The two networks",
            pictures=[
                *(Portrait(each.trial, "plot", f"Run {each.condition['run']}: output") for each in outcomes),
                *(
                    Portrait(each.trial, "network", f"Run {each.condition['run']}: network")
                    for each in outcomes
                ),
            ],
        ),
    ]
