"""What a lesson can measure about a network. Each returns None where it does not apply."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from app.data.columns import Cells, encode_rows
from app.fields import Declared, Index, Name
from app.lab.analyses import Subject, dendrogram, errors
from app.lab.items import checked_level, class_names
from app.lab.sequences import continuation
from app.runs.prediction import predict
from app.runs.scoring import mark
from app.runs.snapshot import Snapshot

Reading = bool | float | str | list[float] | None


class Probe(Declared):
    """The details that some measures need."""

    of: Annotated[list[Name], Field(min_length=1, max_length=100)] = Field(default_factory=list)
    inputs: Annotated[list[Cells], Field(min_length=1, max_length=64)] = Field(default_factory=list)
    name: Name = ""
    prefix: Name = ""
    layer: Index = 0
    to: Index = 0
    source: Index | Literal["bias", "threshold"] = Field(default=0, alias="from")


class Measure(NamedTuple):
    label: str
    read: Callable[[Snapshot, Probe], Reading]
    needs: tuple[str, ...] = ()
    is_share: bool = False


def _rows(now: Snapshot, names: list[str]) -> list[int]:
    """Patterns by their labels or their classes."""
    dataset = now.run.dataset
    kinds = class_names(dataset, np.arange(len(dataset)))
    labels = dataset.about.labels or kinds
    return [row for row in range(len(dataset)) if labels[row] in names or kinds[row] in names]


def _accuracy(now: Snapshot, probe: Probe) -> Reading:
    if not probe.of:
        return now.train.score.accuracy
    rows = _rows(now, probe.of)
    return mark(now.run, now.state, np.array(rows)).score.accuracy if rows else None


def _mistakes(now: Snapshot, probe: Probe) -> Reading:
    rows, labels = np.array(_rows(now, probe.of)), now.run.dataset.about.labels
    right = mark(now.run, now.state, rows).right if len(rows) else None
    if right is None or labels is None:
        return None
    return ", ".join(dict.fromkeys(labels[row] for row in rows[~right])) or "none"


def _error(now: Snapshot, probe: Probe) -> Reading:
    if not probe.of:
        return now.train.score.error
    found = errors(Subject(now, 0))
    means = dict(found.items + found.classes)
    return [means[name] for name in probe.of] if means.keys() >= set(probe.of) else None


def _weight(now: Snapshot, probe: Probe) -> Reading:
    layout = now.run.layout
    if probe.layer >= layout.depth or probe.to >= layout.sizes[probe.layer + 1]:
        return None
    if isinstance(probe.source, int):
        links = layout.links(now.state.weights, probe.layer)[probe.to]
        return float(links[probe.source]) if probe.source < len(links) else None
    bias = float(layout.matrix(now.state.weights, probe.layer)[probe.to, -1])
    return None if not layout.biased else bias if probe.source == "bias" else -bias


def _weight_length(now: Snapshot, probe: Probe) -> Reading:
    return float(np.linalg.norm(now.run.layout.links(now.state.weights, 0), axis=1).max())


def _cut_share(now: Snapshot, probe: Probe) -> Reading:
    layout = now.run.layout
    return float(now.state.wiring.cut[(layout.is_link > 0) & ~layout.absent].mean())


def _recall(now: Snapshot, probe: Probe) -> Reading:
    cues = encode_rows(now.run.dataset.about.input_columns, probe.inputs, "inputs")
    recalls = [(cue, now.run.model.recall(now.state, cue)) for cue in cues]
    return np.concatenate([found.after(cue, len(found.units)) for cue, found in recalls]).tolist()


def _map_distance(now: Snapshot, probe: Probe) -> Reading:
    grid, rows = now.run.layout.grid, _rows(now, probe.of)
    if grid is None or len(rows) < 2:
        return None
    winners = mark(now.run, now.state, np.array(rows)).evaluation.winners
    assert winners is not None
    places = np.column_stack(np.divmod(winners, grid.cols))
    return float(np.hypot(*np.ptp(places, axis=0)))


def _is_branch(now: Snapshot, probe: Probe) -> Reading:
    tree = dendrogram(Subject(now, checked_level(now, None)))
    branches = [{name} for name in tree.items]
    for left, right, *_ in tree.linkage:
        branches.append(branches[int(left)] | branches[int(right)])
    named = zip(tree.items, tree.kinds, strict=True)
    return {name for name, kind in named if name in probe.of or kind in probe.of} in branches


def _next(now: Snapshot, probe: Probe) -> Reading:
    chances = continuation(now, probe.prefix, 0, 0).next
    return sum(chances.get(item, 0.0) for item in probe.of)


def _hidden(now: Snapshot, probe: Probe) -> Reading:
    run = now.run
    inputs = run.material.network_inputs(encode_rows(run.dataset.about.input_columns, probe.inputs, "inputs"))
    units = run.layout.levels[checked_level(now, None)]
    return run.model.respond(now.state, inputs, units)[1].ravel().tolist()


def _learning_layers(now: Snapshot, probe: Probe) -> Reading:
    layout, first = now.run.layout, now.run.at(0).origin
    if first.layout != layout:
        return None
    changed = now.state.weights != first.weights
    return sum(bool(layout.matrix(changed, layer).any()) for layer in range(layout.depth))


def _setting(now: Snapshot, probe: Probe) -> Any:
    return now.run.model.model_dump().get(probe.name)


MEASURES = {
    "accuracy": Measure("Accuracy", _accuracy, is_share=True),
    "error": Measure("Error", _error),
    "test_accuracy": Measure("Test accuracy", lambda now, _: now.point.test_accuracy, is_share=True),
    "test_error": Measure("Test error", lambda now, _: now.point.test_error),
    "mistakes": Measure("Patterns that are wrong", _mistakes, ("of",)),
    "verdict": Measure("The verdict", lambda now, _: now.verdict.headline if now.verdict else "none"),
    "step": Measure("Step", lambda now, _: now.step),
    "epoch": Measure("Epochs", lambda now, _: now.epoch),
    "patterns": Measure("Training patterns", lambda now, _: len(now.run.material.train_rows)),
    "hidden_units": Measure("Hidden units", lambda now, _: sum(now.run.layout.sizes[1:-1])),
    "dead_units": Measure("Dead units", lambda now, _: now.train.score.measures.get("dead_units")),
    "topographic_error": Measure(
        "Topographic error", lambda now, _: now.train.score.measures.get("topographic_error")
    ),
    "setting": Measure("The setting", _setting, ("name",)),
    "weight": Measure("The weight", _weight),
    "weight_length": Measure("Length of the weights", _weight_length),
    "cut_share": Measure("Links cut", _cut_share, is_share=True),
    "outputs": Measure(
        "Outputs", lambda now, probe: predict(now, probe.inputs).outputs.ravel().tolist(), ("inputs",)
    ),
    "hidden": Measure("Hidden activity", _hidden, ("inputs",)),
    "learning_layers": Measure("Layers that have changed since step 0", _learning_layers),
    "recall": Measure("The recalled pattern", _recall, ("inputs",)),
    "map_distance": Measure("Distance on the map", _map_distance, ("of",)),
    "branch": Measure("One branch of the dendrogram", _is_branch, ("of",)),
    "next": Measure("The chance of coming next", _next, ("prefix", "of"), is_share=True),
}
