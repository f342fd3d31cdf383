"""The server as a script sees it, over loopback."""

import io
from collections.abc import Iterator

import httpx
import numpy as np

from bench.ours import seconds_to_train
from bench.server import create_run, fresh_server, step_path
from bench.specs import Json, classroom, endless
from bench.tables import Figure, at_least, at_most, figure_table
from bench.timing import best_in_turns, latency, seconds, timed

SPEC = classroom([4, 2])
LONG_RUN_STEPS = 5_000_000
SEEK_RANGE = 1_000_000
STREAM_EVENTS = 3_000
SAMPLES = 60
ROWS, COLUMNS = 100_000, 20


def _read_curve_and_state(client: httpx.Client, run: Json, step: int) -> None:
    client.get(f"{step_path(run, step)}/curve")
    client.get(step_path(run, step))


def _long_run(client: httpx.Client) -> Iterator[Figure]:
    engine, served = best_in_turns(
        [
            lambda: seconds_to_train(SPEC, LONG_RUN_STEPS),
            lambda: seconds(_read_curve_and_state, client, create_run(client, SPEC), LONG_RUN_STEPS),
        ]
    )
    yield Figure(f"{LONG_RUN_STEPS:,} steps with their curve", LONG_RUN_STEPS / served, "patterns/s")
    yield Figure("The same, as a share of the engine's speed", 100 * engine / served, "%", at_least(80))


def _steps(client: httpx.Client) -> Iterator[Figure]:
    run = create_run(client, SPEC)
    yield from latency("Next step", [seconds(client.get, step_path(run, step)) for step in range(SAMPLES)])
    duration, stream = timed(client.get, f"/api/runs/{run['id']}/stream", params={"to": STREAM_EVENTS})
    yield Figure("Stream of every step", stream.text.count("\nid: ") / duration, "events/s")


def _seeking(client: httpx.Client) -> Iterator[Figure]:
    run = create_run(client, SPEC)
    first_visit = seconds(client.get, step_path(run, SEEK_RANGE))
    yield Figure(f"First visit to step {SEEK_RANGE:,}", 1000 * first_visit, "ms")
    steps = np.random.default_rng(0).integers(SEEK_RANGE, size=SAMPLES)
    yield from latency("Random seek within it", [seconds(client.get, step_path(run, n)) for n in steps], 100)


def _generated_csv() -> bytes:
    inputs = np.random.default_rng(0).normal(size=(ROWS, COLUMNS - 1))
    header = ",".join([*(f"x{number}" for number in range(1, COLUMNS)), "class"])
    cells = np.column_stack([inputs, inputs[:, 0] * inputs[:, 1] > 0])
    file = io.BytesIO()
    np.savetxt(file, cells, ["%.4f"] * (COLUMNS - 1) + ["%d"], ",", header=header, comments="")
    return file.getvalue()


def _export_and_import(client: httpx.Client, name: str, run: Json) -> Iterator[Figure]:
    duration, exported = timed(client.get, f"{step_path(run, SAMPLES)}/export")
    yield Figure(f"{name}: export ({len(exported.content) / 1000:,.0f} kB)", 1000 * duration, "ms")
    duration = seconds(client.post, "/api/runs/import", files={"file": ("run.json", exported.content)})
    yield Figure(f"{name}: import", 1000 * duration, "ms")


def _large_table(client: httpx.Client) -> Iterator[Figure]:
    name, content = f"{ROWS:,} × {COLUMNS} table", _generated_csv()
    duration, upload = timed(client.post, "/api/datasets", files={"file": ("large.csv", content)})
    yield Figure(f"{name}: upload ({len(content) / 1e6:.0f} MB)", duration, "s", at_most(3))
    duration, run = timed(create_run, client, endless("backprop", {"id": upload.json()["id"]}))
    yield Figure(f"{name}: create its run", 1000 * duration, "ms")
    yield Figure(f"{name}: its page", 1000 * seconds(client.get, run["url"]), "ms")
    frame = f"/runs/{run['id']}/frame"
    durations = [seconds(client.get, frame, params={"step": step, "move": 1}) for step in range(SAMPLES // 3)]
    yield from latency(f"{name}: the frame for Step", durations)
    yield from _export_and_import(client, name, run)


def _figures(client: httpx.Client) -> Iterator[Figure]:
    # Loading kernels and templates belongs to starting, which has a part of its own.
    run = create_run(client, SPEC)
    client.get(run["url"])
    _read_curve_and_state(client, run, SAMPLES)
    for measure in (_long_run, _steps, _seeking):
        yield from measure(client)
    yield from _export_and_import(client, "Classroom run", run)
    yield from _large_table(client)


def report() -> str:
    with fresh_server() as client:
        return figure_table(_figures(client))
