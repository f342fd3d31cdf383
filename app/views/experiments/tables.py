"""Pieces that several reports share."""

from app.lab.experiments.summary import Group
from app.views.experiments.blocks import Cell, Table, cell

SPREAD_NOTE = "Thick lines are means, bands reach one standard deviation, and faint lines are single runs."
BARS_NOTE = "Points are means, and bars reach one standard deviation."


def every_run(title: str, headings: list[str], groups: list[Group], measure: str) -> Table:
    """A row of shares for each condition, each of which opens its run."""
    count = max(len(group.outcomes) for group in groups)
    rows = [
        [
            *group.levels.values(),
            *(cell(each.final.get(measure), share=True, trial=each.trial) for each in group.outcomes),
            *[None] * (count - len(group.outcomes)),
        ]
        for group in groups
    ]
    columns = [*headings, *(f"Run {number + 1}" for number in range(count))]
    return Table(f"Every run: {title}", columns, rows, folded=True, comparable=True)


def final_share(group: Group, measure: str) -> Cell:
    return cell(group.spread(measure), share=True)
