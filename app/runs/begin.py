"""From a spec to a run at step 0."""

from typing import Any

import numpy as np

from app import limits
from app.data.dataset import Dataset
from app.data.inline import matrix
from app.data.tasks import TaskData
from app.engine.arrays import Floats
from app.engine.layout import Layout
from app.engine.model import Model
from app.engine.problem import Problem
from app.engine.state import State, Wiring
from app.errors import InputError
from app.runs.material import Material
from app.runs.run import Run
from app.runs.spec import Setup, Source, Start

FEW_PATTERNS = 12


def begin(setup: Setup, source: Source, dataset: Dataset) -> Run:
    """Fill in every default, and draw the starting weights."""
    material = Material(dataset, setup)
    declaration = type(setup.model)
    for_task = source.task.settings.get(setup.model.kind, {}) if isinstance(source, TaskData) else {}
    chosen = _merged(declaration, material, for_task, setup.model.model_dump(exclude_unset=True))
    filled = {
        "model": declaration.model_validate(declaration.suggest(material.problem, chosen) | chosen),
        "order": setup.order
        or (
            "fixed"
            if len(material.pool) <= FEW_PATTERNS or dataset.about.sequence or setup.model.needs_order
            else "shuffled"
        ),
    }
    setup = Setup.model_validate({name: getattr(setup, name) for name in Setup.model_fields} | filled)
    return Run(setup, source, material, first_state(setup, material))


def _merged(
    declaration: type[Model], material: Material, for_task: dict[str, Any], given: dict[str, Any]
) -> dict[str, Any]:
    """A task's own settings give way where the given ones call for others, as Adam does for a rate."""
    usual = declaration.suggest(material.problem, for_task)
    needed = declaration.suggest(material.problem, for_task | given)
    return {name: value for name, value in for_task.items() if usual.get(name) == needed.get(name)} | given


def revised(
    model: Model, changes: dict[str, Any], problem: Problem, new_problem: Problem | None = None
) -> Model:
    """Settings that stand at their suggested values follow the change, as a radius follows a map's size."""
    declaration, current = type(model), model.model_dump()
    if changes.get("kind", model.kind) != model.kind:
        raise InputError("model.kind", "A run keeps its kind of network. Make a new run for another kind.")
    wanted = Setup.model_validate({"model": current | changes}).model.model_dump()
    suggestible = list(declaration.suggest(problem, current))

    def is_suggested(name: str) -> bool:
        # A suggestion rests on those before it: the loss suits the outputs, and not the reverse.
        undecided = suggestible[suggestible.index(name) :]
        decided = {other: value for other, value in current.items() if other not in undecided}
        return bool(declaration.suggest(problem, decided).get(name) == current[name])

    following = {name for name in suggestible if name not in changes and is_suggested(name)}
    suggested = declaration.suggest(
        new_problem or problem, {name: value for name, value in wanted.items() if name not in following}
    )
    return declaration.model_validate(
        wanted | {name: suggested[name] for name in following & suggested.keys()}
    )


def checked_layout(setup: Setup, material: Material) -> Layout:
    if setup.features and not setup.model.supervised:
        raise InputError(
            "features", "Derived inputs are for networks that learn from targets. Leave them out."
        )
    if setup.stop.rule == "test_error" and not len(material.test_rows):
        raise InputError(
            "stop.rule", "This data has no test patterns. Hold some back, or choose another rule."
        )
    layout = setup.model.layout(material.problem)
    count = layout.weight_count
    if count > limits.WEIGHTS:
        raise InputError(
            "model",
            f"This network has {count:,} weights, and the limit is {limits.WEIGHTS:,}. Use fewer units.",
        )
    if count * len(material.dataset) > limits.SCORING_WORK:
        most = limits.SCORING_WORK // len(material.dataset)
        raise InputError(
            "model",
            f"This network has {count:,} weights, and with so many patterns the limit is {most:,}.",
        )
    return layout


def first_state(setup: Setup, material: Material, salt: int = 0) -> State:
    layout = checked_layout(setup, material)
    weights = setup.model.first_weights(layout, material.problem, np.random.default_rng([setup.seed, salt]))
    if setup.start:
        _write_start(setup.start, layout, weights)
        if layout.symmetric and (layout.matrix(weights, 0) != layout.matrix(weights, 0).T).any():
            raise InputError(
                "start.weights", "Each link has one weight both ways. Make the matrix symmetric."
            )
    weights[layout.absent] = 0.0
    return State(layout, weights, Wiring.intact(layout), setup.model.first_memory(layout))


def _write_start(start: Start, layout: Layout, weights: Floats) -> None:
    if start.weights is not None and len(start.weights) != layout.depth:
        raise InputError(
            "start.weights",
            f"There are {len(start.weights)} layers of weights. Give {layout.depth}, as [layer][to][from].",
        )
    if start.biases and len(start.biases) != layout.depth:
        raise InputError(
            "start.biases",
            f"There are {len(start.biases)} layers of biases. Give {layout.depth}, as [layer][to].",
        )
    for layer, rows in enumerate(start.weights or []):
        write_links(layout, weights, layer, rows, f"start.weights.{layer}")
    for layer, biases in enumerate(start.biases or []):
        write_biases(layout, weights, layer, biases, f"start.biases.{layer}")


def write_links(layout: Layout, weights: Floats, layer: int, rows: list[list[float]], field: str) -> None:
    links = layout.links(weights, layer)
    links[:] = matrix(rows, field, *links.shape)


def write_biases(layout: Layout, weights: Floats, layer: int, biases: list[float], field: str) -> None:
    if not layout.biased:
        if any(biases):
            raise InputError(field, "This network has no biases. Leave them out.")
    elif len(biases) != layout.sizes[layer + 1]:
        raise InputError(
            field, f"There are {len(biases)} biases. Give {layout.sizes[layer + 1]}, one for each unit."
        )
    else:
        layout.matrix(weights, layer)[:, -1] = biases
