"""The report on no free lunch."""

from statistics import fmean

from app.lab.experiments.design import Outcome
from app.lab.experiments.summary import grouped
from app.lab.studies.free_lunch import ALL, FreeLunch
from app.views.experiments.blocks import Entry, Section, Table, cell, judged, percent
from app.views.experiments.charts import Chart, Series

HABITS = {
    "perceptron": "draws one straight boundary",
    "backprop": "bends its boundary with six hidden units",
    "nearest neighbour": "answers as the most similar seen patterns did",
    "contrarian": "answers the opposite of the most similar seen patterns",
    "majority": "always gives the commonest answer",
    "parity seeker": "looks for inputs whose count is odd or even",
}
FAMILIES = {
    ALL: "every function",
    "separable": "one unit can compute it",
    "smooth": "changing one input changes the output a third of the time, or less",
    "jagged": "changing one input changes the output two thirds of the time, or more",
    "lopsided": "seven outputs in eight, or more, are the same",
    "parity": "the output says whether a count of some inputs is odd",
}


def report(study: FreeLunch, outcomes: list[Outcome]) -> list[Section]:
    learners = {
        str(group.levels["learner"]): [each.details for each in group.outcomes] for group in grouped(outcomes)
    }
    first = outcomes[0].details
    means = {
        name: {family: fmean(each["accuracy"][family] for each in found) for family in FAMILIES}
        for name, found in learners.items()
    }
    by_family = [
        Series(name, list(FAMILIES), [[means[name][family]] for family in FAMILIES], colour)
        for colour, name in enumerate(learners)
    ]
    by_roughness = [
        Series(
            name,
            first["roughness"],
            list(zip(*(each["by_roughness"] for each in found), strict=True)),
            colour,
        ).averaged()
        for colour, (name, found) in enumerate(learners.items())
    ]
    charts = [
        Chart(
            title, x_name, "accuracy on unseen patterns", series, shares=True, y_guides={"chance": 0.5}
        ).draw()
        for title, x_name, series in (
            ("By family of functions", "family", by_family),
            (
                "From the smoothest functions to the most jagged",
                "pairs of neighbouring patterns with different outputs",
                by_roughness,
            ),
        )
    ]
    rows: list[list[Entry]] = [
        [name, *(cell(mean, share=True, style=judged(mean > 0.505 or None)) for mean in scores.values())]
        for name, scores in means.items()
    ]
    overall = " or ".join(dict.fromkeys(percent(scores[ALL]) for scores in means.values()))
    text = [
        f"Each learner saw {study.seen} of the {2**study.inputs} patterns and guessed "
        "the rest, for every one of the "
        f"{first['functions'][ALL]:,} functions. Over them all, each scores {overall}.",
        "For every function on which a guess is right, "
        "another agrees on all that was seen and makes it wrong. "
        "A learner gets ahead only where the world suits its habits.",
    ]
    tables = [
        Table("Accuracy on unseen patterns", ["Learner", *map(str.capitalize, FAMILIES)], rows),
        Table(
            "The learners",
            ["Learner", "What it does"],
            [[name, HABITS[name]] for name in learners],
            folded=True,
        ),
        Table(
            "The families",
            ["Family", "Functions", "Meaning"],
            [[name, first["functions"][name], meaning] for name, meaning in FAMILIES.items()],
            folded=True,
        ),
    ]
    return [Section("Every learner, on every function", text, charts, tables)]
