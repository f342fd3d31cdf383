"""Sequences to predict, after Elman (1990) and Reber (1967)."""

from itertools import product

from numpy.random import Generator

from app import limits
from app.data.dataset import Dataset
from app.data.tasks.task import Task
from app.data.text import predicting_next
from app.errors import InputError

SOUNDS = {"b": "101001", "d": "101101", "g": "101011", "a": "010011", "i": "010101", "u": "010111"}
SYLLABLES = ("ba", "dii", "guuu")

# From each state, the letters that may come next and the states that they lead to.
REBER = {
    "start": {"B": "0"},
    "0": {"T": "1", "P": "2"},
    "1": {"S": "1", "X": "3"},
    "2": {"T": "2", "V": "4"},
    "3": {"X": "2", "S": "5"},
    "4": {"P": "3", "V": "5"},
    "5": {"E": "start"},
}

NOUNS = {
    "human": "man woman boy girl",
    "animal": "cat mouse dog",
    "aggressor": "dragon monster lion",
    "thing": "book rock car",
    "fragile": "glass plate",
    "food": "cookie bread sandwich",
}
VERBS = {
    "intransitive": "think sleep exist",
    "transitive": "see chase like",
    "either": "move break",
    "perceive": "smell see",
    "destroy": "break smash",
    "eat": "eat",
}
WORDS = {kind: words.split() for kind, words in (NOUNS | VERBS).items()}
_ENDINGS = {
    "human": "eat food, perceive thing, destroy fragile, intransitive, transitive human, "
    "either thing, either",
    "animal": "eat food, transitive animal, either thing, either",
    "thing": "either",
    "aggressor": "destroy fragile, eat human, eat animal, eat food",
}
FRAMES = [
    [subject, *ending.split()] for subject, endings in _ENDINGS.items() for ending in endings.split(",")
]


def _choices(rng: Generator, options: int, count: int) -> list[int]:
    if count > limits.ROWS // 2:
        raise InputError("data.points", f"The limit is {limits.ROWS // 2:,} sequences. Ask for fewer.")
    return rng.integers(options, size=count).tolist()


def temporal_xor(points: int, rng: Generator) -> Dataset:
    triples = [f"{first}{second}{first ^ second}" for first, second in product((0, 1), repeat=2)]
    return predicting_next(
        [triples[pick] for pick in _choices(rng, 4, points)], "", ["0", "1"], {"0": "0", "1": "1"}
    )


def syllables(points: int, rng: Generator) -> Dataset:
    kinds = {letter: "vowel" if letter in "aiu" else "consonant" for letter in SOUNDS}
    return predicting_next(
        [SYLLABLES[pick] for pick in _choices(rng, 3, points)], "", list(SOUNDS), SOUNDS, kinds=kinds
    )


def reber(points: int, rng: Generator) -> Dataset:
    strings = []
    for _ in _choices(rng, 1, points):
        state, string = "start", ""
        while not string.endswith("E"):
            letters = list(REBER[state])
            string += letters[int(rng.random() * len(letters))]
            state = REBER[state][string[-1]]
        strings.append(string)
    return predicting_next(strings, "", list("BTPSXVE"))


def sentences(points: int, rng: Generator) -> Dataset:
    made = [
        [WORDS[kind][int(rng.random() * len(WORDS[kind]))] for kind in FRAMES[frame]]
        for frame in _choices(rng, len(FRAMES), points)
    ]
    living = ("human", "animal", "aggressor")
    kinds = {
        word: "verb" if kind in VERBS else "animate noun" if kind in living else "inanimate noun"
        for kind, words in WORDS.items()
        for word in words
    }
    return predicting_next(made, " ", list(kinds), kinds=kinds)


def _options(points: int, test_share: float = 0.1) -> dict[str, float]:
    return {"points": points, "test_share": test_share, "seed": 0}


TASKS = [
    Task(
        "ba-dii-guuu",
        "ba dii guuu",
        "sequences",
        "Predict the next sound in a random stream of the syllables ba, dii and guuu.",
        syllables,
        _options(1000),
        {"elman": {"hidden": [20], "rate": 0.02}},
    ),
    Task(
        "temporal-xor",
        "XOR in time",
        "sequences",
        "Predict the next bit. Two are random, and every third is their XOR.",
        temporal_xor,
        _options(1000),
        {"elman": {"hidden": [8], "rate": 0.03, "depth": 3}},
    ),
    Task(
        "reber",
        "Reber",
        "sequences",
        "Predict the next letter of strings that a small grammar makes.",
        reber,
        _options(8000),
        {"elman": {"hidden": [15], "rate": 0.05, "activation": "sigmoid"}},
    ),
    Task(
        "sentences",
        "Sentences",
        "sequences",
        "Predict the next word of short sentences, made from 29 nouns and verbs.",
        sentences,
        _options(10_000, 0.0),
        {"elman": {"hidden": [150], "rate": 0.02, "activation": "sigmoid"}},
    ),
]
