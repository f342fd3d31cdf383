"""The short code by which students find a room."""

import re
import secrets

from app.errors import InputError

# No 0, O, 1, I or L, which look alike from the back of a hall, and no vowels, which spell words.
ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"
LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read_code(typed: str) -> str:
    """A code as people type it: in either case, with spaces or a hyphen."""
    code = re.sub(r"[\s-]", "", typed).upper()
    if len(code) != LENGTH or not set(code) <= set(ALPHABET):
        raise InputError(
            "code",
            f"A room's code is {LENGTH} letters and digits, with no vowels, 0 or 1. "
            "Check it against the teacher's screen.",
        )
    return code
