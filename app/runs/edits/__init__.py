"""Edits. Each makes a new run that equals the old one before its step, and has the change from there on."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from app import limits
from app.errors import InputError
from app.runs.edits.draft import Draft, Edit, Fetch, conform
from app.runs.edits.lesions import Cut, CutUnit, Lesion, Noise
from app.runs.edits.patterns import Present, RemovePattern, SetData, SetFrequency, SetPattern, SetTable
from app.runs.edits.settings import NewWeights, Pin, Restart, SetSettings
from app.runs.edits.structure import AddLayer, AddUnit, RemoveLayer, RemoveUnit, SetActivation
from app.runs.edits.weights import Freeze, SetBias, SetBoundary, SetLayer, SetWeight
from app.runs.run import Clock, Run
from app.runs.snapshot import Snapshot

__all__ = ["AnyEdit", "Edit", "Pin", "edited"]

if TYPE_CHECKING:
    AnyEdit = Edit
else:
    AnyEdit = Annotated[
        SetWeight | SetBias | SetLayer | SetBoundary | Freeze
        | Cut | CutUnit | Lesion | Noise
        | AddUnit | RemoveUnit | AddLayer | RemoveLayer | SetActivation
        | SetPattern | RemovePattern | SetTable | SetData | SetFrequency | Present
        | SetSettings | Restart | NewWeights | Pin,
        Field(discriminator="kind"),
    ]  # fmt: skip


def edited(run: Run, now: Snapshot, edit: Edit, fetch: Fetch) -> Run:
    draft = Draft(now, fetch)
    note, state = edit.apply(draft)[:1000], draft.state
    if not isinstance(edit, Pin):
        conform(draft)
        state = replace(state, memory=draft.setup.model.memory_after_edit(state, now.run.model))
    past = run.at(state.step - 1) if state.step else None
    if past and sum(1 for _ in past.history()) >= limits.EDITED_STEPS + isinstance(edit, Pin):
        raise InputError(
            "step", f"A run may be edited at {limits.EDITED_STEPS} different steps. Restart it to go on."
        )
    clock = _clock(now, state.step, draft)
    return Run(
        draft.setup, draft.source, draft.material, state, clock, draft.lead, note, past, (run.id, now.step)
    )


def _clock(now: Snapshot, step: int, draft: Draft) -> Clock:
    if step == 0:
        return Clock()
    old, new = now.run.material, draft.material
    if len(new.pool) == len(old.pool):
        return now.run.clock
    if draft.setup.order == "fixed" and len(new.dataset) > len(old.dataset) and step - now.run.clock.step > 0:
        # Added patterns lengthen the epoch in hand, so they come before any old one comes round again.
        epoch, place = now.run.epoch_and_place(step - 1)
        return Clock(step=step - 1 - place, epoch=epoch)
    return Clock(step=step, epoch=now.epoch)
