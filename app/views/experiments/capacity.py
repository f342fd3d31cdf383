"""The report on Hopfield capacity."""

from app.lab.experiments.design import Outcome
from app.lab.experiments.summary import grouped
from app.lab.studies import capacity
from app.views.experiments.blocks import Section, Table, percent
from app.views.experiments.charts import Chart, finals
from app.views.experiments.tables import BARS_NOTE, every_run, final_share


def report(study: capacity.Capacity, outcomes: list[Outcome]) -> list[Section]:
    by_size = {units: groups for units in study.units if (groups := grouped(outcomes, units=units))}
    charts = [
        Chart(
            title,
            "patterns per unit",
            y_name,
            [
                finals(f"{units} units", groups, "load", measure, colour)
                for colour, (units, groups) in enumerate(by_size.items())
            ],
            shares=True,
            y_range=(0, top),
            x_guides={f"theory: {capacity.THEORY}": capacity.THEORY},
        ).draw()
        for title, y_name, measure, top in (
            (
                f"Patterns recalled with at most {percent(capacity.NEARLY)} of units wrong",
                "patterns recalled",
                "near_accuracy",
                1,
            ),
            ("Units wrong after recall", "units wrong", "train_error", 0.5),
        )
    ]
    collapses = [[units, capacity.collapse(groups), capacity.THEORY] for units, groups in by_size.items()]
    rows = [
        [
            *group.levels.values(),
            *(final_share(group, name) for name in ("train_accuracy", "near_accuracy", "train_error")),
        ]
        for group in grouped(outcomes)
    ]
    headings = ["Units", "Patterns", "Patterns per unit"]
    text = (
        "Each stored pattern adds crosstalk to the recall of every other. "
        "In an endless network recall collapses "
        f"at {capacity.THEORY} patterns per unit. A small one fails more gently, "
        f"and somewhat later. {BARS_NOTE}"
    )
    tables = [
        Table("Where half the patterns are lost", ["Units", "Patterns per unit", "In theory"], collapses),
        Table(
            "Recall at each load", [*headings, "Perfect", "Nearly perfect", "Units wrong"], rows, folded=True
        ),
        every_run("patterns recalled", headings, grouped(outcomes), "near_accuracy"),
    ]
    return [Section("Recall against load", [text], charts, tables)]
