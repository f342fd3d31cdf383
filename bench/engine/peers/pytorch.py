"""PyTorch in eager mode and its usual single precision, with the batches cut beforehand."""

from itertools import pairwise

import torch
from torch import nn

from bench.engine.workloads import Layered
from bench.timing import seconds

Batches = list[tuple[torch.Tensor, ...]]


def _descend(network: nn.Module, optimiser: torch.optim.Optimizer, batches: Batches, epochs: int) -> None:
    for _ in range(epochs):
        for inputs, targets in batches:
            optimiser.zero_grad()
            nn.functional.mse_loss(network(inputs), targets).backward()
            optimiser.step()


def train(work: Layered, epochs: int) -> float:
    layers = [layer for ends in pairwise(work.sizes) for layer in (nn.Linear(*ends), nn.Tanh())]
    network = nn.Sequential(*layers[:-1])
    optimiser = torch.optim.SGD(network.parameters(), lr=work.rate / 2)  # its squared error has no ½
    pieces = (torch.from_numpy(rows).float().split(work.batch) for rows in (work.inputs, work.targets))
    return seconds(_descend, network, optimiser, list(zip(*pieces, strict=True)), epochs)
