"""Play: frames over SSE. Speed is set by steps per frame, never by more frames."""

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

import anyio
from fastapi import APIRouter, Query
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.errors import InputError
from app.runs.replay import SLICE_WORK, Job
from app.runs.run import Run
from app.runs.snapshot import first_stop, snapshot
from app.views.scene import moved, stage
from app.views.view import Stride, View
from app.web.frames import SPEEDS, chrome_key, draw_frame
from app.web.needs import TheRun, TheView, TheWorkshop

router = APIRouter(include_in_schema=False)

FRAME_SECONDS = 1 / 25
READABLE_SPEED = 10


@dataclass
class Player:
    run: Run
    view: View
    chrome: str
    speed: int
    by: Stride
    most: float  # steps that this machine has lately managed in a frame
    may_stop: bool = True
    finished: bool = False

    @property
    def interval(self) -> float:
        if self.by == "phase":
            return 1 / min(self.speed, READABLE_SPEED)
        steps = len(self.run.material.pool) if self.by == "epoch" else 1
        return min(max(steps / self.speed, FRAME_SECONDS), 1)

    def start(self) -> Job[None]:
        """Play that starts where the stopping rule is already met has been asked to go on."""
        self.may_stop = not (
            yield from snapshot(self.run, self.run.checked_step(self.view.step), quick=True)
        ).stopped
        self.run.checked_step(min(self.view.step + 1, self.run.last_step))

    def next_frame(self) -> Job[str]:
        began, before = time.monotonic(), self.view.step
        steps = max(1, round(min(self.speed * self.interval, self.most)))
        skipped = 0 if self.by == "phase" else steps - 1
        view = self.view.model_copy(
            update={
                "step": min(before + skipped, self.run.last_step),
                "phase": None if skipped else self.view.phase,
            }
        )
        view, hurried = moved(self.run, view, 1, self.by), self.by != "phase" and self.speed > READABLE_SPEED
        scene = yield from stage(self.run, view, hurried=hurried)
        trained = time.monotonic()

        if scene.now.state.diverged or (self.may_stop and scene.now.stopped):
            self.finished = True
            stop = (
                scene.now.state.step + 1
                if scene.now.state.diverged
                else (yield from first_stop(self.run, before, scene.now.step)).step
            )
            scene = yield from stage(self.run, view.model_copy(update={"step": stop, "phase": None}))
        self.finished |= scene.view.step >= self.run.last_step
        html, self.view, self.chrome = draw_frame(scene, self.chrome), scene.view, chrome_key(scene)
        if steps >= int(self.most):
            self._adapt(trained - began, time.monotonic() - trained)
        return html

    def _adapt(self, training: float, drawing: float) -> None:
        """Give training what drawing leaves of a frame's time, and never less than half."""
        allowed = max(FRAME_SECONDS - drawing, FRAME_SECONDS / 2)
        self.most = max(1, self.most * min(max(allowed / (training + 1e-6), 0.7), 1.5))


@router.get("/runs/{run_id}/play", response_class=EventSourceResponse)
async def play(
    run: TheRun,
    view: TheView,
    workshop: TheWorkshop,
    speed: Annotated[int, Query(ge=1, le=SPEEDS[-1])] = 10,
    by: Stride = "pattern",
    chrome: str = "",
) -> AsyncIterator[ServerSentEvent]:
    player = Player(
        run,
        view.model_copy(update={"anchor": view.step}),
        chrome,
        speed,
        by,
        most=SLICE_WORK / run.layout.weight_count / 40,
    )
    try:
        await workshop.finish(player.start())
        due = anyio.current_time()
        while not (player.finished or workshop.closing):
            yield ServerSentEvent(raw_data=await workshop.finish(player.next_frame()))
            # A late frame is not made up for, so frames never bunch.
            due = max(due + player.interval, anyio.current_time())
            await anyio.sleep_until(due)
    except InputError as error:
        # The browser cannot read the body of a stream that is refused, so the reason is an event.
        if not workshop.closing:
            yield ServerSentEvent(event="refused", raw_data=error.message)
    if player.finished:
        yield ServerSentEvent(event="done", raw_data="done")
