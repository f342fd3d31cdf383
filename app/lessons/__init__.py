"""A course of lessons, each read from one Markdown file."""

from app.lessons.lesson import Course, Lesson, Question
from app.lessons.loader import load_course
from app.lessons.mistakes import LessonError

__all__ = ["Course", "Lesson", "LessonError", "Question", "load_course"]
