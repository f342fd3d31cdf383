"""Which pattern each step presents. It depends only on the seed and the position."""

import numpy as np

from app.engine.arrays import Indices, inlined, kernel

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64 (Steele, Lea & Flood 2014): a random number straight from a counter."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def presentation_order(
    pool: Indices, shuffled: bool, seed: int, epoch: int, skip: int, count: int
) -> Indices:
    """`count` rows, starting `skip` steps into an epoch and running on into later ones."""
    size = len(pool)
    order = np.empty((skip + count + size - 1) // size * size, np.uint64)
    for start in range(0, len(order), size):
        counter = scramble(scramble(np.uint64(seed) + GOLDEN) + np.uint64(epoch + start // size))
        for place in range(size):
            # Fisher and Yates: each new row changes places with a random one of those so far.
            other = place
            if shuffled:
                counter += GOLDEN
                other = int(np.int64((scramble(counter) >> HALF) * np.uint64(place + 1) >> HALF))
            order[start + place] = order[start + other]
            order[start + other] = pool[place]
    return order[skip : skip + count]
