"""scikit-learn, in a single `fit`, since `partial_fit` checks its input again at every call."""

import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from bench.engine.workloads import Layered
from bench.timing import seconds


def train(work: Layered, epochs: int) -> float:
    network = MLPRegressor(
        hidden_layer_sizes=work.hidden,
        activation="tanh",
        solver="sgd",
        alpha=0,
        batch_size=work.batch,
        learning_rate_init=work.rate,
        momentum=0,
        nesterovs_momentum=False,
        shuffle=False,
        max_iter=epochs,
        n_iter_no_change=epochs,  # never stops early
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return seconds(network.fit, work.inputs, work.targets.ravel())
