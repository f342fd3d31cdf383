"""Drawing a page that holds the playground at some step."""

from typing import Any

from fastapi import Request, Response

from app.runs.replay import Job
from app.runs.run import Run
from app.views.scene import stage
from app.views.view import View
from app.web.frames import chrome_key
from app.web.rendering import page
from app.web.work import PATIENCE, UnfinishedError, Workshop


async def playground_page(
    request: Request, workshop: Workshop, template: str, run: Run, view: View, **context: Any
) -> Response:
    """If the step takes long to reach, the page opens at step 0 and shows its progress from there."""

    def drawn(start: View, goal: int | None) -> Job[Response]:
        scene = yield from stage(run, start)
        return page(request, template, scene=scene, chrome=chrome_key(scene), goal=goal, **context)

    run.checked_step(view.step)
    try:
        return await workshop.finish(drawn(view, None), request, PATIENCE)
    except UnfinishedError:
        return await workshop.finish(drawn(view.model_copy(update={"step": 0}), view.step))
