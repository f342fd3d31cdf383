"""One run, varied: the conditions that a sweep's factors and repeats make of it."""

import math
from functools import lru_cache, partial
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Field

from app import limits
from app.errors import InputError
from app.fields import Declared, Index, Name, Number, setting
from app.lab.experiments import resampling
from app.lab.experiments.design import Condition, Levels, epochs_setting, only, repeats_setting
from app.lab.experiments.factors import Factor, as_level, checked_values, damage, within
from app.lab.experiments.measures import Criterion
from app.lab.experiments.sizing import training_work
from app.lab.experiments.training import Inspect, Stage, Training
from app.runs.begin import first_state, revised
from app.runs.edits import Edit
from app.runs.edits.draft import Draft
from app.runs.edits.patterns import SetData
from app.runs.edits.settings import Restart, SetSettings
from app.runs.library import Library
from app.runs.material import Material
from app.runs.run import Run

SEEDS = 2**53
CURVE_POINTS = 1_000  # shared among an experiment's runs
OWN_START = "its own weights"


class Variation(Declared):
    vary: Annotated[list[Factor], Field(max_length=2)] = Field(
        default=[], description="Every combination of these values is a condition."
    )
    repeats: int = repeats_setting(10, "Repeats", "Runs in each condition, or the number of folds.")
    over: Literal["seeds", "samples", "folds"] = setting(
        "seeds",
        "Repeat over",
        "Seeds: new starting weights. Samples: new training data too. Folds: each part of the data is "
        "the test set once.",
        main=True,
    )
    epochs: int | None = epochs_setting(None, "How long each run trains, before any damage.", least=0)
    recovery: int = setting(0, "Recovery", "Epochs of training after the damage.", ge=0, le=limits.STEPS)
    step: Index | None = Field(
        default=None,
        description="Start every run from the network as it is at this step. Seeds then decide only the "
        "shuffling and the damage.",
    )
    own_start: bool = setting(
        False, "Also its own weights", "Add a run from this run's own starting weights.", main=True
    )
    criterion: Name | None = Field(
        default=None,
        description="What success is judged by: a measure such as `test_error`, or `converged`. By "
        "default, training accuracy if there is one.",
    )
    goal: Number | None = setting(
        None, "Goal", "The accuracy (0 to 1) to reach, or the error to fall to.", ge=0, le=limits.VALUE
    )


class Reshuffle(Edit):
    """Another order of patterns from here on, with the same weights."""

    kind: Literal["reshuffle"] = "reshuffle"
    seed: int

    def apply(self, draft: Draft) -> str:
        draft.revise(seed=self.seed)
        return ""


class Varied:
    """The trials of a variation. Repeat n has the same seed in every condition, so conditions pair up."""

    def __init__(self, library: Library, run: Run, how: Variation, inspect: Inspect | None = None) -> None:
        self.library, self.how, self.inspect = library, how, inspect
        self.run = run if how.step is None else run.at(run.checked_step(how.step))
        self.values = {
            factor.setting: checked_values(factor, self.run, f"vary.{place}")
            for place, factor in enumerate(how.vary)
        }
        self.choices = [dict(zip(self.values, each, strict=True)) for each in product(*self.values.values())]
        self.damage_levels = math.prod(map(len, within("lesion", self.values).values()))
        self.criterion = Criterion(how.criterion, how.goal or 0) if how.criterion else None
        # Conditions that differ only in damage share a trained network.
        self._fresh = lru_cache(limits.FACTOR_VALUES)(self._fresh_run)
        self._fetch = lru_cache(limits.FACTOR_VALUES)(library.fetch)
        self._model = lru_cache(len(self.choices))(self._revised_model)

    def conditions(self, levels: Levels | None = None) -> list[Condition]:
        conditions = [self._condition(choice, levels or {}) for choice in self.choices]
        if self.how.own_start:
            stages = [Stage(self.how.epochs or 0, [Restart()], self._points(self.how.epochs or 0))]
            own = Training(self.library, self.run, stages, self.run.origin.step, self.criterion)
            work = training_work(self.run, stages[0].epochs, stages[0].points)
            conditions.append(only({"start": OWN_START}, own, work))
        return conditions

    def _condition(self, choice: dict[str, Any], levels: Levels) -> Condition:
        how, example = self.how, self._fresh(self._undamaged(choice), 0)
        epochs, is_damaged = how.epochs or 0, bool(damage(choice, 0))
        if epochs + how.recovery:
            example.model.check_trainable(example.layout)
        shared = self.damage_levels if how.step is None else 1
        points = self._points(how.recovery if is_damaged else epochs)
        work = training_work(example, epochs / shared + how.recovery, points + 1)
        # A run that would pass the last step counts as too much work, however small its network is.
        steps = (epochs + how.recovery) * len(example.material.pool)
        if steps > (room := max(1, limits.STEPS - (how.step or 0))):
            work = max(work, limits.EXPERIMENT_WORK * steps / room)
        levels = levels | {name: as_level(value) for name, value in choice.items()}
        return Condition(levels, partial(self._trial, choice), work, how.repeats)

    def _points(self, epochs: int) -> int:
        """Many runs are scored less often, which bounds the time spent scoring and the size of the answer."""
        affordable = CURVE_POINTS // (self.how.repeats * len(self.choices))
        return min(max(affordable, 8), 60, 8 * epochs + 1)

    def _trial(self, choice: dict[str, Any], repeat: int) -> Training:
        how, epochs, harm = self.how, self.how.epochs or 0, damage(choice, self._seed(repeat))
        if how.step is None:
            run, edits = self._fresh(self._undamaged(choice), repeat), []
        else:
            run, edits = self.run, self._changes(choice, repeat)
        stages = (
            [Stage(epochs, edits, 0), Stage(how.recovery, harm, self._points(how.recovery))]
            if harm
            else [Stage(epochs, edits, self._points(epochs))]
        )
        return Training(self.library, run, stages, how.step or 0, self.criterion, inspect=self.inspect)

    def _seed(self, repeat: int) -> int:
        return (self.run.setup.seed + repeat) % SEEDS

    def _undamaged(self, choice: dict[str, Any]) -> int:
        """The first choice that is the same but for its damage."""
        mildest = {name: values[0] for name, values in self.values.items() if name.startswith("lesion.")}
        return self.choices.index(choice | mildest)

    def _changes(self, choice: dict[str, Any], repeat: int) -> list[Edit]:
        """What turns the trained network into this trial's."""
        edits: list[Edit] = [Reshuffle(seed=self._seed(repeat))]
        if (data := within("data", choice)) and self.run.source:
            edits.append(SetData(data=self.run.source.model_copy(update=data), keep_training=True))
        if (model := within("model", choice)) or "order" in choice:
            edits.append(SetSettings(model=model, order=choice.get("order")))
        return edits

    def _revised_model(self, number: int) -> Any:
        changes = within("model", self.choices[number])
        return revised(self.run.model, changes, self.run.material.problem) if changes else self.run.model

    def _fresh_run(self, number: int, repeat: int) -> Run:
        choice, base, seed = self.choices[number], self.run, self._seed(repeat)
        source, dataset, frequencies = base.source, base.dataset, base.setup.frequencies
        data = within("data", choice)
        redraws = self.how.over == "samples" and _has_own_samples(base)
        if redraws and source:
            data["seed"] = (data.get("seed", dict(source)["seed"]) + repeat) % SEEDS
        if data and source:
            source, dataset = self._fetch(source.model_copy(update=data))
            frequencies = frequencies if len(dataset) == len(base.dataset) else {}

        changes = {"model": self._model(number), "order": choice.get("order", base.setup.order), "seed": seed}
        setup = base.setup.model_copy(update=changes | {"start": None, "frequencies": frequencies})
        material = base.material if dataset is base.dataset else Material(dataset, setup)
        times = material.repeats
        if self.how.over == "folds":
            times = resampling.fold(dataset, times, repeat, self.how.repeats, base.setup.seed)
        elif self.how.over == "samples" and not redraws:
            times = resampling.resample(dataset, times, seed).clip(max=limits.REPEATS)
        if "sample" in choice:
            times = resampling.subsample(dataset, times, choice["sample"], seed)
        if times is not material.repeats:
            setup = setup.model_copy(update={"frequencies": resampling.as_frequencies(dataset, times)})
            material = Material(dataset, setup)
        return Run(setup, source, material, first_state(setup, material))


def _has_own_samples(run: Run) -> bool:
    """Whether another data seed gives other points, or another split."""
    options = dict(run.source or {})
    return options.get("seed") is not None and bool(options.get("test_share") or options.get("points"))


def check(how: Variation, run: Run) -> None:
    """Refuse the combinations that would not measure what they seem to."""
    names = [factor.setting for factor in how.vary]
    is_damaged = any(name.startswith("lesion.") for name in names)
    if len(set(names)) < len(names):
        raise InputError("vary.1.setting", "This setting is varied twice. Choose another, or none.")
    if how.over == "folds" and not 2 <= how.repeats <= len(run.dataset):
        raise InputError(
            "repeats", f"This data can be cut into 2 to {len(run.dataset):,} folds. Choose so many."
        )
    if how.step is not None and (how.over != "seeds" or "sample" in names):
        raise InputError(
            "step",
            "A trained network has seen its data already. Start afresh to vary the sample or the folds.",
        )
    if how.over == "samples" and run.dataset.about.sequence and not _has_own_samples(run):
        raise InputError("over", "Drawing rows at random would break up this sequence. Repeat over folds.")
    if how.own_start and (is_damaged or how.step is not None):
        raise InputError("own_start", "This goes with runs that start afresh, undamaged. Turn it off.")
    if how.recovery and not is_damaged:
        raise InputError("recovery", "There is no damage to recover from. Vary a lesion, or give 0.")
