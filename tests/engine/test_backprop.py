import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from app.errors import InputError
from tests.helpers import at, backprop, layers, make

INPUTS = np.random.default_rng(0).normal(size=(12, 3))
HEIGHTS = np.random.default_rng(1).normal(size=(12, 2))
CLASSES = np.arange(12) % 3

LEARNERS = {
    "numbers": (MLPRegressor, HEIGHTS, HEIGHTS, "linear", "squared"),
    "two classes": (MLPClassifier, CLASSES % 2, CLASSES[:, None] % 2, "sigmoid", "cross_entropy"),
    "three classes": (MLPClassifier, CLASSES, np.eye(3)[CLASSES], "softmax", "cross_entropy"),
}


@pytest.fixture
def adam_as_published(monkeypatch):
    """scikit-learn adds Adam's 1e-8 before correcting the averages, and Kingma & Ba add it after."""
    updates = AdamOptimizer._get_updates

    def corrected(adam, gradients):
        adam.epsilon = 1e-8 * np.sqrt(1 - adam.beta_2 ** (adam.t + 1))
        return updates(adam, gradients)

    monkeypatch.setattr(AdamOptimizer, "_get_updates", corrected)


@pytest.mark.usefixtures("adam_as_published")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("task", LEARNERS)
@pytest.mark.parametrize(
    ("batch", "momentum", "optimiser"),
    [(1, 0, "descent"), (4, 0, "descent"), (1, 0.9, "descent"), (6, 0.5, "descent"), (4, 0, "adam")],
)
def test_training_matches_scikit_learn(task, batch, momentum, optimiser):
    learner, answers, targets, output, loss = LEARNERS[task]
    theirs = learner(
        hidden_layer_sizes=(4, 3),
        activation="tanh",
        solver="adam" if optimiser == "adam" else "sgd",
        learning_rate_init=0.02,
        batch_size=batch,
        momentum=momentum,
        nesterovs_momentum=False,
        alpha=0,
        shuffle=False,
        max_iter=1,
        warm_start=True,
        random_state=0,
    ).fit(INPUTS, answers)
    start = {"weights": [matrix.T for matrix in theirs.coefs_], "biases": theirs.intercepts_}
    model = backprop(hidden=[4, 3], activation="tanh", output_activation=output, loss=loss, rate=0.02)
    model |= {"batch": batch, "momentum": momentum, "optimiser": optimiser}
    run = make(model, {"inputs": INPUTS, "targets": targets}, order="fixed", start=start)
    # A warm start keeps the weights and begins with a new optimiser, as our run does.
    theirs.set_params(max_iter=5).fit(INPUTS, answers)

    for ours, weights, biases in zip(layers(run, 5 * 12), theirs.coefs_, theirs.intercepts_, strict=True):
        assert_allclose(ours, np.column_stack([weights.T, biases]), atol=1e-12)


def test_a_batch_runs_on_across_the_end_of_an_epoch():
    run = make(backprop(batch=3), "xor")
    assert [step for step in range(1, 13) if at(run, step).state.trace["change"].any()] == [3, 6, 9, 12]


def test_biases_can_be_left_out_of_learning():
    run = make(backprop(learn_biases=False, momentum=0.9), "xor")
    for before, after in zip(layers(run, 0), layers(run, 40), strict=True):
        assert_array_equal(before[:, -1], after[:, -1])
        assert (before[:, :-1] != after[:, :-1]).all()


@pytest.mark.parametrize(("output", "targets"), [("sigmoid", [0]), ("softmax", [0, 1])])
def test_cross_entropy_stays_exact_when_an_output_is_sure_and_wrong(output, targets):
    start = {"weights": [[[5000], [0]][: len(targets)]], "biases": [[0] * len(targets)]}
    model = backprop(hidden=[], output_activation=output, loss="cross_entropy")
    run = make(model, {"inputs": [[1]], "targets": [targets]}, start=start)
    assert at(run, 0).train.score.error == pytest.approx(5000)


@pytest.mark.parametrize("field", ["activation", "output_activation"])
def test_threshold_units_run_forward_and_backprop_says_why_it_cannot_train_them(field):
    run = make(backprop(**{field: "threshold"}), "xor")
    level = run.layout.levels[1 if field == "activation" else 2]
    nets, activity = run.model.respond(run.origin, run.dataset.inputs, level)
    assert_array_equal(activity, nets >= 0)
    with pytest.raises(InputError, match=rf"model\.{field}: .*slope is zero.*sigmoid"):
        at(run, 1)
