"""The list of lessons, the glossary, the hand-in, and each lesson beside its playground."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from app.lessons.controls import hidden_controls
from app.lessons.lesson import Pencil, Staged
from app.lessons.practice import first_run
from app.lessons.prose import phrase, prose
from app.views.view import View
from app.web.holding import playground_page
from app.web.lessons.needs import TheCourse, TheLesson
from app.web.needs import TheLibrary, TheView, TheWorkshop
from app.web.rendering import page

router = APIRouter(prefix="/lessons", include_in_schema=False)


def _page(request: Request, name: str, **context: Any) -> Response:
    return page(request, f"lessons/{name}.html", prose=prose, phrase=phrase, **context)


@router.get("")
def contents(request: Request, course: TheCourse) -> Response:
    return _page(request, "contents", course=course)


@router.get("/glossary")
def glossary(request: Request, course: TheCourse) -> Response:
    return _page(request, "glossary", course=course)


@router.get("/hand-in")
def hand_in_page(request: Request, course: TheCourse) -> Response:
    return _page(request, "hand-in", course=course)


@router.get("/{slug}")
async def lesson_page(
    request: Request,
    course: TheCourse,
    lesson: TheLesson,
    view: TheView,
    library: TheLibrary,
    workshop: TheWorkshop,
    at: str = "",
    run: str = "",
) -> Response:
    """`at` is the activity that the playground is set up for, and `run` is where the student has taken it."""
    activity = next((each for each in lesson.activities if each.id == at), None)
    if run:
        shown = await run_in_threadpool(library.runs.load, run)
    else:
        activity = lesson.activity(at, Staged) if at else None
        shown = await run_in_threadpool(first_run, library, lesson, activity)
        view = View.model_validate(lesson.view_for(activity) | {"step": view.step})
    # A pencil exercise brings a network of its own, to be stepped through. It suits no other activity.
    is_exercise = isinstance(activity, Pencil)
    controls = ["playback", "stride", "tab-step", "tab-weights"] if is_exercise else lesson.heading.show

    return await playground_page(
        request,
        workshop,
        "lessons/lesson.html",
        shown,
        view,
        course=course,
        lesson=lesson,
        staged=None if is_exercise else lesson.setup_for(activity),
        hidden=hidden_controls(controls),
        address=f"lessons/{lesson.slug}" + (f"?at={activity.id}" if activity else ""),
        prose=prose,
        phrase=phrase,
    )
