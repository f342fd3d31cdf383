"""The course and the lesson that a route is about."""

from typing import Annotated

from fastapi import Depends, Request

from app.lessons import Course, Lesson


async def _course(request: Request) -> Course:
    course: Course = request.app.state.course
    return course


TheCourse = Annotated[Course, Depends(_course)]


async def _lesson(slug: str, course: TheCourse) -> Lesson:
    return course.lesson(slug)


TheLesson = Annotated[Lesson, Depends(_lesson)]
