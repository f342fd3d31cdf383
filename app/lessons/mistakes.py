"""Mistakes in a teacher's file, each named by the file and the field."""

import re

from pydantic import ValidationError

from app.engine.registry import MODELS
from app.errors import InputError

_FIXES = {
    "extra_forbidden": "There is no such field. Check its spelling",
    "string_type": "This should be text. Put it in quotes",
    "missing": "This is required. Add it",
}


class LessonError(InputError):
    def __init__(self, file: str, error: InputError) -> None:
        super().__init__(f"{file}: {error.field}" if error.field else file, error.message)


def first_mistake(failure: ValidationError | InputError) -> InputError:
    if isinstance(failure, InputError):
        return failure
    # A misspelt field is also a missing one, and the spelling is the better clue.
    error = min(failure.errors(), key=lambda each: each["type"] != "extra_forbidden")
    message = _FIXES.get(error["type"]) or error["msg"].removeprefix("Value error, ")
    return InputError(_field_name(error["loc"]), f"{message}.")


def _field_name(path: tuple[int | str, ...]) -> str:
    """Pydantic's path, without the steps that only say which branch of a union it took."""
    return ".".join(
        str(part)
        for before, part in zip(("", *path), path, strict=False)
        if not (before == "model" and part in MODELS)
        and before not in ("data", "(edit)")
        and not re.search(r"[(\[]|^constrained-|^(bool|int|float|str)$", str(part))
    )
