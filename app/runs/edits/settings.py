"""Changing settings part-way through, and starting again."""

import secrets
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from app.data.features import plain
from app.fields import Name, Seed, is_marked
from app.runs.begin import revised
from app.runs.edits.draft import Draft, Edit, editable
from app.runs.spec import Features, Order, Setup


class SetSettings(Edit):
    """Training carries on, unless a setting is marked `restarts`. Then the new run begins at step 0."""

    kind: Literal["set_settings"] = "set_settings"
    model: dict[Name, Any] = Field(
        default_factory=dict, description="The model's settings to change, such as `rate`."
    )
    order: Order | None = None
    seed: Seed | None = None
    features: Features | None = None
    stop: dict[Name, Any] = Field(default_factory=dict, description="`rule`, `value` or both.")

    def apply(self, draft: Draft) -> str:
        old = draft.setup
        kept = old.stop.model_dump() if self.stop.get("rule", old.stop.rule) == old.stop.rule else {}
        model = revised(old.model, self.model, draft.material.problem)
        stop = Setup.model_validate({"model": model, "stop": kept | self.stop}).stop
        others = self.model_dump(include={"order", "seed", "features"}, exclude_none=True)
        underived = self.features == plain(draft.material.dataset.inputs.shape[1])
        draft.revise(model=model, stop=stop, **others | ({"features": None} if underived else {}))

        declaration = type(model)
        changed = {name: value for name, value in model if value != getattr(old.model, name)}
        if self.seed is not None or any(is_marked(declaration, name, "restarts") for name in changed):
            draft.start_again()
        else:
            draft.refit()
        told = changed | others | ({"stop": f"{stop.rule} {stop.value:g}"} if self.stop else {})
        return ", ".join(f"{name.replace('_', ' ')} {_spoken(value)}" for name, value in told.items())


def _spoken(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value).replace("_", "-")


class Restart(Edit):
    """Back to step 0 and its weights, with the settings and data that are in force now."""

    kind: Literal["restart"] = "restart"

    def apply(self, draft: Draft) -> str:
        first = draft.run.at(0)
        draft.state, draft.lead = editable(first.origin, 0), None
        draft.refit(source=first)
        draft.state = replace(draft.state, memory=draft.setup.model.first_memory(draft.state.layout))
        return ""


class NewWeights(Edit):
    """Back to step 0 with another seed."""

    kind: Literal["new_weights"] = "new_weights"
    seed: Seed | None = Field(default=None, description="By default, a random one.")

    def apply(self, draft: Draft) -> str:
        draft.revise(seed=secrets.randbelow(1_000_000) if self.seed is None else self.seed)
        draft.start_again()
        return ""


class Pin(Edit):
    """Store this very state, so that a link to it shows the same numbers on any machine."""

    kind: Literal["pin"] = "pin"

    def apply(self, draft: Draft) -> str:
        draft.state = replace(draft.now.state, diverged=False)
        return draft.run.note if draft.state.step == draft.run.origin.step else ""
