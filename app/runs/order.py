"""Which pattern each step presents. It depends only on the seed and the position."""

import numpy as np

from app.engine.arrays import Indices, kernel
from app.engine.chance import GOLDEN, below, scramble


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
                other = below(counter, place + 1)
            order[start + place] = order[start + other]
            order[start + other] = pool[place]
    return order[skip : skip + count]
