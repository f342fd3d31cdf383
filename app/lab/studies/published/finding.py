"""One published figure beside ours."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from app.lab.experiments.summary import Spread
from app.lab.experiments.training import carry_on, new_run
from app.runs.library import Library
from app.runs.replay import finish
from app.runs.snapshot import Snapshot


class Finding(NamedTuple):
    measure: str
    published: float | str  # a number, or a claim in words
    ours: Sequence[float]  # one for each seed or fold, or just one where nothing is random
    form: str = ".3g"

    @property
    def mean(self) -> float:
        return Spread.of(self.ours).mean

    def cells(self) -> list[str]:
        """The measure, the published value, ours, its range, and the difference."""
        published, form = self.published, self.form
        if not self.ours:
            return [self.measure, str(published), "no run solved it", "", ""]
        ours, reach = f"{self.mean:{form}}", ""
        if len(self.ours) > 1:
            ours += f" ± {Spread.of(self.ours).sd:{form}}"
            reach = f"{min(self.ours):{form}} to {max(self.ours):{form}} (n = {len(self.ours)})"
        if isinstance(published, str):
            return [self.measure, published, ours, reach, ""]
        same = f"{published:{form}}" == f"{self.mean:{form}}"
        difference = "none" if same else f"{self.mean - published:+{form}}".replace("%", " points")
        return [self.measure, f"{published:{form}}", ours, reach, difference]


def count(measure: str, published: str, holds: Sequence[bool]) -> Finding:
    return Finding(f"{measure}, of {len(holds)} seeds", published, [sum(holds)], ".0f")


def trained(library: Library, epochs: float, **spec: Any) -> Snapshot:
    run = new_run(library, **spec)
    return finish(carry_on(Snapshot(run, 0, run.origin), round(epochs * len(run.material.pool))))


def over_seeds(
    library: Library, seeds: int, epochs: float, model: dict[str, Any], data: dict[str, Any]
) -> list[Snapshot]:
    """Seeds count up from 0. Data that is drawn at random is drawn again for each."""
    return [
        trained(
            library, epochs, model=model, data=data | {"seed": seed} if "points" in data else data, seed=seed
        )
        for seed in range(seeds)
    ]
