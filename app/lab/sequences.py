"""What a network that predicts has learnt about its language."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from app import limits
from app.data.dataset import Dataset
from app.data.tasks.sequences import FRAMES, REBER, WORDS
from app.data.text import split, written
from app.engine.arrays import Floats
from app.engine.elman import Elman
from app.errors import InputError
from app.runs.snapshot import Snapshot


@dataclass(frozen=True)
class Alphabet:
    """The symbols of a sequence, and the input that stands for each."""

    symbols: list[str]
    codes: Floats
    joiner: str

    @classmethod
    def of(cls, dataset: Dataset) -> Self | None:
        """None unless the data is labelled, and its targets are coded as its inputs are."""
        if dataset.label_classes is None or dataset.inputs.shape != dataset.targets.shape:
            return None
        places, symbols = dataset.label_classes
        first_rows = np.unique(places, return_index=True)[1]
        return cls(
            symbols,
            dataset.inputs[first_rows],
            dataset.about.sequence.joiner if dataset.about.sequence else " ",
        )

    def read(self, text: str) -> list[int]:
        known = {symbol.casefold(): place for place, symbol in enumerate(self.symbols)}
        symbols = split(text if "␣" in known or self.joiner else "".join(text.split()), self.joiner)
        if not 0 < len(symbols) <= limits.PREFIX_SYMBOLS:
            raise InputError(
                "prefix", f"This has {len(symbols):,} items. Type from 1 to {limits.PREFIX_SYMBOLS}."
            )
        for symbol in symbols:
            if symbol not in known:
                raise InputError(
                    "prefix",
                    f"“{symbol[:40]}” is not in the data. Choose from: {' '.join(self.symbols[:40])}.",
                )
        return [known[symbol] for symbol in symbols]

    def chances(self, outputs: Floats) -> Floats:
        """How likely each symbol is. Where a symbol is several bits, its chance is the product of theirs."""
        sure = outputs.clip(1e-9, 1 - 1e-9)
        if self.codes.shape[1] > 1 and (self.codes.sum(axis=1) == 1).all():
            odds = sure @ self.codes.T
        else:
            logs = np.log(sure) @ self.codes.T + np.log(1 - sure) @ (1 - self.codes).T
            odds = np.exp(logs - logs.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)


class Continuation(NamedTuple):
    next: dict[str, float]  # the chance of each symbol after the prefix, the likeliest first
    generated: str


def continuation(now: Snapshot, prefix: str, length: int, seed: int) -> Continuation:
    """Read a prefix, then draw `length` symbols, feeding each back in."""
    model, layout, alphabet = now.run.model, now.state.layout, Alphabet.of(now.run.dataset)
    if not isinstance(model, Elman) or alphabet is None:
        raise InputError("prefix", "This needs a recurrent network on a sequence of symbols. Use predict.")
    context, rng = np.zeros(layout.sizes[1]), np.random.default_rng(seed)

    def after(inputs: Floats) -> Floats:
        return alphabet.chances(model.respond(now.state, inputs, layout.levels[-1], context)[1][-1])

    # A blank context is one that the network has never met, so it first hears the data's opening sequence.
    starts = np.flatnonzero(now.run.dataset.starts[: limits.PREFIX_SYMBOLS])
    lead_in = now.run.dataset.inputs[: starts[1] if len(starts) > 1 else 0]
    first = chances = after(np.vstack([lead_in, alphabet.codes[alphabet.read(prefix)]]))
    drawn = []
    for _ in range(length):
        drawn.append(rng.choice(len(chances), p=chances))
        chances = after(alphabet.codes[drawn[-1:]])
    ranked = {alphabet.symbols[place]: float(first[place]) for place in np.argsort(-first, kind="stable")}
    return Continuation(ranked, written([alphabet.symbols[place] for place in drawn], alphabet.joiner))


def _outputs(now: Snapshot, count: int) -> tuple[list[str], list[str], Floats]:
    dataset = now.run.dataset
    outputs = now.run.model.predict(now.state, dataset.inputs[:count])
    return (dataset.about.labels or [])[:count], dataset.about.target_columns[0].categories or [], outputs


def reber_score(now: Snapshot, count: int = limits.ROWS) -> float:
    """The share of positions at which the letters that the grammar allows are the top outputs."""
    letters, symbols, outputs = _outputs(now, count)
    state, legal = "start", []
    for letter in letters:
        state = REBER[state][letter]
        legal.append([symbol in REBER[state] for symbol in symbols])
    return float(
        (np.where(legal, outputs, np.inf).min(axis=1) > np.where(legal, -np.inf, outputs).max(axis=1)).mean()
    )


def word_cosine(now: Snapshot, count: int = limits.ROWS) -> float:
    """The mean cosine between the outputs and each next word's true chance, given the sentence so far."""
    words, symbols, outputs = _outputs(now, count)
    # How likely each beginning of a sentence is, and how likely it is to be the whole of one.
    begun: defaultdict[tuple[str, ...], float] = defaultdict(float)
    whole: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for frame in FRAMES:
        sentences = list(product(*(WORDS[kind] for kind in frame)))
        for sentence in sentences:
            chance = 1 / len(FRAMES) / len(sentences)
            whole[sentence] += chance
            for length in range(1, len(sentence) + 1):
                begun[sentence[:length]] += chance
    likely = {
        so_far: [begun[(*so_far, word)] + whole[so_far] * begun[(word,)] for word in symbols]
        for so_far in list(begun)
    }
    so_far: tuple[str, ...] = ()
    truths = []
    for word, starts in zip(words, now.run.dataset.starts, strict=False):
        so_far = (word,) if starts else (*so_far, word)
        truths.append(likely[so_far])
    true = np.array(truths)
    return float(
        ((true * outputs).sum(axis=1) / np.linalg.norm(true, axis=1) / np.linalg.norm(outputs, axis=1)).mean()
    )
