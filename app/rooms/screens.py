"""Students with screens of about the same size share their pictures, which scale to fit."""

import math
from collections.abc import Collection

from app import limits

Screen = tuple[tuple[int, int], ...]  # the width and height of each panel

ALIKE = 1.12  # text this much larger or smaller still reads well


def shared_screen(wanted: Screen, in_use: Collection[Screen]) -> Screen:
    def mismatch(screen: Screen) -> float:
        lengths = zip(sum(screen, ()), sum(wanted, ()), strict=True)
        return max(abs(math.log(theirs / ours)) for theirs, ours in lengths)

    nearest = min(in_use, key=mismatch, default=wanted)
    return nearest if mismatch(nearest) <= math.log(ALIKE) or len(in_use) >= limits.ROOM_SCREENS else wanted
