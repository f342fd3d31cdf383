import pytest


class Lab:
    """The experiments API, as a script would use it."""

    def __init__(self, client):
        self.client = client

    def run(self, kind="backprop", task="xor", *, spec=None, **model):
        data = {"name": task} if isinstance(task, str) else task
        made = self.client.post(
            "/api/runs", json={"model": {"kind": kind, **model}, "data": data, **(spec or {})}
        )
        assert made.status_code == 201, made.text
        return made.json()["id"]

    def ask(self, wait=True, **design):
        return self.client.post("/api/experiments", params={"wait": wait}, json={"kind": "sweep", **design})

    def finish(self, **design):
        answer = self.ask(**design)
        assert answer.status_code == 201, answer.text
        assert answer.json()["status"] == "done", answer.json()["message"]
        return answer.json()

    def state(self, run, step):
        return self.client.get(f"/api/runs/{run}/steps/{step}").json()

    def opened(self, experiment, trial):
        """A trial's spec, and its state at the end."""
        run = self.client.post(f"/api/experiments/{experiment['id']}/trials/{trial}/run").json()
        return self.client.get(f"/api/runs/{run['id']}").json()["spec"], self.state(run["id"], run["step"])


@pytest.fixture
def lab(client):
    return Lab(client)


@pytest.fixture
def lab_on():
    return Lab
