"""What is measured of a network as it trains, and what counts as success."""

from typing import NamedTuple

from app.runs.snapshot import Snapshot

Measures = dict[str, float]
CONVERGED = "converged"


def scores(now: Snapshot) -> Measures:
    """Error, accuracy and the model's own measures, such as `train_error` or `test_accuracy`."""
    found: Measures = {}
    for split, marked in (("train", now.train), ("test", now.test)):
        if marked:
            score = marked.score
            named = {"error": score.error, "accuracy": score.accuracy, **score.measures}
            found |= {f"{split}_{name}": value for name, value in named.items() if value is not None}
    return found


def is_share(measure: str) -> bool:
    """Shares are shown as percentages, and more is better."""
    return measure.endswith("accuracy")


class Criterion(NamedTuple):
    measure: str  # or CONVERGED, for the model's own verdict
    goal: float

    def is_met(self, now: Snapshot, measures: Measures) -> bool:
        if now.state.diverged:
            return False
        if self.measure == CONVERGED:
            verdict = now.run.model.judge(now.state, now.run.material.problem, now.train.score)
            return verdict is not None and verdict.status == CONVERGED
        if (value := measures.get(self.measure)) is None:
            return False
        return value >= self.goal if is_share(self.measure) else value <= self.goal

    def __str__(self) -> str:
        if self.measure == CONVERGED:
            return "the network has converged"
        goal = f"at least {100 * self.goal:g}%" if is_share(self.measure) else f"at most {self.goal:g}"
        return f"{self.measure.replace('_', ' ')} is {goal}"
