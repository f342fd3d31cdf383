"""Catastrophic interference (McCloskey & Cohen 1989): a second list wipes out the first."""

from functools import partial
from typing import Literal

import numpy as np

from app.data.tasks.lists import MOST_PAIRS
from app.fields import Number, setting
from app.lab.experiments.design import Condition, Design, epochs_setting, repeats_setting
from app.lab.experiments.measures import Measures
from app.lab.experiments.training import Stage, Training, new_run, trainings
from app.lab.studies.settings import HiddenUnits, hidden_setting, one_layer, rate_setting, seed_setting
from app.runs.edits.patterns import SetFrequency
from app.runs.library import Library
from app.runs.scoring import mark
from app.runs.snapshot import Snapshot

SEQUENTIAL, INTERLEAVED = "A-C alone", "interleaved"


class Interference(Design):
    kind: Literal["interference"] = "interference"
    repeats: int = repeats_setting(10, "Subjects", "Each has its own lists and starting weights.")
    pairs: int = setting(8, "Pairs in a list", "How many cues there are.", main=True, ge=2, le=MOST_PAIRS)
    epochs: int = epochs_setting(100, "How long each of the two stages lasts.", "Epochs a stage")
    hidden: HiddenUnits = hidden_setting(50)
    rate: Number = rate_setting(0.2)
    seed: int = seed_setting()

    title = "Catastrophic interference"
    summary = "Learn list A-B, then list A-C, and see what is left. Compare with mixing the two lists."

    def conditions(self, library: Library) -> list[Condition]:
        return [
            trainings(
                {"second stage": way}, partial(self._subject, library, way), self.repeats, 2 * self.pairs
            )
            for way in (SEQUENTIAL, INTERLEAVED)
        ]

    def _subject(self, library: Library, way: str, repeat: int) -> Training:
        first, second, seed = (
            list(range(self.pairs)),
            list(range(self.pairs, 2 * self.pairs)),
            self.seed + repeat,
        )
        run = new_run(
            library,
            model={"kind": "backprop", "hidden": one_layer(self.hidden), "rate": self.rate},
            data={"name": "ab-ac", "points": 2 * self.pairs, "seed": seed},
            frequencies=dict.fromkeys(second, 0),
            order="shuffled",
            seed=seed,
        )
        change = [SetFrequency(rows=second, times=1)] + [SetFrequency(rows=first, times=0)] * (
            way == SEQUENTIAL
        )
        return Training(
            library, run, [Stage(self.epochs, (), 20), Stage(self.epochs, change, 30)], measure=_recall
        )


def _recall(now: Snapshot) -> Measures:
    """A pair is recalled when every output is on the right side of a half."""
    lists = np.split(np.arange(len(now.run.dataset)), 2)
    return {
        f"{name}_accuracy": mark(now.run, now.state, rows).score.accuracy or 0.0
        for name, rows in zip(("ab", "ac"), lists, strict=True)
    }
