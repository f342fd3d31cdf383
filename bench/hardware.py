"""The machine that the figures were taken on."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.+)", listing.read_text())
    return named[1] if named else platform.processor() or platform.machine()


def describe_hardware() -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()} {platform.machine()}. "
        f"Python {platform.python_version()}, NumPy {version('numpy')}, Numba {version('numba')}. "
        f"Load average beforehand: {os.getloadavg()[0]:.1f}."
    )
