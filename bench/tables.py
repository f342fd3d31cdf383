"""Figures and their targets, as Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Target(NamedTuple):
    bound: float
    is_ceiling: bool

    def cells(self, value: float, unit: str) -> list[str]:
        met = value <= self.bound if self.is_ceiling else value >= self.bound
        return [
            f"{'≤' if self.is_ceiling else '≥'} {amount(self.bound, unit)}",
            "met" if met else "**missed**",
        ]


def at_least(bound: float) -> Target:
    return Target(bound, is_ceiling=False)


def at_most(bound: float) -> Target:
    return Target(bound, is_ceiling=True)


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: Target | None = None


def amount(value: float, unit: str = "") -> str:
    digits = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return digits + (unit if unit in ("", "×", "%") else f" {unit}")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Short rows are filled with empty cells."""
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join([*cells, *[''] * (len(headings) - len(cells))])} |" for cells in lines)


def figure_table(figures: Iterable[Figure]) -> str:
    rows = (
        [name, amount(value, unit), *(target.cells(value, unit) if target else [])]
        for name, value, unit, target in figures
    )
    return table(["Measure", "Ours", "Target", "Result"], rows)
