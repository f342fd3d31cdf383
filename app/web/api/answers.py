"""The shapes of the API's answers."""

from typing import Self

from fastapi import Request, Response
from pydantic import BaseModel, ConfigDict, Field

from app.engine.model import Status
from app.runs.run import Run
from app.runs.scoring import Marked
from app.runs.snapshot import Snapshot
from app.runs.spec import Spec

Matrices = list[list[list[float]]]


class Answer(BaseModel):
    def text(self) -> str:
        return self.model_dump_json(by_alias=True)

    def response(self, status: int = 200) -> Response:
        """Written out by the worker that made it, where FastAPI would check it again on the event loop."""
        return Response(self.text(), status, media_type="application/json")


class Problem(Answer):
    detail: str = Field(description="The field, the cause and the fix.")


class Parent(Answer):
    id: str
    step: int


class RunAnswer(Answer):
    id: str
    url: str = Field(description="The run's page.")
    spec: Spec = Field(description="As it stands after any edits, with every default filled in.")
    step: int = Field(description="The step at which the run was begun, edited or exported.")
    last_step: int
    parent: Parent | None = Field(description="Where the last edit was made. Going there undoes it.")

    @classmethod
    def of(cls, run: Run, request: Request) -> Self:
        step, url = run.origin.step, request.url_for("playground", run_id=run.id).path
        parent = Parent(id=run.parent[0], step=run.parent[1]) if run.parent else None
        url += f"?step={step}" if step else ""
        return cls.model_construct(
            id=run.id, url=url, spec=run.spec(), step=step, last_step=run.last_step, parent=parent
        )


class Scores(Answer):
    """Kohonen maps add `topographic_error`."""

    model_config = ConfigDict(extra="allow")

    error: float
    accuracy: float | None

    @classmethod
    def of(cls, marked: Marked) -> Self:
        return cls(error=marked.score.error, accuracy=marked.score.accuracy, **marked.score.measures)


class Metrics(Answer):
    train: Scores
    test: Scores | None


class Trace(Answer):
    """Every number of the presentation that led here; empty at the start and after an edit.

    Each model adds its own, such as `nets`, `activations` and `deltas` as [layer][unit], or `winner`.
    """

    model_config = ConfigDict(extra="allow")

    pattern: int | None = None
    inputs: list[float] | None = None
    targets: list[float] | None = None
    weight_changes: Matrices | None = None
    bias_changes: list[list[float]] | None = None

    @classmethod
    def of(cls, now: Snapshot) -> Self:
        state, patterns = now.state, now.run.material.patterns
        if state.pattern is None:
            return cls()
        return cls.model_construct(
            pattern=state.pattern,
            inputs=patterns.inputs[state.pattern].tolist(),
            targets=patterns.targets[state.pattern].tolist(),
            weight_changes=state.layout.weight_lists(state.trace["change"]),
            bias_changes=state.layout.bias_lists(state.trace["change"]),
            **now.run.model.report(state),
        )


class StateAnswer(Answer):
    step: int
    epoch: int = Field(description="Epochs finished.")
    status: Status
    message: str | None
    stopped: bool = Field(description="Whether the spec's stopping rule is met.")
    weights: Matrices = Field(description="[layer][to][from]")
    biases: list[list[float]]
    metrics: Metrics
    trace: Trace

    @classmethod
    def of(cls, now: Snapshot) -> Self:
        state, verdict = now.state, now.verdict
        return cls.model_construct(
            step=now.step,
            epoch=now.epoch,
            status=verdict.status if verdict else "training",
            message=verdict and f"{verdict.headline}. {verdict.advice}",
            stopped=now.stopped,
            weights=state.layout.weight_lists(state.weights),
            biases=state.layout.bias_lists(state.weights),
            metrics=Metrics(train=Scores.of(now.train), test=Scores.of(now.test) if now.test else None),
            trace=Trace.of(now),
        )

    def text(self) -> str:
        return self.model_dump_json(exclude_unset=True)
