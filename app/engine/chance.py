"""Random numbers for kernels, made from a counter so that no generator's state need be kept."""

import numpy as np

from app.engine.arrays import inlined

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # what to add to the counter between draws
HALF = np.uint64(32)


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64 (Steele, Lea & Flood 2014)."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def below(counter: np.uint64, limit: int) -> int:
    """A whole number from 0 to `limit` − 1."""
    return int(np.int64((scramble(counter) >> HALF) * np.uint64(limit) >> HALF))
