"""Rules against weights: a Turing machine and a threshold unit that compute the same function."""

import re
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from app.errors import InputError
from app.fields import TypedValue, setting
from app.lab.experiments.design import Condition, Design, only
from app.lab.experiments.training import Stage, Training, new_run
from app.runs.library import Library
from app.runs.snapshot import Snapshot

BLANK, MOST_RULES, MOST_STEPS = "_", 16, 24
MOVES = {"left": -1, "right": 1, "stay": 0}
AND_RULES = """\
start 0: _ right saw0
start 1: _ right saw1
saw0 0: _ right no
saw0 1: _ right no
saw1 0: _ right no
saw1 1: _ right yes
no _: 0 stay halt
yes _: 1 stay halt"""
_RULE = re.compile(r"(\w{1,8})\s+(\w)\s*:\s*(\w)\s+(left|right|stay)\s+(\w{1,8})")


class Rule(NamedTuple):
    state: str
    reads: str
    writes: str
    move: str
    becomes: str


class Moment(NamedTuple):
    tape: dict[int, str]
    head: int
    state: str
    rule: int | None  # the one that applies now; with none, the machine has halted


def read_rules(text: str) -> list[Rule]:
    rules: list[Rule] = []
    for number, line in enumerate(filter(None, map(str.strip, text.splitlines())), start=1):
        if not (match := _RULE.fullmatch(line)):
            raise InputError("rules", f"Rule {number} cannot be read. Write it like “start 0: _ right saw0”.")
        if any(rule[:2] == match.groups()[:2] for rule in rules):
            raise InputError(
                "rules", f"Rule {number} repeats an earlier state and symbol. Remove one of them."
            )
        rules.append(Rule(*match.groups()))
    if not 0 < len(rules) <= MOST_RULES:
        raise InputError("rules", f"There are {len(rules)} rules. Give from 1 to {MOST_RULES}.")
    return rules


def run_machine(rules: list[Rule], symbols: str) -> list[Moment]:
    """From the first rule's state until no rule applies, or for as many steps as can be shown."""
    places = {(rule.state, rule.reads): place for place, rule in enumerate(rules)}
    tape, head, state, moments = dict(enumerate(symbols)), 0, rules[0].state, []
    for _ in range(MOST_STEPS + 1):
        place = places.get((state, tape.get(head, BLANK)))
        moments.append(Moment(tape, head, state, place))
        if place is None:
            break
        rule = rules[place]
        tape, head, state = tape | {head: rule.writes}, head + MOVES[rule.move], rule.becomes
    return moments


def answer(last: Moment) -> str:
    return "no halt" if last.rule is not None else last.tape.get(last.head, BLANK)


class Turing(Design):
    kind: Literal["turing"] = "turing"
    inputs: Literal["00", "01", "10", "11"] = setting(
        "11", "Inputs", "The two inputs to step through.", main=True
    )
    first_weight: TypedValue = setting(1.0, "Weight of x₁", "The unit's first weight.", main=True)
    second_weight: TypedValue = setting(1.0, "Weight of x₂", "The unit's second weight.", main=True)
    threshold: TypedValue = setting(2.0, "Threshold", "Try 1: the same unit computes OR.", main=True)
    rules: Annotated[str, Field(max_length=1000)] = setting(
        AND_RULES,
        "The machine's rules",
        "State and symbol read: symbol to write, move, next state. "
        "The answer is under the head when no rule applies.",
        main=True,
    )

    title = "Rules against weights"
    summary = (
        "Step a Turing machine that computes AND by rules, beside a unit that does it with three numbers."
    )
    long_fields = ("rules",)

    def conditions(self, library: Library) -> list[Condition]:
        start = {"weights": [[[self.first_weight, self.second_weight]]], "biases": [[-self.threshold]]}
        run = new_run(library, model={"kind": "perceptron"}, data={"name": "and"}, start=start)
        return [only({}, Training(library, run, [Stage(0)], inspect=partial(_both, read_rules(self.rules))))]


def _both(rules: list[Rule], now: Snapshot) -> dict[str, Any]:
    inputs = now.run.dataset.inputs
    found = {}
    for row, output in zip(inputs, now.run.model.predict(now.state, inputs)[:, 0], strict=True):
        symbols = "".join(f"{value:g}" for value in row)
        moments = run_machine(rules, symbols)
        found[symbols] = {
            "moments": [moment._asdict() for moment in moments],
            "machine": answer(moments[-1]),
            "sum": float(row @ now.state.weights[:-1]),
            "unit": f"{output:g}",
        }
    return found
