"""Brings numbers to the size at which units respond well."""

from collections.abc import Iterable

import numpy as np

from app.engine.arrays import Floats


def needs_scaling(columns: Iterable[Floats]) -> bool:
    """All or none: small columns often share a unit, and scaling each would blow up the faint, noisy ones."""
    return any(np.abs(values).max() > 1 for values in columns)


def centre_and_scale(values: Floats) -> tuple[float, float]:
    """The mean and the standard deviation, or a scale of 1 for a constant."""
    if values.min() == values.max():
        return float(values[0]), 1.0
    # The square of 1e300 overflows, so measure at a size near 1. A power of two loses no digits.
    _, exponent = np.frexp(np.abs(values).max())
    shrunk = np.ldexp(values, -exponent)
    return float(np.ldexp(shrunk.mean(), exponent)), float(np.ldexp(shrunk.std(), exponent)) or 1.0
