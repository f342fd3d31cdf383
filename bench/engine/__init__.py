"""Patterns a second on one thread, ours beside the peers'."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from bench.engine.peers import Peer
from bench.engine.targets import CONTESTS, Contest
from bench.engine.workloads import Workload
from bench.ours import seconds_to_train
from bench.tables import amount, at_least, table
from bench.timing import REPEATS, best_in_turns

TRIAL_SECONDS = 0.25
HEADINGS = ["Work", "Ours", "Peer", "Peer's", "Ratio", "Target", "Result", "Goal"]

Trainer = Callable[[int], float]  # from epochs to the seconds that they take


def _train_ours(work: Workload, epochs: int) -> float:
    steps = epochs * work.patterns
    return seconds_to_train(work.spec(steps), steps)


def _epochs_for_a_trial(train: Trainer) -> int:
    train(1)  # pays for imports and compiling
    epochs = 1
    # Fixed costs make a short run a poor guide to a long one, so the length is found by trying it.
    while (duration := train(epochs)) < 0.7 * TRIAL_SECONDS:
        epochs = math.ceil(epochs * TRIAL_SECONDS / duration)
    return epochs


def _speeds(work: Workload, peers: list[Peer]) -> list[float]:
    """Patterns a second: ours, then each peer's."""
    trainers = [partial(_train_ours, work), *(partial(peer.train, work) for peer in peers)]
    epochs = [_epochs_for_a_trial(train) for train in trainers]
    durations = best_in_turns([partial(train, count) for train, count in zip(trainers, epochs, strict=True)])
    return [count * work.patterns / duration for count, duration in zip(epochs, durations, strict=True)]


def _rows(contest: Contest) -> Iterator[list[str]]:
    installed = [peer for peer in contest.peers if peer.version]
    ours, *theirs = _speeds(contest.work, installed)
    speeds = dict(zip(installed, theirs, strict=True))
    for peer in contest.peers:
        row = [contest.work.name, amount(ours), peer.name]
        if peer not in speeds:
            yield [*row, "not installed"]
            continue
        # With a peer missing, nobody knows which is the fastest.
        is_fastest = len(installed) == len(contest.peers) and speeds[peer] == max(theirs)
        ratio = ours / speeds[peer]
        row += [amount(speeds[peer]), amount(ratio, "×")]
        if required := max(contest.required if is_fastest else 0, contest.required_against.get(peer, 0)):
            row += at_least(required).cells(ratio, "×")
            row += [amount(contest.goal, "×")] if is_fastest and contest.goal else []
        yield row


def report() -> str:
    peers = dict.fromkeys(peer for contest in CONTESTS for peer in contest.peers)
    versions = ", ".join(f"{peer.name} {peer.version or 'not installed'}" for peer in peers)
    rows = (row for contest in CONTESTS for row in _rows(contest))
    return f"Patterns a second on one thread, best of {REPEATS}. {versions}.\n\n{table(HEADINGS, rows)}"
