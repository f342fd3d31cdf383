"""The report on catastrophic interference."""

from statistics import fmean

from app.lab.experiments.design import Outcome
from app.lab.experiments.summary import Spread, grouped
from app.lab.studies import interference
from app.views.experiments.blocks import Section, Table, cell, percent
from app.views.experiments.charts import Chart, curves
from app.views.experiments.tables import SPREAD_NOTE


def report(study: interference.Interference, outcomes: list[Outcome]) -> list[Section]:
    text, charts, summary, subjects = [], [], [], []
    for group in grouped(outcomes):
        way, switch = group.levels["second stage"], group.epochs.index(study.epochs)
        before, after = [curve[switch] for curve in group.curves("ab_accuracy")], group.finals("ab_accuracy")
        losses = [earlier - later for earlier, later in zip(before, after, strict=True)]
        columns = before, after, losses, group.finals("ac_accuracy")
        summary.append([way, *(cell(Spread.of(values), share=True) for values in columns)])
        subjects += [
            [way, cell(each.repeat + 1, trial=each.trial), *(cell(value, share=True) for value in values)]
            for each, *values in zip(group.outcomes, *columns, strict=True)
        ]
        text.append(
            f"With the second stage {way}, "
            f"recall of A-B goes from {percent(fmean(before))} to {percent(fmean(after))}."
        )
        series = [
            curves("list A-B", group, "ab_accuracy"),
            curves("list A-C", group, "ac_accuracy", 1, dashed=True),
        ]
        guide = {"second stage": float(study.epochs)}
        charts.append(
            Chart(f"A-B, then {way}", "epoch", "pairs recalled", series, shares=True, x_guides=guide).draw()
        )
    headings = ["A-B before", "A-B after", "Loss on A-B", "A-C after"]
    tables = [
        Table("Means over subjects", ["Second stage", *headings], summary),
        Table("Each subject", ["Second stage", "Subject", *headings], subjects, folded=True, comparable=True),
    ]
    why = "Both lists use the same weights, so learning one moves those that held the other."
    return [
        Section("What is left of the first list", [" ".join(text), f"{why} {SPREAD_NOTE}"], charts, tables)
    ]
