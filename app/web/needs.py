"""What routes depend on. These are async, since FastAPI would give each plain function a thread."""

from typing import Annotated

from fastapi import Depends, Path, Request
from fastapi.concurrency import run_in_threadpool

from app.runs.library import Library
from app.runs.run import Run
from app.runs.snapshot import Snapshot, snapshot
from app.views.view import View
from app.web.work import Workshop


async def _library(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


async def _workshop(request: Request) -> Workshop:
    workshop: Workshop = request.app.state.workshop
    return workshop


TheLibrary = Annotated[Library, Depends(_library)]
TheWorkshop = Annotated[Workshop, Depends(_workshop)]


async def _run(run_id: str, library: TheLibrary) -> Run:
    return library.runs.cached(run_id) or await run_in_threadpool(library.runs.load, run_id)


TheRun = Annotated[Run, Depends(_run)]


async def _step(run: TheRun, n: Annotated[int, Path(description="Pattern presentations so far.")]) -> int:
    return run.checked_step(n)


TheStep = Annotated[int, Depends(_step)]


async def _snapshot(run: TheRun, step: TheStep, workshop: TheWorkshop, request: Request) -> Snapshot:
    return await workshop.finish(snapshot(run, step), request)


async def _view(request: Request) -> View:
    return View.model_validate({name: value for name, value in request.query_params.items() if value})


TheSnapshot = Annotated[Snapshot, Depends(_snapshot)]
TheView = Annotated[View, Depends(_view)]
