"""What a room holds."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from app import limits
from app.errors import InputError
from app.fields import Declared, Index, Name
from app.views.view import View

PANEL_SIZES = tuple(name for name in View.model_fields if name.endswith("_size"))
# The rest of a view is the position itself, or belongs to each student's own screen.
SHARED_VIEW = {
    name: field.default
    for name, field in View.model_fields.items()
    if name not in ("step", "phase", "handles", *PANEL_SIZES)
}

Stage = Literal["voting", "tallied", "answered"]
Words = Annotated[str, Field(min_length=1, max_length=limits.QUESTION_LENGTH)]


class WrongKeyError(InputError):
    status = 403


class ConflictError(InputError):
    status = 409


class Position(Declared):
    """What the teacher has on screen."""

    run: Name
    step: Index = 0
    phase: Index | None = Field(default=None, description="A phase of the step; by default, the whole of it.")
    view: dict[Name, bool | int | Annotated[str, Field(max_length=limits.VIEW_TEXT)] | None] = Field(
        default_factory=dict, description=f"As in a page's address: {', '.join(SHARED_VIEW)}."
    )
    playing: bool = False
    speed: Index | None = Field(default=None, description="The speed of Play, in steps a second.")
    lesson: Name | None = Field(default=None, description="The slug of the lesson that is open.")

    @field_validator("view")
    @classmethod
    def _is_a_view(cls, view: dict[str, object]) -> dict[str, object]:
        if unknown := next((name for name in view if name not in SHARED_VIEW), None):
            raise ValueError(f"There is no {unknown!r} to share. Choose from {', '.join(SHARED_VIEW)}")
        given = {name: value for name, value in view.items() if value not in (None, "")}
        View.model_validate(given)
        return given

    def seen(self, **sizes: object) -> View:
        return View.model_validate({**self.view, "step": self.step, "phase": self.phase, **sizes})


class Question(Declared):
    prompt: Words
    choices: tuple[Words, ...] = Field(min_length=2, max_length=limits.QUESTION_CHOICES)
    answer: Index | None = Field(default=None, description="The right choice, from 0, if there is one.")

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if self.answer is not None:
            self.check_choice(self.answer, "answer")
        return self

    def check_choice(self, choice: int, field: str) -> None:
        if choice >= len(self.choices):
            raise InputError(
                field, f"This question has choices 0 to {len(self.choices) - 1}. Give one of those."
            )


@dataclass(frozen=True)
class Poll:
    """A question that has been put to a room."""

    id: str
    question: Question
    stage: Stage


@dataclass(frozen=True)
class Room:
    code: str
    key_digest: str
    ticket: str  # shows that its holder was given the code, and is not guessing
    position: Position
    poll: Poll | None = None

    def has_key(self, key: str) -> bool:
        return secrets.compare_digest(digest(key), self.key_digest)

    def has_ticket(self, ticket: str) -> bool:
        return secrets.compare_digest(digest(ticket), digest(self.ticket))

    def check_key(self, key: str) -> None:
        if not self.has_key(key):
            raise WrongKeyError(
                "key",
                "Only the teacher can steer this room. Give the key that came with it when it was opened.",
            )

    def current_poll(self, poll_id: str | None = None) -> Poll:
        if self.poll is None or poll_id not in (None, self.poll.id):
            raise ConflictError("question", "This question is not before the room. Look at the room again.")
        return self.poll


@dataclass(frozen=True)
class Turnout:
    """How many students have the room open, how many of them follow, and the votes for each choice."""

    present: int = 0
    following: int = 0
    tally: tuple[int, ...] = ()


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
