"""Running jobs off the event loop, a slice at a time, so that nobody's long job holds up another's."""

import os
import time
from typing import Any, cast

import anyio
from starlette.requests import Request

from app.errors import InputError
from app.runs.replay import Job, Result

SLICE_SECONDS = 0.03
PATIENCE = 0.4  # seconds before a long seek shows its progress


class UnfinishedError(Exception):
    def __init__(self, reached: int) -> None:
        self.reached = reached


class AbandonedError(InputError):
    status = 503


class Workshop:
    def __init__(self) -> None:
        self.closing = False
        # A job's first slice starts at once. Later slices take turns, and leave a core for first slices.
        self._turns = anyio.CapacityLimiter(max(1, (os.cpu_count() or 1) - 1))

    async def finish(
        self, job: Job[Result], request: Request | None = None, patience: float = float("inf")
    ) -> Result:
        """Stops if `request`'s client goes away. After `patience` seconds, raises UnfinishedError."""
        deadline, limiter = time.monotonic() + patience, None
        while True:
            done, value = await anyio.to_thread.run_sync(_work_one_slice, job, limiter=limiter)
            if done:
                return cast(Result, value)
            if self.closing or (request and await request.is_disconnected()):
                raise AbandonedError("", "The server is stopping. Try again when it is back.")
            if time.monotonic() > deadline:
                raise UnfinishedError(value)
            limiter = self._turns


def _work_one_slice(job: Job[Any]) -> tuple[bool, Any]:
    until = time.monotonic() + SLICE_SECONDS
    try:
        while True:
            reached = next(job)
            if time.monotonic() > until:
                return False, reached
    except StopIteration as done:
        return True, done.value
