"""A gauge reads one measure of a network. A check also says what values it may take."""

from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import field_validator, model_validator

from app.errors import InputError
from app.fields import Name, Number
from app.lessons.measures import MEASURES, Probe, Reading
from app.runs.snapshot import Snapshot
from app.views.numbers import figure


class Gauge(Probe):
    measure: Name

    @field_validator("measure")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in MEASURES:
            raise ValueError(f"There is no such measure. Choose from: {', '.join(MEASURES)}")
        return name

    @model_validator(mode="after")
    def _has_its_details(self) -> Self:
        for need in MEASURES[self.measure].needs:
            if not getattr(self, need):
                raise ValueError(f"The measure {self.measure} needs `{need}`. Add it")
        return self

    def read(self, now: Snapshot) -> tuple[Reading, str]:
        """The value, and the same in words. With no value, the words say why."""
        try:
            value = MEASURES[self.measure].read(now, self)
        except InputError as error:
            return None, error.message
        return value, "nothing to measure in this network" if value is None else self._spoken(value)

    def _spoken(self, value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(self._spoken, value))
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, str):
            return value
        return f"{figure(100 * value, 2)}%" if MEASURES[self.measure].is_share else figure(value)


class Finding(NamedTuple):
    passed: bool
    wanted: str
    found: str


class Check(Gauge):
    """Where a measure gives several numbers, a bound holds for each of them."""

    at_least: Number | None = None
    at_most: Number | None = None
    equals: bool | float | Name | list[float] | None = None
    within: Number = 1e-9
    says: Name = ""

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if (self.equals is None) == (self.at_least is None and self.at_most is None):
            raise ValueError("Give either `equals`, or one or both of `at_least` and `at_most`")
        return self

    @property
    def wanted(self) -> str:
        bounds = {"at least ": self.at_least, "at most ": self.at_most, "": self.equals}
        told = [words + self._spoken(value) for words, value in bounds.items() if value is not None]
        subject = self.name or ", ".join(self.of)
        label = MEASURES[self.measure].label + (f" ({subject})" if subject else "")
        return self.says or f"{label}: {' and '.join(told)}"

    def on(self, now: Snapshot) -> Finding:
        value, words = self.read(now)
        return Finding(value is not None and self._allows(value), self.wanted, words)

    def _allows(self, value: Reading) -> bool:
        numbers, wanted = np.asarray(value), np.asarray(self.equals)
        if "U" in (numbers.dtype.kind, wanted.dtype.kind):  # words
            return value == self.equals
        numbers = numbers.astype(float).ravel()
        if self.equals is not None:
            return numbers.size == wanted.size and bool((abs(numbers - wanted) <= self.within).all())
        low = -np.inf if self.at_least is None else self.at_least - self.within
        high = np.inf if self.at_most is None else self.at_most + self.within
        return bool(((low <= numbers) & (numbers <= high)).all())
