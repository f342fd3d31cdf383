import pytest

from app.runs.replay import finish
from app.runs.snapshot import first_stop
from tests.helpers import at, backprop, make


@pytest.mark.parametrize(
    ("rule", "value", "is_met"),
    [
        ("error", 0.1, lambda point: point.train_error <= 0.1),
        ("test_error", 0.2, lambda point: point.test_error <= 0.2),
        ("accuracy", 0.9, lambda point: point.train_accuracy >= 0.9),
        ("epochs", 3, lambda point: point.step >= 900),
    ],
)
def test_a_rule_stops_at_the_very_step_that_meets_it(rule, value, is_met):
    run = make("backprop", "circle", stop={"rule": rule, "value": value})
    stop = finish(first_stop(run, 0, 30_000))
    before = at(run, stop.step - 1)
    assert (stop.stopped, is_met(stop.point)) == (True, True)
    assert (before.stopped, is_met(before.point)) == (False, False)


def test_a_stopping_rule_is_only_a_report():
    run = make("backprop", "xor", stop={"rule": "epochs", "value": 1})
    assert at(run, 8).stopped
    assert at(run, 9).state.trace["change"].any()


@pytest.mark.parametrize("task", ["and", "xor"])
def test_by_default_converging_or_cycling_stops_and_never_means_never(task):
    assert not at(make("perceptron", task), 0).stopped
    assert at(make("perceptron", task), 400).stopped
    assert not at(make("perceptron", task, stop={"rule": "never"}), 400).stopped


def test_divergence_stops_whatever_the_rule():
    assert at(make(backprop(rate=50), "slope", stop={"rule": "never"}), 5000).stopped
