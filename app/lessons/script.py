"""A script: what a student would do in the playground, written down so that it can be replayed."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field, Tag, ValidationError

from app import limits
from app.errors import InputError
from app.fields import Declared, Index, Name, told_apart
from app.lessons.checks import Check, Finding
from app.lessons.mistakes import first_mistake
from app.runs.edits import AnyEdit
from app.runs.library import Library
from app.runs.replay import Job
from app.runs.run import Run
from app.runs.snapshot import Snapshot, first_stop, snapshot


class Train(Declared):
    steps: Index = 0
    epochs: Index = 0
    until: Literal["pause"] | None = Field(default=None, description="Then go on until Play would pause.")


class Press(Declared):
    press: Name = Field(description="The label of one of the activity's buttons.")


Move = Annotated[
    Annotated[Train, Tag("(train)")]
    | Annotated[AnyEdit, Tag("(edit)")]
    | Annotated[Press, Tag("(press)")]
    | Annotated[Check, Tag("(check)")],
    told_apart({"measure": "(check)", "kind": "(edit)", "press": "(press)"}, "(train)"),
]
Script = Annotated[list[Move], Field(max_length=limits.LESSON_MOVES)]
Edits = Annotated[list[AnyEdit], Field(min_length=1, max_length=limits.LESSON_MOVES)]
Buttons = Annotated[dict[Name, Edits], Field(max_length=limits.LESSON_CHOICES)]


class Outcome(NamedTuple):
    now: Snapshot
    findings: dict[int, Finding]  # by the check's place in the script


def perform(library: Library, run: Run, script: Script, buttons: Buttons, field: str) -> Job[Outcome]:
    now, findings = (yield from snapshot(run, 0)), {}
    for place, move in enumerate(script):
        try:
            if isinstance(move, Check):
                findings[place] = move.on(now)
            elif isinstance(move, Train):
                steps = move.steps + move.epochs * len(now.run.material.pool)
                now = yield from snapshot(now.run, now.run.checked_step(now.step + steps))
                now = (yield from _paused(now)) if move.until else now
            else:
                for edit in _pressed(move, buttons) if isinstance(move, Press) else [move]:
                    run = library.edit(now.run, now, edit)
                    now = yield from snapshot(run, run.origin.step)
        except (InputError, ValidationError) as failure:
            error = first_mistake(failure)
            raise InputError(f"{field}.{place}.{error.field}", error.message) from None
    return Outcome(now, findings)


def _paused(now: Snapshot) -> Job[Snapshot]:
    going, stride = now.step, 1
    while not now.stopped:
        if now.step >= min(limits.LESSON_PLAY, now.run.last_step):
            raise InputError("until", f"Play has not paused by step {now.step:,}. Give the setup a `stop`.")
        going, stride = now.step, stride + 1 + stride // 8
        now = yield from snapshot(now.run, min(going + stride, now.run.last_step))
    return (yield from first_stop(now.run, going, now.step))


def _pressed(move: Press, buttons: Buttons) -> Edits:
    if move.press not in buttons:
        raise InputError("press", f"There is no button “{move.press}”. Add it under `buttons`.")
    return buttons[move.press]
