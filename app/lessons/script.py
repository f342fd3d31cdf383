"""A script: what a student would do in the playground, written down so that it can be replayed."""

from typing import Annotated, Any, NamedTuple

from pydantic import Discriminator, Field, Tag

from app import limits
from app.errors import InputError
from app.fields import Declared, Index
from app.lessons.checks import Check, Finding
from app.runs.edits import AnyEdit
from app.runs.library import Library
from app.runs.replay import Job
from app.runs.run import Run
from app.runs.snapshot import Snapshot, snapshot


class Train(Declared):
    steps: Index = 0
    epochs: Index = 0


def _sort_of_move(move: Any) -> str:
    fields = move if isinstance(move, dict) else getattr(move, "__dict__", {})
    return "(check)" if "measure" in fields else "(edit)" if "kind" in fields else "(train)"


Move = Annotated[
    Annotated[Train, Tag("(train)")] | Annotated[AnyEdit, Tag("(edit)")] | Annotated[Check, Tag("(check)")],
    Discriminator(_sort_of_move),
]
Script = Annotated[list[Move], Field(max_length=limits.LESSON_MOVES)]


class Outcome(NamedTuple):
    now: Snapshot
    findings: dict[int, Finding]  # by the check's place in the script


def perform(library: Library, run: Run, script: Script, field: str) -> Job[Outcome]:
    now, findings = (yield from snapshot(run, 0)), {}
    for place, move in enumerate(script):
        try:
            if isinstance(move, Check):
                findings[place] = move.on(now)
                continue
            if isinstance(move, Train):
                step = run.checked_step(now.step + move.steps + move.epochs * len(run.material.pool))
            else:
                run = library.edit(run, now, move)
                step = run.origin.step
        except InputError as error:
            raise InputError(f"{field}.{place}.{error.field}", error.message) from None
        now = yield from snapshot(run, step)
    return Outcome(now, findings)
