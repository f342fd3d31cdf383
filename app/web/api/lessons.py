"""Reading lessons, setting them up, and having work marked."""

import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import Field

from app.fields import Declared, Index, Name, Number, Seed
from app.lessons import Lesson
from app.lessons.hand_in import Work
from app.lessons.lesson import Challenge, Pencil, Staged
from app.lessons.pencil import Sheet, make_sheet
from app.lessons.practice import first_run, mark_challenge, replay
from app.runs.snapshot import Snapshot, snapshot
from app.web.api.answers import Answer, RunAnswer
from app.web.lessons.hand_in import hand_in
from app.web.lessons.needs import TheCourse, TheLesson
from app.web.needs import TheLibrary, TheWorkshop

router = APIRouter(prefix="/lessons", tags=["lessons"])


class LessonSummary(Answer):
    slug: str
    title: str
    part: str
    summary: str


class LessonAnswer(LessonSummary):
    setup: dict[str, Any]
    show: list[str]
    view: dict[str, Any]
    glossary: dict[str, str]
    references: list[str]
    body: list[dict[str, Any]] = Field(description="Markdown and activities in order, each with its `sort`.")


def _heading(lesson: Lesson) -> dict[str, Any]:
    setup = lesson.heading.setup.model_dump(mode="json", exclude_unset=True)
    return dict(lesson.heading) | {"slug": lesson.slug, "setup": setup}


@router.get("")
def list_lessons(course: TheCourse) -> list[LessonSummary]:
    return [LessonSummary(**_heading(lesson)) for lesson in course.lessons.values()]


class Term(Answer):
    term: str
    meaning: str
    lesson: str


@router.get("/glossary")
def read_glossary(course: TheCourse) -> list[Term]:
    return [Term(term=term, meaning=meaning, lesson=each.slug) for term, meaning, each in course.glossary]


@router.post("/hand-in", response_class=HTMLResponse)
async def make_hand_in(
    request: Request,
    work: Work,
    course: TheCourse,
    library: TheLibrary,
    workshop: TheWorkshop,
    standalone: Annotated[bool, Query(description="A whole file, or else a part of a page.")] = True,
) -> Response:
    """Answers and figures as one HTML file. Everything in it is marked afresh."""
    text = await workshop.finish(hand_in(library, course, work, standalone=standalone), request)
    headers = {"content-disposition": 'attachment; filename="hand-in.html"'}
    return HTMLResponse(text.encode(errors="replace"), headers=headers)


@router.get("/{slug}")
def read_lesson(lesson: TheLesson) -> LessonAnswer:
    """As its file declares it."""
    body = [
        {"sort": "text", "text": piece}
        if isinstance(piece, str)
        else {"sort": piece.sort} | piece.model_dump(mode="json", exclude_unset=True)
        for piece in lesson.body
    ]
    return LessonAnswer(**_heading(lesson), body=body)


class Staging(Declared):
    activity: Name | None = Field(default=None, description="A prediction or a challenge.")
    replay: bool = Field(default=False, description="Go on to what happens, or to the reference solution.")


class Place(Declared):
    run: Name
    step: Index


class Stage(Place):
    view: dict[str, Any]


@router.post("/{slug}/runs", status_code=201)
async def set_up_lesson(
    request: Request, given: Staging, lesson: TheLesson, library: TheLibrary, workshop: TheWorkshop
) -> Stage:
    activity = lesson.activity(given.activity, Staged) if given.activity else None
    run, step = await run_in_threadpool(first_run, library, lesson, activity), 0
    if activity and given.replay:
        now = (await workshop.finish(replay(library, lesson, activity), request)).now
        run, step = now.run, now.step
    return Stage(run=run.id, step=step, view=lesson.view_for(activity))


class CheckAnswer(Answer):
    passed: bool
    wanted: str
    found: str


class ChallengeAnswer(Answer):
    passed: bool
    checks: list[CheckAnswer]


async def _snapshot(request: Request, given: Place, library: TheLibrary, workshop: TheWorkshop) -> Snapshot:
    run = await run_in_threadpool(library.runs.load, given.run)
    return await workshop.finish(snapshot(run, run.checked_step(given.step)), request)


TheirNetwork = Annotated[Snapshot, Depends(_snapshot)]


@router.post("/{slug}/challenges/{activity}")
def check_challenge(
    activity: str, lesson: TheLesson, now: TheirNetwork, library: TheLibrary
) -> ChallengeAnswer:
    """Measure any run, at any step, against a challenge."""
    findings = mark_challenge(library, lesson, lesson.activity(activity, Challenge), now)
    checks = [CheckAnswer(**each._asdict()) for each in findings]
    return ChallengeAnswer(passed=all(check.passed for check in checks), checks=checks)


@router.post("/{slug}/readings/{activity}")
def take_readings(activity: str, lesson: TheLesson, now: TheirNetwork) -> dict[str, str]:
    """What an activity asks the student to watch, in words."""
    return {label: gauge.read(now)[1] for label, gauge in lesson.activity(activity, Staged).watch.items()}


class ExerciseAnswer(Answer):
    seed: int
    question: str
    given: dict[str, float]
    hints: list[str]


class Numbers(Declared):
    seed: Seed


class PencilAttempt(Numbers):
    value: Number | None = Field(default=None, description="Leave it out to ask for the worked answer.")


class MarkAnswer(Answer):
    right: bool
    answer: float | None = Field(description="Withheld after a wrong value, so that one can try again.")
    working: list[str]


def _sheet(lesson: Lesson, activity: str, seed: int) -> Sheet:
    return make_sheet(lesson.activity(activity, Pencil).exercise, seed)


@router.get("/{slug}/exercises/{activity}")
def read_exercise(
    activity: str,
    lesson: TheLesson,
    seed: Annotated[Seed | None, Query(description="By default, fresh numbers.")] = None,
) -> ExerciseAnswer:
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    sheet = _sheet(lesson, activity, seed)
    return ExerciseAnswer(seed=seed, question=sheet.question, given=sheet.given, hints=sheet.hints)


@router.post("/{slug}/exercises/{activity}")
def mark_exercise(activity: str, given: PencilAttempt, lesson: TheLesson) -> MarkAnswer:
    sheet = _sheet(lesson, activity, given.seed)
    if given.value is not None and not sheet.accepts(given.value):
        return MarkAnswer(right=False, answer=None, working=[])
    return MarkAnswer(right=given.value is not None, answer=sheet.answer, working=sheet.working)


@router.post("/{slug}/exercises/{activity}/runs", status_code=201, response_model=RunAnswer)
def set_up_exercise(
    request: Request, activity: str, given: Numbers, lesson: TheLesson, library: TheLibrary
) -> Response:
    """The exercise's own network, to step through."""
    return RunAnswer.of(library.create(_sheet(lesson, activity, given.seed).spec), request).response(201)
