"""Sequences of symbols, in which the target at each step is the next symbol."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, Literal

import numpy as np
from pydantic import Field

from app import limits
from app.data.columns import Column
from app.data.dataset import Dataset, Description, Sequencing
from app.errors import InputError
from app.fields import Declared, setting

SPACE = "␣"
_WORD = re.compile(r"\w+(?:['’]\w+)*|[.!?]")


def split(text: str, joiner: str) -> list[str]:
    """Text as words and full stops, or as letters with a mark for each run of spaces."""
    text = text.casefold()
    return (
        [word[: limits.NAME_LENGTH] for word in _WORD.findall(text)]
        if joiner
        else list(re.sub(r"\s+", SPACE, text))
    )


def written(symbols: Sequence[str], joiner: str) -> str:
    return joiner.join(symbols).replace(SPACE, " ")


def predicting_next(
    parts: Sequence[Sequence[str]],
    joiner: Literal["", " "],
    symbols: list[str],
    codes: dict[str, str] | None = None,
    **about: Any,
) -> Dataset:
    """The parts run on without a break, and the last item is followed by the first.

    Each symbol has a unit of its own, unless `codes` gives it a string of bits.
    """
    stream, places = list(chain.from_iterable(parts)), {symbol: place for place, symbol in enumerate(symbols)}
    if len(stream) > limits.ROWS or len(stream) * len(symbols) > limits.CELLS:
        most = min(limits.ROWS, limits.CELLS // len(symbols))
        raise InputError(
            "data", f"This makes {len(stream):,} items, and the limit is {most:,}. Use a shorter sequence."
        )
    if codes:
        table = np.array([list(codes[symbol]) for symbol in symbols], dtype=np.float64)
        names = ["bit"] if table.shape[1] == 1 else [f"bit {place + 1}" for place in range(table.shape[1])]
        now = [Column(name=name) for name in names]
        later = [Column(name=f"next {name}", categories=["0", "1"]) for name in names]
    else:
        table = np.eye(len(symbols))
        now, later = ([Column(name=name, categories=symbols, one_hot=True)] for name in ("item", "next"))
    inputs = table[[places[symbol] for symbol in stream]]
    sequence = Sequencing(starts=list(accumulate(map(len, parts[:-1]), initial=0)), joiner=joiner)
    description = Description(
        input_columns=now, target_columns=later, labels=stream, sequence=sequence, **about
    )
    return Dataset(description, inputs, np.roll(inputs, -1, axis=0), np.zeros(len(inputs), np.bool_))


class TextData(Declared):
    """Text whose next letter or word is to be predicted. Letter case is ignored."""

    text: str = Field(max_length=10 * limits.TEXT_SYMBOLS)
    by: Literal["letter", "word"] = setting("letter", "Read by", "Whether an item is a letter or a word.")

    def dataset(self) -> Dataset:
        joiner: Literal["", " "] = " " if self.by == "word" else ""
        stream = split(self.text.strip().encode(errors="replace").decode() + " ", joiner)
        symbols = sorted(set(stream))
        if len(set(symbols) - {SPACE}) < 2:
            raise InputError(
                "data.text", f"There is nothing to predict. Give text with at least two different {self.by}s."
            )
        for count, most, what in (
            (len(stream), limits.TEXT_SYMBOLS, ""),
            (len(symbols), limits.VOCABULARY, "different "),
        ):
            if count > most:
                raise InputError(
                    "data.text",
                    f"This has {count:,} {what}{self.by}s, and the limit is {most:,}. Shorten it.",
                )
        parts: list[list[str]] = [[]]
        for symbol in stream:
            parts[-1].append(symbol)
            if symbol in (".!?" if joiner else SPACE):
                parts.append([])
        sentence = f"Predict the next {self.by} of the text."
        return predicting_next(
            [part for part in parts if part], joiner, symbols, title="Your text", sentence=sentence
        )
