"""Elman's network in PyTorch, eager and in single precision. The context is detached, as at depth 1."""

import torch
from torch import nn

from bench.engine.workloads import Words
from bench.timing import seconds


def train(work: Words, epochs: int) -> float:
    words = work.dataset.inputs.shape[1]
    hidden, output = nn.Linear(words + work.hidden, work.hidden), nn.Linear(work.hidden, words)
    optimiser = torch.optim.SGD([*hidden.parameters(), *output.parameters()], lr=work.rate)
    inputs, targets = (
        torch.from_numpy(work.dataset.inputs).float(),
        torch.from_numpy(work.dataset.classes[:, 0]),
    )
    pairs = list(zip(inputs, targets, strict=True))

    def descend() -> None:
        context = torch.zeros(work.hidden)
        for word, following in pairs * epochs:
            optimiser.zero_grad()
            activity = torch.sigmoid(hidden(torch.cat([word, context])))
            nn.functional.cross_entropy(output(activity), following).backward()
            optimiser.step()
            context = activity.detach()

    return seconds(descend)
