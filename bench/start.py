"""From starting the command to having the first page."""

import statistics
import time

from bench.server import fresh_server
from bench.tables import Figure, at_most, figure_table
from bench.timing import REPEATS


def _seconds_to_first_page() -> float:
    began = time.perf_counter()
    with fresh_server() as client:
        client.get("/")
        return time.perf_counter() - began


def report() -> str:
    _seconds_to_first_page()  # compiles any kernel that is not cached yet
    median = statistics.median(_seconds_to_first_page() for _ in range(REPEATS))
    name = f"Command to first page, kernels cached, median of {REPEATS}"
    return figure_table([Figure(name, median, "s", at_most(3))])
