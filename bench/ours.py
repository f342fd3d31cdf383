"""Our engine, timed in this process."""

from app.runs.begin import begin
from app.runs.replay import state_at
from app.runs.spec import Spec
from bench.specs import Json
from bench.timing import timed


def seconds_to_train(spec: Json, steps: int) -> float:
    """On a fresh run, so that no checkpoint helps and the cost of keeping them counts."""
    parsed = Spec.model_validate(spec)
    duration, state = timed(state_at, begin(parsed, None, parsed.data.dataset()), steps)
    if state.step != steps:
        raise RuntimeError(f"Training diverged at step {state.step:,}. Lower the workload's rate.")
    return duration
