"""The report on the past tense."""

from collections import Counter, defaultdict
from statistics import fmean

import numpy as np

from app.data.tasks.verbs import verbs
from app.lab.experiments.design import Outcome
from app.lab.experiments.summary import Group, Spread, grouped
from app.lab.studies.past_tense import SUDDEN, TOO_REGULAR, PastTense
from app.lab.studies.spelling import respelled
from app.views.experiments.blocks import Cell, Drawing, Entry, Section, Table, cell, percent
from app.views.experiments.charts import Chart, curves
from app.views.experiments.tables import every_run

MEASURES = {
    "early_accuracy": "the first irregular verbs",
    "regular_accuracy": "regular verbs heard so far",
    "new_accuracy": "regular verbs never heard",
}
STYLES = {"right": "right", **dict.fromkeys(TOO_REGULAR, "telling")}


def report(study: PastTense, outcomes: list[Outcome]) -> list[Section]:
    groups = {str(group.levels["vocabulary"]): group for group in grouped(outcomes)}
    start = {"more verbs": float(study.first_epochs)}
    errors = [
        curves(name, group, "over_regularised", colour) for colour, (name, group) in enumerate(groups.items())
    ]
    sizes = [curves(name, group, "vocabulary", colour) for colour, (name, group) in enumerate(groups.items())]
    dips: list[list[Entry]] = [
        [name, *(cell(Spread.of(values), share=True) for values in study.dip(group))]
        for name, group in groups.items()
    ]
    return [
        Section(
            "The U-shaped curve",
            [
                " ".join(_told(study, name, group) for name, group in groups.items()),
                "Rumelhart & McClelland added their verbs all at once. "
                "The gradual learner is the control: it shows how "
                "much of the dip comes from that jump.",
            ],
            [_course(name, group, start) for name, group in groups.items()],
            [
                Table(
                    "The first irregular verbs",
                    ["Vocabulary", "Before more verbs", "At their worst", "At the end"],
                    dips,
                ),
                every_run(
                    "irregular verbs right", ["Vocabulary"], list(groups.values()), "irregular_accuracy"
                ),
            ],
        ),
        Section(
            "What it says",
            ["Marked answers are over-regularisations. Those between slashes are spelt as they sound."],
            [
                Chart(
                    "Over-regularisation", "epoch", "irregular verbs given -ed", errors, True, x_guides=start
                ).draw(),
                Chart("Vocabulary", "epoch", "verbs being heard", sizes).draw(),
            ],
            [_diary(study, name, group) for name, group in groups.items()],
        ),
        Section(
            "Verb classes and made-up verbs",
            tables=[*(_classes(study, *pair) for pair in groups.items()), *_made_up(groups)],
        ),
    ]


def _told(study: PastTense, name: str, group: Group) -> str:
    before, worst, last = (percent(fmean(values)) for values in study.dip(group))
    return (
        f"With a {name} vocabulary, the first irregular verbs go from {before} right "
        f"to {worst} at worst, and end at {last}."
    )


def _course(name: str, group: Group, guides: dict[str, float]) -> Drawing:
    series = [
        curves(label, group, measure, colour, dashed=colour == 2)
        for colour, (measure, label) in enumerate(MEASURES.items())
    ]
    return Chart(
        f"{name.capitalize()} vocabulary", "epoch", "past tenses right", series, shares=True, x_guides=guides
    ).draw()


def _diary(study: PastTense, name: str, group: Group) -> Table:
    """A row for each time that the first learner's answers change."""
    learner = group.outcomes[0]
    notes = list(zip(learner.epochs, learner.details["notes"], strict=True))[
        learner.epochs.index(study.first_epochs) :
    ]
    changes = [now for before, now in zip([(0, None), *notes], notes, strict=False) if now[1] != before[1]]
    rows: list[list[float | Cell]] = [
        [epoch, *(cell(said, style=STYLES.get(kind, "")) for said, kind in answers.values())]
        for epoch, answers in changes
    ]
    return Table(
        f"One learner's past tenses: {name} vocabulary", ["Epoch", *notes[0][1]], rows, folded=name != SUDDEN
    )


def _classes(study: PastTense, name: str, group: Group) -> Table:
    """Each class at a few epochs after the first verbs, since in the end all that are heard are right."""
    members = defaultdict(list)
    for verb in verbs():
        members[verb.group].append(verb)
    wanted = [study.first_epochs + share * study.epochs for share in (0.02, 0.06, 0.15, 0.3, 0.5, 1)]
    points = sorted({int(np.abs(np.subtract(group.epochs, epoch)).argmin()) for epoch in wanted})

    def scores(measure: str) -> list[Cell]:
        return [
            cell(fmean(curve[point] for curve in group.curves(f"{measure}_accuracy")), share=True)
            for point in points
        ]

    rows: list[list[Entry]] = [
        [kind, f"{each[0].spelling}, {each[0].past_spelling}", *scores(kind)]
        for kind, each in sorted(members.items())
    ]
    return Table(
        f"Past tenses right, by class: {name} vocabulary",
        ["Class", "Example", *(f"Epoch {group.epochs[point]:g}" for point in points)],
        [*rows, ["regular, never heard", None, *scores("new")]],
        folded=name != SUDDEN,
    )


def _made_up(groups: dict[str, Group]) -> list[Table]:
    def answers(group: Group, word: str) -> str:
        counts = Counter(each.details["made_up"][word]["said"] for each in group.outcomes)
        return ", ".join(f"{said} ({count})" for said, count in counts.most_common(4))

    words = next(iter(groups.values())).outcomes[0].details["made_up"]
    rows = [
        [word, f"/{respelled(about['sounds'])}/", *(answers(group, word) for group in groups.values())]
        for word, about in words.items()
    ]
    columns = ["Verb", "Heard as", *(f"{name.capitalize()} learners say" for name in groups)]
    return [Table("Made-up verbs", columns, rows)] if rows else []
