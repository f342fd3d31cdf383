"""MiniSom's online rule."""

from minisom import MiniSom

from bench.engine.workloads import Map
from bench.timing import seconds


def train(work: Map, epochs: int) -> float:
    som = MiniSom(
        work.side,
        work.side,
        work.width,
        sigma=work.radius,
        learning_rate=work.rate,
        sigma_decay_function="linear_decay_to_one",
        random_seed=0,
    )
    return seconds(som.train, work.inputs, epochs * work.patterns)
