"""Each workload, its peers, and how many times faster ours should be."""

from dataclasses import dataclass, field

from bench.engine.peers import CONVNETJS, MINISOM, PYTORCH, PYTORCH_ELMAN, SCIKIT_LEARN, Peer
from bench.engine.workloads import Layered, Map, Words, Workload


@dataclass(frozen=True)
class Contest:
    work: Workload
    peers: tuple[Peer, ...]
    required: float = 0  # this and the goal are against the fastest peer
    goal: float = 0
    required_against: dict[Peer, float] = field(default_factory=dict)


LAYERED_PEERS = (CONVNETJS, SCIKIT_LEARN, PYTORCH)

CONTESTS = [
    Contest(Layered((2, 2, 1), batch=1), LAYERED_PEERS, required=6, goal=10),
    Contest(
        Layered((2, 4, 2, 1), batch=10),
        LAYERED_PEERS,
        required=6,
        goal=10,
        required_against={SCIKIT_LEARN: 30},
    ),
    Contest(Layered((2, 8, 8, 8, 1), batch=10), LAYERED_PEERS, required=6, goal=10),
    Contest(Layered((60, 12, 1), batch=1), LAYERED_PEERS, required=20, goal=40),
    Contest(Layered((64, 32, 1), batch=32, patterns=1024), LAYERED_PEERS, required=2, goal=5),
    Contest(Map(side=20, width=3), (MINISOM,), required=30, goal=60),
    Contest(Map(side=30, width=64), (MINISOM,), required=10, goal=20),
    Contest(Words(), (PYTORCH_ELMAN,), required=10),
]
