"""ConvNetJS, run and timed by Node."""

import json
import shutil
import subprocess
from pathlib import Path

from bench.engine.workloads import Layered

SCRIPT = Path(__file__).with_name("convnet.mjs")
MANIFEST = Path(__file__).parents[2] / "node_modules/convnetjs/package.json"


def version() -> str | None:
    if not (shutil.which("node") and MANIFEST.exists()):
        return None
    node = subprocess.check_output(["node", "--version"], text=True).strip()
    return f"{json.loads(MANIFEST.read_text())['version']} on Node {node}"


def train(work: Layered, epochs: int) -> float:
    job = {"sizes": work.sizes, "batch": work.batch, "rate": work.rate, "epochs": epochs, **work.data}
    return float(subprocess.check_output(["node", SCRIPT], input=json.dumps(job), text=True))
