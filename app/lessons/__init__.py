"""A course of lessons, each read from one Markdown file."""

from app.lessons.lesson import Course, Lesson, Question
from app.lessons.loader import LessonError, load_course

__all__ = ["Course", "Lesson", "LessonError", "Question", "load_course"]
