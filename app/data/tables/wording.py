"""Pieces of the sentences in notes and errors."""

from collections.abc import Sequence

LISTED = 12


def quoted(text: str) -> str:
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object]) -> str:
    shown = ", ".join(map(str, items[:LISTED]))
    return shown if len(items) <= LISTED else f"{shown} and {len(items) - LISTED:,} more"
