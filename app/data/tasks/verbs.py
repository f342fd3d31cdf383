"""The English past tense, on verbs of one syllable. measured/verbs.LICENSE gives the sources.

A word is a row of slots around its vowel, with a unit for each sound that a slot can hold:

    first sounds →   vowel   ← last sounds   ending
    S   T   -        AA      -   -   P       T           "stopped"
"""

import csv
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from app.data.columns import Column, encode_rows
from app.data.dataset import Dataset, Description
from app.data.tasks.measured import FOLDER
from app.data.tasks.task import Task

Sounds = tuple[str, ...]  # in the ARPAbet

VOWELS = {"AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW"}
VOICELESS = {"P", "K", "F", "TH", "S", "SH", "CH"}
EMPTY, CLUSTER = "-", 3
STEM_SLOTS = ["start 1", "start 2", "start 3", "vowel", "end 3", "end 2", "end 1"]


def regular_ending(stem: Sounds) -> Sounds:
    return ("IH", "D") if stem[-1] in ("T", "D") else ("T",) if stem[-1] in VOICELESS else ("D",)


def syllable(sounds: Sounds) -> tuple[Sounds, str, Sounds]:
    """The sounds before the vowel, the vowel, and those after it."""
    place = next(place for place, sound in enumerate(sounds) if sound in VOWELS)
    return sounds[:place], sounds[place], sounds[place + 1 :]


def slots(sounds: Sounds) -> list[str]:
    before, vowel, after = syllable(sounds)
    return [*before, *[EMPTY] * (CLUSTER - len(before)), vowel, *[EMPTY] * (CLUSTER - len(after)), *after]


def sounds_in(cells: Sequence[float | str]) -> Sounds:
    """The reverse of `slots`, with any ending."""
    return tuple(sound for cell in cells for sound in str(cell).split() if sound.isupper())


class Verb(NamedTuple):
    spelling: str
    sounds: Sounds
    past_spelling: str
    irregular_past: Sounds  # empty for a regular verb

    @property
    def regularised(self) -> Sounds:
        return self.sounds + regular_ending(self.sounds)

    @property
    def past(self) -> Sounds:
        return self.irregular_past or self.regularised

    @property
    def past_slots(self) -> list[str]:
        if self.irregular_past:
            return [*slots(self.irregular_past), EMPTY]
        return [*slots(self.sounds), " ".join(regular_ending(self.sounds))]

    @property
    def group(self) -> str:
        """Its class, by what the past tense does to its sounds."""
        if not self.irregular_past:
            return f"regular, adds /{''.join(regular_ending(self.sounds)).lower().replace('h', '')}/"
        (start, vowel, end), (past_start, past_vowel, past_end) = syllable(self.sounds), syllable(self.past)
        if start != past_start:
            return "irregular, another word"
        if end == past_end:
            return "irregular, no change" if vowel == past_vowel else "irregular, new vowel"
        return "irregular, new end" if vowel == past_vowel else "irregular, new vowel and end"


@cache
def verbs() -> list[Verb]:
    """The commonest first."""
    _, *rows = csv.reader((FOLDER / "verbs.csv").read_text(encoding="utf-8").splitlines())
    return [Verb(verb, tuple(sounds.split()), past, tuple(odd.split())) for verb, sounds, past, odd in rows]


def _columns(names: list[str], rows: list[list[str]]) -> list[Column]:
    return [
        Column(name=name, categories=sorted(set(cells)), one_hot=True)
        for name, cells in zip(names, zip(*rows, strict=True), strict=True)
    ]


@cache
def past_tense() -> Dataset:
    stems, pasts = [slots(verb.sounds) for verb in verbs()], [verb.past_slots for verb in verbs()]
    about = Description(
        input_columns=_columns(STEM_SLOTS, stems),
        target_columns=_columns([*STEM_SLOTS, "ending"], pasts),
        labels=[verb.spelling for verb in verbs()],
        kinds={verb.spelling: verb.group for verb in verbs()},
        credit="CMU Pronouncing Dictionary; wordfreq (Speer 2022)",
    )
    inputs = encode_rows(about.input_columns, stems, "inputs")
    targets = encode_rows(about.target_columns, pasts, "targets")
    return Dataset(about, inputs, targets, np.zeros(len(stems), np.bool_))


TASKS = [
    Task(
        "past-tense",
        "Past tense",
        "codes",
        "Turn the sounds of an English verb into the sounds of its past tense.",
        past_tense,
        settings={"backprop": {"hidden": [30], "direct_links": True, "rate": 0.1, "batch": 1}},
    )
]
