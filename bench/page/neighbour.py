"""Another client, who keeps the server busy."""

import select
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import httpx

from bench.server import create_run, step_path
from bench.specs import endless


@contextmanager
def heavy_seek(client: httpx.Client) -> Iterator[None]:
    """Asks for a large network's last step. Hanging up makes the server drop the work."""
    run = create_run(client, endless("backprop", {"name": "sonar"}, hidden=[128, 128], batch=1, rate=0.001))
    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as connection:
        connection.request("GET", step_path(run, run["last_step"]))
        yield
        answered, _, _ = select.select([connection.sock], [], [], 0)
        if answered:
            raise RuntimeError("The heavy seek ended before the timing did. Make it heavier.")
