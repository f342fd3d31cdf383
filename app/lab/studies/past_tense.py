"""The past tense (after Rumelhart & McClelland 1986): rule-like behaviour, with no rule stored."""

from collections import defaultdict
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from app.data.columns import Column, decode_rows
from app.data.tasks.verbs import Sounds, Verb, slots, sounds_in, verbs
from app.engine.arrays import Floats
from app.errors import InputError
from app.fields import Number, read_list, setting
from app.lab.experiments.design import Condition, Design, epochs_setting, repeats_setting
from app.lab.experiments.measures import Measures
from app.lab.experiments.summary import Group
from app.lab.experiments.training import Stage, Training, new_run, trainings
from app.lab.studies.settings import HiddenUnits, hidden_setting, one_layer, rate_setting, seed_setting
from app.lab.studies.spelling import pronounce, spoken, with_ed
from app.runs.edits import Edit
from app.runs.edits.patterns import SetFrequency
from app.runs.library import Library
from app.runs.snapshot import Snapshot

SUDDEN, GRADUAL = "sudden", "gradual"
GROWTH_STAGES, MOST_MADE_UP, MOST_SHOWN = 25, 20, 10
HELD_BACK = 10  # one in this many of the later regular verbs is never taught
TOO_REGULAR = ("over-regularised", "marked twice")


class Dip(NamedTuple):
    """Each learner's score on the first irregular verbs."""

    before: list[float]  # the other verbs arrive
    worst: list[float]
    last: list[float]


class PastTense(Design):
    kind: Literal["past-tense"] = "past-tense"
    first: int = setting(
        10, "First verbs", "How many of the commonest verbs are learnt first.", main=True, ge=2, le=100
    )
    irregular_times: int = setting(
        1,
        "Irregulars heard",
        "Times an epoch that each irregular verb is heard. Regular ones are heard once.",
        main=True,
        ge=1,
        le=20,
    )
    made_up: Annotated[str, Field(max_length=400)] = setting(
        "wug, rick, blick, gude, mot, spling, cleef, frink, glip, plown",
        "Made-up verbs",
        "Words of one syllable, to try on the trained networks.",
        main=True,
    )
    hidden: HiddenUnits = hidden_setting(30)
    epochs: int = epochs_setting(60, "How long training goes on after the first verbs.")
    repeats: int = repeats_setting(5, "Learners", "Networks in each condition.")
    first_epochs: int = setting(
        40, "First epochs", "How long the first verbs are all that is heard.", ge=1, le=10_000
    )
    rate: Number = rate_setting(0.1)
    seed: int = seed_setting()

    title = "The past tense"
    summary = "A network says “went”, then “goed”, then “went” again. Find out what causes the dip."
    long_fields = ("made_up",)

    def conditions(self, library: Library) -> list[Condition]:
        longest = sum(self._times(verb) for verb in verbs())
        return [
            trainings({"vocabulary": growth}, partial(self._learner, library, growth), self.repeats, longest)
            for growth in (SUDDEN, GRADUAL)
        ]

    def dip(self, group: Group) -> Dip:
        later = [curve[group.epochs.index(self.first_epochs) :] for curve in group.curves("early_accuracy")]
        return Dip(
            [curve[0] for curve in later], [min(curve) for curve in later], [curve[-1] for curve in later]
        )

    def _times(self, verb: Verb) -> int:
        return self.irregular_times if verb.irregular_past else 1

    def _held_back(self) -> list[int]:
        return [row for row, verb in enumerate(verbs()) if row >= self.first and not verb.irregular_past][
            ::HELD_BACK
        ]

    def _learner(self, library: Library, growth: str, repeat: int) -> Training:
        held_back = set(self._held_back())
        later = [row for row in range(self.first, len(verbs())) if row not in held_back]
        run = new_run(
            library,
            model={
                "kind": "backprop",
                "hidden": one_layer(self.hidden),
                "rate": self.rate,
                "direct_links": True,
            },
            data={"name": "past-tense"},
            frequencies={row: self._times(verb) * (row < self.first) for row, verb in enumerate(verbs())},
            order="shuffled",
            seed=self.seed + repeat,
        )
        stages = [Stage(self.first_epochs, (), 10), *self._growth(growth, later)]
        measure, inspect = partial(self._measure, held_back), partial(_try_out, self._made_up())
        return Training(library, run, stages, measure=measure, note=self._first_answers, inspect=inspect)

    def _growth(self, growth: str, later: list[int]) -> list[Stage]:
        """All at once, or a few at a time over most of the training, commonest first."""
        if growth == SUDDEN:
            # The dip comes within an epoch, so the first one is watched closely.
            return [Stage(1, self._adding(later), 4), Stage(self.epochs - 1, (), 20)]
        count = min(GROWTH_STAGES, self.epochs)
        sizes = np.linspace(0, len(later), count + 1).round().astype(int)
        length = max(1, 5 * self.epochs // 6 // count)
        stages = [Stage(length, self._adding(rows)) for rows in (later[a:b] for a, b in pairwise(sizes))]
        return [*stages, Stage(self.epochs - count * length, (), 8)]

    def _adding(self, rows: list[int]) -> list[Edit]:
        by_times = defaultdict(list)
        for row in rows:
            by_times[self._times(verbs()[row])].append(row)
        return [SetFrequency(rows=each, times=times) for times, each in by_times.items()]

    def _made_up(self) -> list[Verb]:
        words = list(dict.fromkeys(read_list(self.made_up.lower())))
        if len(words) > MOST_MADE_UP:
            raise InputError("made_up", f"There are {len(words)} verbs. Give up to {MOST_MADE_UP}.")
        real, made = {verb.spelling: verb for verb in verbs()}, []
        for word in words:
            if not (sounds := pronounce(word)):
                raise InputError(
                    "made_up", f"“{word[:40]}” does not read as one syllable. Try one like wug or spling."
                )
            made.append(real.get(word) or Verb(word, sounds, with_ed(word), ()))
        return made

    def _measure(self, held_back: set[int], now: Snapshot) -> Measures:
        """Verbs count towards "irregular" and "regular" once they are being heard."""
        dataset, marks = now.run.dataset, defaultdict(list)
        is_heard = (now.run.material.repeats > 0).tolist()
        for row, (verb, sounds) in enumerate(zip(verbs(), _say(now, dataset.inputs), strict=True)):
            groups = ["new" if row in held_back else dataset.about.kinds[verb.spelling]]
            if is_heard[row] and verb.irregular_past:
                groups += ["irregular", "early"] if row < self.first else ["irregular"]
                marks["over_regularised"].append(spoken(verb, sounds)[1] in TOO_REGULAR)
            elif is_heard[row]:
                groups.append("regular")
            for group in groups:
                marks[f"{group}_accuracy"].append(sounds == verb.past)
        return {name: fmean(each) for name, each in marks.items()} | {"vocabulary": sum(is_heard)}

    def _first_answers(self, now: Snapshot) -> dict[str, Any]:
        shown = verbs()[: min(self.first, MOST_SHOWN)]
        said = _say(now, now.run.dataset.inputs[: len(shown)])
        return {verb.spelling: spoken(verb, sounds) for verb, sounds in zip(shown, said, strict=True)}


def _try_out(made_up: list[Verb], now: Snapshot) -> dict[str, Any]:
    inputs = np.array([_heard(now.run.dataset.about.input_columns, verb.sounds) for verb in made_up])
    tried = zip(made_up, _say(now, inputs) if made_up else [], strict=True)
    return {
        "made_up": {
            verb.spelling: {"sounds": verb.sounds, "said": spoken(verb, sounds)[0]} for verb, sounds in tried
        }
    }


def _heard(columns: list[Column], sounds: Sounds) -> list[float]:
    """A sound that no real verb has in its slot turns on no unit."""
    return [
        float(unit == sound)
        for column, sound in zip(columns, slots(sounds), strict=True)
        for unit in column.categories or []
    ]


def _say(now: Snapshot, inputs: Floats) -> list[Sounds]:
    outputs = now.run.model.predict(now.state, inputs)
    return [sounds_in(cells) for cells in decode_rows(now.run.dataset.about.target_columns, outputs)]
