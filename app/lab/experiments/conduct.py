"""Carrying out an experiment's trials, and turning one of them into a stored run."""

import time
from dataclasses import replace

from app.errors import NotFoundError
from app.lab.experiments.design import Design, Outcome, schedule
from app.lab.experiments.store import ExperimentStore
from app.runs.library import Library
from app.runs.replay import Job, finish
from app.runs.run import Run

WRITE_SECONDS = 0.15


def perform(design: Design, library: Library, found: list[Outcome], first: int = 0) -> Job[None]:
    """Append the outcome of each trial to `found` as it comes."""
    for number, (condition, repeat) in list(enumerate(schedule(design.conditions(library))))[first:]:
        outcome = yield from condition.trial(repeat).perform()
        outcome.trial, outcome.condition, outcome.repeat = number, condition.levels, repeat
        found.append(outcome)
        yield number


def outcomes_of(design: Design, library: Library) -> list[Outcome]:
    """The whole experiment at once, with nothing stored."""
    found: list[Outcome] = []
    finish(perform(design.filled(library), library, found))
    return found


def conduct(store: ExperimentStore, library: Library, experiment_id: str, token: str) -> Job[None]:
    """Do the trials that are left, for as long as the lease holds."""
    experiment, due = store.load(experiment_id), time.monotonic() + WRITE_SECONDS
    found: list[Outcome] = []
    for reached in perform(experiment.design, library, found, experiment.done):
        if time.monotonic() > due:
            if not store.record(experiment_id, token, found):
                return
            found.clear()
            due = time.monotonic() + WRITE_SECONDS
        yield reached
    store.record(experiment_id, token, found, status="done")


def reopen(design: Design, library: Library, number: int) -> Job[tuple[Run, int]]:
    trials = schedule(design.conditions(library))
    if not 0 <= number < len(trials):
        raise NotFoundError("trial", f"There is no such trial. They go from 0 to {len(trials) - 1:,}.")
    condition, repeat = trials[number]
    return (yield from condition.trial(repeat).reopen())


def open_trial(design: Design, library: Library, number: int) -> Job[tuple[Run, int]]:
    """A trial as a stored run, and the step at which it ended."""
    run, step = yield from reopen(design, library, number)
    return _stored(library, run), step


def _stored(library: Library, run: Run) -> Run:
    """Store a run with the part of its history that only the experiment has seen."""
    try:
        return library.runs.load(run.id)
    except NotFoundError:
        past = run.past and _stored(library, run.past)
        return library.runs.save(replace(run, past=past, parent=(past.id, run.origin.step) if past else None))
