"""Experiments as a script sees them, over loopback."""

import time
from collections.abc import Iterator

import httpx

from bench.server import create_run, fresh_server, step_path
from bench.specs import Json, classroom
from bench.tables import Figure, at_most, figure_table
from bench.timing import REPEATS, latency, seconds

PATH = "/api/experiments"
SIZES = {"setting": "model.hidden", "values": [0, 2, 3, 6, 12, 24]}
NEIGHBOURS, STEPS = 4, 100


def _sweep(client: httpx.Client, task: str, **plan: object) -> Json:
    run = create_run(client, {"model": {"kind": "backprop"}, "data": {"name": task}})
    return {"kind": "sweep", "run": run["id"], **plan}


def _finish(client: httpx.Client, design: Json) -> None:
    answer = client.post(PATH, params={"wait": True}, json=design).json()
    if answer["status"] != "done":
        raise RuntimeError(f"{design['kind']} did not finish: {answer['message']}")


def _sweeps(client: httpx.Client) -> Iterator[Figure]:
    for name, design, limit in (
        ("100 seeds of XOR, 2,000 epochs", _sweep(client, "xor", repeats=100, epochs=2000), 0.5),
        (
            "Sonar, 6 sizes × 10 seeds, 300 epochs",
            _sweep(client, "sonar", repeats=10, epochs=300, vary=[SIZES]),
            3,
        ),
    ):
        yield Figure(name, min(seconds(_finish, client, design) for _ in range(REPEATS)), "s", at_most(limit))


def _study(client: httpx.Client, study: Json) -> Iterator[Figure]:
    """Timed once, as the first student to ask would find it."""
    began, first = time.perf_counter(), None
    started = client.post(PATH, json={"kind": study["kind"]}).json()
    with client.stream("GET", f"{PATH}/{started['id']}/stream") as stream:
        for line in stream.iter_lines():
            if first is None and line.startswith("data:"):
                client.get(f"{started['url']}/results")
                first = time.perf_counter() - began
            if line.startswith("event:") and line != "event: done":
                raise RuntimeError(f"{study['kind']} ended with {line}")
    client.get(f"{started['url']}/results")
    yield Figure(f"{study['title']}: first results drawn", first or 0, "s", at_most(1))
    yield Figure(f"{study['title']}: finished", time.perf_counter() - began, "s", at_most(15))


def _stepping(client: httpx.Client) -> Iterator[Figure]:
    run = create_run(client, classroom([4, 2]))
    yield from latency(
        "Next step, alone", [seconds(client.get, step_path(run, step)) for step in range(STEPS)]
    )
    heavy = _sweep(client, "sonar", repeats=100, epochs=1000)
    started = [client.post(PATH, json=heavy).json() for _ in range(NEIGHBOURS)]
    durations = [seconds(client.get, step_path(run, STEPS + step)) for step in range(STEPS)]
    yield from latency(f"Next step, during {NEIGHBOURS} experiments", durations)
    for experiment in started:
        client.post(f"{PATH}/{experiment['id']}/cancel")


def _figures(client: httpx.Client) -> Iterator[Figure]:
    # Loading kernels belongs to starting, which has a part of its own.
    for model in client.get("/api/models").json():
        client.get("/", params={"model": model["kind"]})
    yield from _sweeps(client)
    for study in client.get(f"{PATH}/studies").json():
        yield from _study(client, study)
    yield from _stepping(client)


def report() -> str:
    with fresh_server() as client:
        return figure_table(_figures(client))
