"""Every study can be drawn at every stage, and refuses bad settings clearly."""

import re

import pytest

from app.lab.studies import STUDIES
from app.runs.replay import finish
from app.views.experiments import report
from app.web.standalone import svg_text

SMALLEST = {
    "separability": {"inputs": 1, "epochs": 1, "table": "size weight heavy\n0,5 1 1"},
    "gates": {"table": "00"},
    "turing": {"rules": "go 1: 1 left go\ngo _: _ left go"},
    "sonar": {"hidden": [1], "epochs": 1, "folds": 2, "repeats": 1},
    "bias-variance": {
        "degrees": [0],
        "hidden": [1],
        "points": 3,
        "sizes": [4],
        "repeats": 1,
        "epochs": 1,
        "noise": 0,
    },
    "no-free-lunch": {"inputs": 2, "seen": 1, "repeats": 1, "epochs": 1},
    "codes": {"damage": [1], "repeats": 1, "epochs": 1},
    "past-tense": {"first": 2, "first_epochs": 1, "epochs": 1, "repeats": 1, "hidden": 0, "made_up": ""},
    "interference": {"pairs": 2, "repeats": 1, "epochs": 1, "hidden": 0},
    "capacity": {"units": [10], "loads": [0.01, 0.5], "repeats": 1},
}


@pytest.mark.parametrize("kind", STUDIES)
def test_a_report_can_be_drawn_from_any_number_of_finished_trials(study, library, kind):
    design, outcomes = study(kind, **SMALLEST[kind])
    for done in range(1, len(outcomes) + 1):
        sections = finish(report(design, outcomes[:done], library))
        drawn = "".join(svg_text(drawing.figure) for section in sections for drawing in section.drawings)
        assert "<path" in drawn
        assert not re.search(r"\b(nan|inf)\b", drawn)
        for table in (table for section in sections for table in section.tables):
            assert len({len(row) for row in table.values()}) == 1


@pytest.mark.parametrize(
    ("design", "told"),
    [
        ({"kind": "separability", "table": "011"}, "table: There are 3 outputs"),
        ({"kind": "separability", "table": "0 0 1\n0 1"}, "table: Row 2 has 2 values"),
        ({"kind": "separability", "table": "0 0 2"}, "table: Row 1 does not end in an output"),
        ({"kind": "separability", "table": "0 nan 1"}, "table: Row 1: “nan” is not a number"),
        ({"kind": "separability", "table": " "}, "table: There is no row"),
        ({"kind": "gates", "table": "0 1 1\n0 1 0"}, "table: Rows 1 and 2 have the same inputs"),
        ({"kind": "gates", "table": "0.5 1"}, "table: Gates take up to 6 inputs, each 0 or 1"),
        ({"kind": "turing", "rules": "start 0 go"}, "rules: Rule 1 cannot be read"),
        ({"kind": "bias-variance", "degrees": [12]}, "degrees: 12 points cannot fix"),
        ({"kind": "no-free-lunch", "seen": 8}, "seen: That leaves nothing to test on"),
        ({"kind": "past-tense", "made_up": "banana"}, "made_up: “banana” does not read as one syllable"),
        ({"kind": "past-tense", "epochs": 100_000}, "It would fit with epochs at"),
        ({"kind": "sonar", "hidden": []}, "hidden: "),
    ],
)
def test_bad_settings_are_told_their_field_and_cause(client, design, told):
    answer = client.post("/api/experiments", json=design)
    assert answer.status_code in (413, 422)
    assert told in answer.json()["detail"]


def test_the_names_in_a_table_stay_text(client):
    design = {"kind": "separability", "inputs": 1, "table": "a<b>x</b> b y\n0 0 0\n1 1 1"}
    found = client.post("/api/experiments?wait=true", json=design).json()
    page = client.get(found["url"]).text
    assert "a&lt;b&gt;x" in page
    assert "<b>x" not in page


def test_a_runs_own_patterns_can_be_tested_for_a_plane(client):
    for task, verdict in (("blobs", "It is separable"), ("circle", "It is not separable")):
        run = client.post("/api/runs", json={"model": {"kind": "perceptron"}, "data": {"name": task}}).json()
        design = {"kind": "separability", "inputs": 1, "run": run["url"]}
        assert (
            client.post("/api/experiments?wait=true", json=design).json()["findings"][0].startswith(verdict)
        )
