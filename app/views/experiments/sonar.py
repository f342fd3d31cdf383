"""The report on the sonar study."""

from statistics import fmean

from app.lab.experiments.design import Outcome
from app.lab.experiments.summary import grouped
from app.lab.studies import sonar
from app.views.experiments.blocks import Entry, Section, Table, cell
from app.views.experiments.charts import Chart, Series, curves, finals
from app.views.experiments.tables import BARS_NOTE, every_run, final_share


def report(study: sonar.Sonar, outcomes: list[Outcome]) -> list[Section]:
    texts = {
        sonar.FOLDS: f"Each of {study.folds} parts of the 208 echoes is the test set once. "
        "Gorman & Sejnowski used 13 parts.",
        sonar.HALVES: "Half the echoes train and half test. "
        "Gorman & Sejnowski's halves were one fixed split, chosen so that "
        "both held every angle of echo. We do not have it. Random halves are not balanced like that, "
        "and with hidden units they score lower.",
    }
    sections = []
    for test, published in sonar.PUBLISHED.items():
        if not (groups := grouped(outcomes, test=test)):
            continue
        sizes = [int(group.levels["model.hidden"]) for group in groups]
        theirs = [[published[size]] if size in published else [] for size in sizes]
        series = [
            finals("ours, test", groups, "model.hidden", "test_accuracy"),
            Series("Gorman & Sejnowski, test", sizes, theirs, 1, dashed=True),
            finals("ours, training", groups, "model.hidden", "train_accuracy", 2),
        ]
        lowest = min(
            0.6, *(value // 0.1 / 10 for group in groups for value in [fmean(group.finals("test_accuracy"))])
        )
        chart = Chart(
            f"Accuracy with {test}",
            "hidden units",
            "accuracy",
            series,
            shares=True,
            evenly=True,
            y_range=(lowest, 1),
        )
        learning = [
            curves(str(size), group, "test_accuracy", colour)
            for colour, (size, group) in enumerate(zip(sizes, groups, strict=True))
        ]
        course = Chart(
            "Mean test accuracy while learning, by hidden units",
            "epoch",
            "test accuracy",
            [each.averaged() for each in learning],
            True,
            y_range=(0.4, 1),
        )
        rows: list[list[Entry]] = [
            [
                size,
                final_share(group, "train_accuracy"),
                final_share(group, "test_accuracy"),
                cell(published.get(size), share=True),
            ]
            for size, group in zip(sizes, groups, strict=True)
        ]
        tables = [
            Table(
                f"Accuracy with {test}",
                ["Hidden units", "Ours, training", "Ours, test", "Gorman & Sejnowski, test"],
                rows,
            ),
            every_run("test accuracy", ["Test", "Hidden units"], groups, "test_accuracy"),
        ]
        sections.append(
            Section(test.capitalize(), [f"{texts[test]} {BARS_NOTE}"], [chart.draw(), course.draw()], tables)
        )
    return sections
