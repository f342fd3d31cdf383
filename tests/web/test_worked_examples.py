"""Published figures, reproduced over REST."""

import json

import pytest
from numpy.testing import assert_allclose

from tests.helpers import Remote, backprop

SIGMOIDS = backprop(hidden=[2], activation="sigmoid", output_activation="sigmoid", loss="squared")


def test_the_not_gate(client):
    data, start = {"inputs": [[1], [0]], "targets": [[0], [1]]}, {"weights": [[[-0.6]]], "biases": [[-0.2]]}
    run = Remote.create(client, {"kind": "perceptron", "rate": 0.5}, data, order="fixed", start=start)
    first, second = run.state(1), run.state(2)
    assert (first["weights"], first["biases"], first["status"]) == ([[[-0.6]]], [[-0.2]], "training")
    assert (second["weights"], second["status"]) == ([[[-0.6]]], "converged")
    assert_allclose(second["biases"], [[0.3]])
    assert second["trace"]["deltas"] == [[1]]


def test_mazurs_worked_step(client):
    start = {
        "weights": [[[0.15, 0.20], [0.25, 0.30]], [[0.40, 0.45], [0.50, 0.55]]],
        "biases": [[0.35, 0.35], [0.60, 0.60]],
    }
    data = {"inputs": [[0.05, 0.10]], "targets": [[0.01, 0.99]]}
    run = Remote.create(client, SIGMOIDS | {"rate": 0.5, "learn_biases": False}, data, start=start)
    after = run.state(1)
    weights = [
        [[0.149780716, 0.19956143], [0.24975114, 0.29950229]],
        [[0.35891648, 0.408666186], [0.511301270, 0.561370121]],
    ]
    assert run.state(0)["metrics"]["train"]["error"] == pytest.approx(0.298371109, abs=1e-9)
    assert_allclose(after["weights"], weights, rtol=0, atol=1e-8)
    assert after["biases"] == start["biases"]

    trace = after["trace"]
    assert_allclose(trace["nets"][0], [0.3775, 0.3925])
    assert_allclose(trace["activations"], [[0.593269992, 0.596884378], [0.75136507, 0.772928465]])
    assert trace["deltas"][1][0] == pytest.approx(0.138498562)
    assert trace["weight_gradients"][1][0][0] == pytest.approx(0.082167041)
    assert trace["weight_changes"][1][0][0] == pytest.approx(-0.5 * 0.082167041)


def test_the_pdp_handbooks_xor(client):
    start = {
        "weights": [[[0.432171, 0.448781], [-0.038413, 0.036489]], [[0.272080, 0.081714]]],
        "biases": [[-0.276589, -0.402498], [0.279299]],
    }
    run = Remote.create(client, SIGMOIDS | {"rate": 2.0, "momentum": 0.9, "batch": 4}, "xor", start=start)
    states = [json.loads(event["data"]) for event in run.stream("to=1200&every=4")[:-1]]
    totals = [8 * state["metrics"]["train"]["error"] for state in states]
    assert totals[0] == pytest.approx(1.0507, abs=5e-5)
    assert next(updates for updates, total in enumerate(totals) if total < 0.04) == 288
