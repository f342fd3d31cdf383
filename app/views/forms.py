"""Form fields, read from the declarations of settings."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel

from app.fields import is_marked
from app.views.numbers import typed


class FormField(NamedTuple):
    name: str
    label: str
    help: str
    value: str | bool
    choices: list[str]
    main: bool


def form_fields(settings: BaseModel, prefix: str = "", names: Iterable[str] | None = None) -> list[FormField]:
    declaration, fields = type(settings), []
    for name in declaration.model_fields if names is None else names:
        info, value = declaration.model_fields[name], getattr(settings, name)
        if info.title is None or value is None:
            continue
        shown = (
            value
            if isinstance(value, bool)
            else ", ".join(map(typed, value))
            if isinstance(value, list)
            else typed(value)
        )
        choices = list(dict.fromkeys(_choices(info.annotation)))
        if choices and shown not in choices:
            choices.append(str(shown))
        note = " Changing it starts the run again." if is_marked(declaration, name, "restarts") else ""
        fields.append(
            FormField(
                prefix + name,
                info.title,
                f"{info.description}{note}",
                shown,
                choices,
                is_marked(declaration, name, "main"),
            )
        )
    return fields


def _choices(annotation: Any) -> Iterator[str]:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        yield from parts
    else:
        for part in parts[:1] if origin is Annotated else parts:
            yield from _choices(part)
