"""Figures that involve no chance: worked examples, and the census."""

from app.lab.experiments.training import carry_on
from app.lab.studies.planes import separable_functions
from app.lab.studies.published.finding import Finding, trained
from app.runs.library import Library
from app.runs.replay import finish

SIGMOIDS = {"kind": "backprop", "activation": "sigmoid", "output_activation": "sigmoid", "loss": "squared"}
MAZUR = (0.149780716, 0.19956143, 0.24975114, 0.29950229, 0.35891648, 0.408666186, 0.511301270, 0.561370121)
MOST_UPDATES = 5_000


def not_gate(library: Library, seeds: int) -> list[Finding]:
    spec = {
        "model": {"kind": "perceptron", "rate": 0.5},
        "data": {"inputs": [[1], [0]], "targets": [[0], [1]]},
        "start": {"weights": [[[-0.6]]], "biases": [[-0.2]]},
    }
    findings = []
    for step, weight, threshold in ((1, -0.6, 0.2), (2, -0.6, -0.3)):
        ours = trained(library, step / 2, **spec).state.weights
        findings += [
            Finding(f"Weight after step {step}", weight, [ours[0]]),
            Finding(f"Threshold after step {step}", threshold, [-ours[1]]),
        ]
    return findings


def census(library: Library, seeds: int) -> list[Finding]:
    return [
        Finding(
            f"Of the {2**2**inputs:,} functions with n = {inputs}",
            known,
            [int(finish(separable_functions(inputs)).sum())],
            ",.0f",
        )
        for inputs, known in enumerate((4, 14, 104, 1882), start=1)
    ]


def mazur(library: Library, seeds: int) -> list[Finding]:
    spec = {
        "model": SIGMOIDS | {"hidden": [2], "rate": 0.5, "learn_biases": False},
        "data": {"inputs": [[0.05, 0.10]], "targets": [[0.01, 0.99]]},
        "start": {
            "weights": [[[0.15, 0.20], [0.25, 0.30]], [[0.40, 0.45], [0.50, 0.55]]],
            "biases": [[0.35, 0.35], [0.60, 0.60]],
        },
    }
    before, after = trained(library, 0, **spec), trained(library, 1, **spec).state
    weights = after.weights[after.layout.is_link > 0]
    return [
        Finding("Error before the step", 0.298371109, [before.train.score.error], ".8f"),
        *(
            Finding(f"w{place + 1} after it", known, [weights[place]], ".8f")
            for place, known in enumerate(MAZUR)
        ),
    ]


def handbook_xor(library: Library, seeds: int) -> list[Finding]:
    """The book sums gradients and errors, so its rate of 0.5 is our 2 and its error is 8 times ours."""
    now = trained(
        library,
        0,
        model=SIGMOIDS | {"hidden": [2], "rate": 2.0, "momentum": 0.9, "batch": 4},
        data={"name": "xor"},
        start={
            "weights": [[[0.432171, 0.448781], [-0.038413, 0.036489]], [[0.272080, 0.081714]]],
            "biases": [[-0.276589, -0.402498], [0.279299]],
        },
    )
    first = 8 * now.train.score.error
    while 8 * now.train.score.error >= 0.04 and now.epoch < MOST_UPDATES:
        now = finish(carry_on(now, now.step + 4))
    return [
        Finding("Total squared error at the start", 1.0507, [first], ".4f"),
        Finding("Updates until it is below 0.04", 288, [now.epoch], ".0f"),
    ]
