"""Other libraries. Each has a module here whose `train(work, epochs)` returns the seconds taken."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module, metadata

from bench.engine.peers import convnetjs
from bench.engine.workloads import Workload


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    find_version: Callable[[], str | None]

    @cached_property
    def version(self) -> str | None:
        """None if the peer is not installed."""
        return self.find_version()

    def train(self, work: Workload, epochs: int) -> float:
        return import_module(f"{__name__}.{self.module}").train(work, epochs)


def _python_version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


CONVNETJS = Peer("ConvNetJS", "convnetjs", convnetjs.version)
MINISOM = Peer("MiniSom", "mini_som", partial(_python_version, "minisom"))
PYTORCH = Peer("PyTorch", "pytorch", partial(_python_version, "torch"))
PYTORCH_ELMAN = Peer("PyTorch", "pytorch_elman", partial(_python_version, "torch"))
SCIKIT_LEARN = Peer("scikit-learn", "scikit_learn", partial(_python_version, "scikit-learn"))
