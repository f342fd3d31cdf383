"""The report on localist and distributed codes."""

from app.lab.experiments.design import Outcome
from app.lab.experiments.summary import Group, Spread, grouped
from app.lab.studies import codes
from app.views.experiments.blocks import Cell, Section, Table, cell, judged
from app.views.experiments.charts import Chart, Series, finals
from app.views.experiments.tables import BARS_NOTE, every_run, final_share


def report(_: codes.Codes, outcomes: list[Outcome]) -> list[Section]:
    by_code = {code: groups for code in codes.CODES if (groups := grouped(outcomes, code=code))}
    whole = {code: groups[0] for code, groups in by_code.items()}
    animals = [
        [
            name,
            "dangerous" if is_dangerous else "harmless",
            *(_belief(group, name, is_dangerous) for group in whole.values()),
        ]
        for name, (is_new, is_dangerous, _output) in outcomes[0].details.items()
        if is_new
    ]
    known_and_new = [
        Series(
            code,
            ["animals it was taught", "new animals"],
            [group.finals("train_accuracy"), group.finals("test_accuracy")],
            colour,
        )
        for colour, (code, group) in enumerate(whole.items())
    ]
    damage = [
        Chart(
            f"Accuracy on {animals_are}, as links are cut",
            "share of links cut",
            "accuracy",
            [
                finals(code, groups, "lesion.links", measure, colour)
                for colour, (code, groups) in enumerate(by_code.items())
            ],
            shares=True,
            x_shares=True,
            y_guides={"chance": 0.5},
        ).draw()
        for animals_are, measure in (("taught animals", "train_accuracy"), ("new animals", "test_accuracy"))
    ]
    rows = [
        [
            group.levels["code"],
            cell(group.levels["lesion.links"], share=True),
            final_share(group, "train_accuracy"),
            final_share(group, "test_accuracy"),
        ]
        for group in grouped(outcomes)
    ]
    return [
        Section(
            "New animals",
            [
                "A localist code gives each animal an input of its own, "
                "so a new animal's link has never been trained. "
                "A distributed code describes it by traits that it shares with animals already met."
            ],
            [
                Chart(
                    "Accuracy with no damage",
                    "",
                    "accuracy",
                    known_and_new,
                    shares=True,
                    y_guides={"chance": 0.5},
                ).draw()
            ],
            [
                Table(
                    "Output for each new animal (100% is dangerous)",
                    ["Animal", "It is", *map(str.capitalize, whole)],
                    animals,
                )
            ],
        ),
        Section(
            "Damage",
            [
                "Cutting a localist link loses one animal. Cutting a distributed link blurs several, "
                f"and other traits may cover for it. {BARS_NOTE}"
            ],
            damage,
            [
                Table(
                    "Accuracy after damage",
                    ["Code", "Links cut", "Taught animals", "New animals"],
                    rows,
                    folded=True,
                ),
                every_run(
                    "accuracy on taught animals", ["Code", "Links cut"], grouped(outcomes), "train_accuracy"
                ),
            ],
        ),
    ]


def _belief(group: Group, animal: str, is_dangerous: float) -> Cell:
    outputs = [outcome.details[animal][2] for outcome in group.outcomes]
    always_right = all((output >= 0.5) == bool(is_dangerous) for output in outputs)
    return cell(Spread.of(outputs), share=True, style=judged(always_right or None))
