"""A hand-in: one HTML file with the answers, their marks and the figures inside it."""

from base64 import b64encode
from datetime import date
from typing import NamedTuple

from app.errors import InputError
from app.lessons import Course
from app.lessons.hand_in import KeptFigure, Work, chosen_lessons, mark_lesson
from app.lessons.prose import prose
from app.runs.library import Library
from app.runs.replay import Job
from app.views.scene import stage
from app.web.api.exports import FIGURES
from app.web.rendering import STATIC, render
from app.web.standalone import svg_text


class Picture(NamedTuple):
    caption: str
    about: str
    address: str | None = None


def _picture(library: Library, kept: KeptFigure) -> Job[Picture]:
    try:
        run = library.runs.load(kept.run)
        run.checked_step(kept.view.step)
        scene = yield from stage(run, kept.view)
        drawing = svg_text(FIGURES[kept.figure](scene)).encode(errors="replace")
    except InputError as error:
        return Picture(kept.caption, f"This figure cannot be drawn. {error.message}")
    about = f"{scene.model.title}: {scene.run.dataset.about.title}, step {kept.view.step:,}."
    return Picture(kept.caption, about, f"data:image/svg+xml;base64,{b64encode(drawing).decode()}")


def hand_in(library: Library, course: Course, work: Work, *, standalone: bool) -> Job[str]:
    """Unless it is `standalone`, only the part that goes into our own page."""
    sections = []
    for lesson, done in chosen_lessons(course, work):
        pictures = []
        for kept in done.figures:
            pictures.append((yield from _picture(library, kept)))
        sections.append((lesson, (yield from mark_lesson(library, lesson, done)), pictures))
    return render(
        "lessons/hand-in-file.html" if standalone else "lessons/marked.html",
        name=work.name,
        today=date.today(),
        sections=sections,
        prose=prose,
        styles=(STATIC / "css/lessons-hand-in.css").read_text(encoding="utf-8"),
    )
