"""The playground's controls that a lesson may ask for. It does without the rest."""

from typing import get_args

from app.engine.registry import MODELS
from app.views.view import View

_MORE = [
    *(f"model.{name}" for model in MODELS.values() for name in model.model_fields if name != "kind"),
    *("order", "seed", "stop.rule", "stop.value"),
]
_DATA = ["data.noise", "data.points", "data.test_share", "data.seed", "features"]
_TABS = [f"tab-{name}" for name in get_args(View.model_fields["tab"].annotation)]
CONTROLS = list(
    dict.fromkeys(
        [
            *("playback", "speed", "timeline", "stride", "new-weights"),
            *("structure", "points", "damage", "edit-patterns"),
            *_TABS,
            *_DATA,
            *_MORE,
        ]
    )
)
# A group is on show while any of its members is.
_GROUPS = {"settings": _MORE, "data": _DATA, "sidebar": [*_MORE, *_DATA, "damage"]}
_NEVER = ["tasks", "share"]


def known_control(name: str) -> str:
    if name not in CONTROLS:
        raise ValueError(f"There is no such control. Choose from: {', '.join(CONTROLS)}")
    return name


def hidden_controls(shown: list[str]) -> list[str]:
    groups = [group for group, members in _GROUPS.items() if set(members).isdisjoint(shown)]
    return [*(name for name in CONTROLS if name not in shown), *groups, *_NEVER]
