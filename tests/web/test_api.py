import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix

from app.engine.registry import MODELS
from tests.helpers import CORNERS, FIRST_TASKS, Markup, Remote, answer, backprop


@pytest.fixture(scope="module")
def run(client):
    return Remote.create(client, "backprop", "xor")


@pytest.mark.parametrize(("kind", "task"), FIRST_TASKS)
def test_a_spec_comes_back_complete_and_makes_the_same_run_again(client, kind, task):
    run = Remote.create(client, kind, task)
    spec = run.about["spec"]
    assert spec["model"].keys() == MODELS[kind].model_fields.keys()
    assert spec["order"] in ("fixed", "shuffled")
    assert answer(client.get(run.path)) == run.about
    assert client.get(run.about["url"]).status_code == 200
    again = Remote.create(client, **spec)
    assert again.about["id"] != run.about["id"]
    assert again.state(50) == run.state(50)


@pytest.mark.parametrize(("kind", "task"), FIRST_TASKS)
def test_the_trace_holds_the_change_that_led_to_a_state(client, kind, task):
    run = Remote.create(client, kind, task)
    before, after = run.state(9), run.state(10)
    assert after.keys() >= {"step", "epoch", "status", "message", "weights", "biases", "metrics", "trace"}
    assert run.state(0)["trace"] == {}
    for old, new, change in zip(
        before["weights"], after["weights"], after["trace"]["weight_changes"], strict=True
    ):
        assert_allclose(np.add(old, change), new, atol=1e-15)


def test_metrics_describe_the_weights_in_the_same_state(client):
    targets = np.array([[0], [10], [20], [50]])
    model = backprop(hidden=[], output_activation="linear")
    state = Remote.create(client, model, {"inputs": CORNERS, "targets": targets}).state(6)
    outputs = np.array(CORNERS) @ np.transpose(state["weights"][0]) + state["biases"][0]
    error = pytest.approx(((targets - outputs) ** 2).mean() / 2)
    assert state["metrics"] == {"train": {"error": error, "accuracy": None}, "test": None}
    assert (state["step"], state["epoch"]) == (6, 1)


@pytest.mark.parametrize(
    ("query", "steps"),
    [
        ("from=0&to=3", [0, 1, 2, 3]),
        ("from=2&to=12&every=5", [2, 7, 12]),
        ("from=2&to=11&every=5", [2, 7, 11]),
        ("from=4&to=4", [4]),
        ("to=3&every=100", [0, 3]),
    ],
)
def test_a_stream_has_both_ends_and_then_says_done(run, query, steps):
    *states, last = run.stream(query)
    assert [json.loads(event["data"]) for event in states] == [run.state(step) for step in steps]
    assert last["event"] == "done"


def test_a_stream_resumes_after_the_last_event_seen(run):
    whole = run.stream("to=20&every=5")
    for seen in (1, 4):
        assert run.stream("to=20&every=5", {"Last-Event-ID": whole[seen]["id"]}) == whole[seen + 1 :]


def test_an_edit_makes_a_new_run_that_names_its_parent(run):
    before = run.state(5)
    new = run.edit(5, "set_weight", layer=0, to=1, source=0, value=-0.5)
    assert new.about["parent"] == {"id": run.about["id"], "step": 5}
    assert new.state(4) == run.state(4)
    assert new.state(5)["weights"][0][1][0] == -0.5
    assert run.state(5) == before


def test_predictions_and_the_confusion_matrix_use_the_datas_own_units_and_labels(client):
    run, iris = Remote.create(client, "backprop", "iris"), load_iris()
    prediction, names = run.predict(1000, iris.data.tolist()), iris.target_names[iris.target]
    assert_allclose(np.sum(prediction["outputs"], axis=1), 1)
    assert 0.8 < np.mean(names == prediction["labels"]) < 1
    counts = answer(run.download(1000, "confusion"))
    assert counts["classes"] == iris.target_names.tolist()
    assert (
        np.add(counts["train"], counts["test"]).tolist()
        == confusion_matrix(names, prediction["labels"]).tolist()
    )
    assert np.trace(counts["test"]) / np.sum(counts["test"]) == run.state(1000)["metrics"]["test"]["accuracy"]


def test_a_map_predicts_its_closest_unit(client):
    run = Remote.create(client, "kohonen", "square")
    distances = np.linalg.norm(np.subtract(run.state(500)["weights"][0], [0.3, -0.6]), axis=1)
    assert run.predict(500, [[0.3, -0.6]])["outputs"] == [np.eye(100)[distances.argmin()].tolist()]


def test_the_curve_agrees_with_the_states_on_both_sides_of_an_edit(run):
    cut = run.edit(600, "lesion", share=0.5)
    curve = answer(cut.download(1001, "curve"))
    assert (curve["step"][0], curve["step"][-1]) == (0, 1001)
    for step, error in list(zip(curve["step"], curve["train_error"], strict=True))[::15]:
        assert error == cut.state(step)["metrics"]["train"]["error"]


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (backprop(rate=50), "slope"),
        (
            backprop(hidden=[4] * 8, activation="linear", rate=1e12),
            {"inputs": [[1e12]], "targets": [[-1e12]]},
        ),
        ({"kind": "hebbian", "rule": "plain"}, "cloud"),
        ({"kind": "hebbian", "rate": 1e12}, {"inputs": [[1e12, -1e12]]}),
    ],
    ids=str,
)
def test_divergence_keeps_the_last_finite_weights_and_explains_itself(client, model, data):
    run = Remote.create(client, model, data)
    state = run.state(50_000)
    assert state["status"] == "diverged"
    assert "lower learning rate" in state["message"]
    assert all(np.isfinite(layer).all() for layer in state["weights"])
    assert np.isfinite(state["metrics"]["train"]["error"])
    assert run.state(60_000)["weights"] == state["weights"]


def test_the_catalogue_lists_each_model_and_task_with_its_settings(client):
    models, tasks = answer(client.get("/api/models")), answer(client.get("/api/tasks"))
    assert [model["kind"] for model in models] == list(MODELS)
    for model in models:
        assert all(each.keys() >= {"title", "description", "default"} for each in model["settings"].values())
        assert model["tasks"] == [task["name"] for task in tasks if model["kind"] in task["models"]]
    sonar = next(task for task in tasks if task["name"] == "sonar")
    assert (sonar["patterns"], len(sonar["inputs"])) == (208, 60)
    assert "test_share" in sonar["settings"]


def test_openapi_types_the_calls(client):
    paths = answer(client.get("/openapi.json"))["paths"]
    step = "/api/runs/{run_id}/steps/{n}"
    calls = [
        ("/api/runs", "201"),
        ("/api/datasets", "201"),
        (f"{step}/edits", "201"),
        (f"{step}/predict", "200"),
    ]
    for path, status in calls:
        assert "$ref" in paths[path]["post"]["responses"][status]["content"]["application/json"]["schema"]
    assert "text/event-stream" in paths["/api/runs/{run_id}/stream"]["get"]["responses"]["200"]["content"]


@pytest.mark.parametrize("path", ["/", "/docs", "/data"])
def test_a_page_loads_nothing_from_elsewhere(client, path):
    page = client.get(path)
    resources = set(Markup(page.text).resources)
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert resources
    for address in resources:
        assert "//" not in address
        assert client.get(address).status_code == 200
