"""The runs that are timed."""

from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]
CLASSROOM_POINTS = 250


def endless(kind: str, data: Json, **settings: Any) -> Json:
    """A spec whose Play does not pause when it has learnt."""
    return {"model": {"kind": kind, **settings}, "data": data, "stop": {"rule": "never"}}


def classroom(hidden: Sequence[int]) -> Json:
    """Like TensorFlow Playground's opening task: 250 points to train on, and as many to test."""
    data = {"name": "circle", "points": 2 * CLASSROOM_POINTS, "test_share": 0.5}
    return endless("backprop", data, hidden=list(hidden), batch=10, rate=0.03)


def shape(sizes: Sequence[int]) -> str:
    return "-".join(map(str, sizes))
