"""The lessons' pages and API, on a real server."""

import re
from base64 import b64decode

import pytest

from app import limits
from app.lessons import load_course
from app.lessons.lesson import Staged
from tests.helpers import answer, refusal

COURSE = load_course(None)


def set_up(client, slug, **given):
    return answer(client.post(f"/api/lessons/{slug}/runs", json=given), 201)


def changed(client, place, **edit):
    run = answer(client.post(f"/api/runs/{place['run']}/steps/{place['step']}/edits", json=edit), 201)
    return {"run": run["id"], "step": run["step"]}


def marks(client, slug, challenge, place):
    given = {"run": place["run"], "step": place["step"]}
    return answer(client.post(f"/api/lessons/{slug}/challenges/{challenge}", json=given))


@pytest.mark.parametrize("slug", COURSE.lessons)
def test_every_set_up_opens_and_every_link_leads_somewhere(client, slug):
    lesson = COURSE.lessons[slug]
    for activity in [None, *(each for each in lesson.all(Staged) if each.setup)]:
        page = client.get(f"/lessons/{slug}", params={"at": activity.id if activity else ""})
        assert page.status_code == 200
        assert f'data-kind="{lesson.setup_for(activity).model.kind}"' in page.text
    declared = client.get(f"/api/lessons/{slug}")
    assert answer(declared)["title"] == lesson.title
    for link in set(re.findall(r"\]\(([^)]+)\)", declared.text)):
        assert client.get(f"/{link}").status_code == 200, link


def test_the_list_and_the_glossary(client):
    assert [each["slug"] for each in answer(client.get("/api/lessons"))] == list(COURSE.lessons)
    terms = [each["term"].casefold() for each in answer(client.get("/api/lessons/glossary"))]
    assert terms == sorted(set(terms))
    assert "Crosstalk" in client.get("/lessons/glossary").text


@pytest.mark.parametrize(
    ("weights", "threshold"),
    [((-0.3, -0.7), -0.8), ((-1, -1), -1), ((-1, -1), -2), ((-1, -1), -0.5), ((1, 1), 0)],
)
def test_a_challenge_is_marked_on_the_students_own_network(client, weights, threshold):
    start = set_up(client, "gates", activity="nand")
    mine = changed(client, start, kind="set_layer", layer=0, weights=[weights], thresholds=[threshold])
    table = [int(weights[0] * a + weights[1] * b >= threshold) for a in (0, 1) for b in (0, 1)]
    marked = marks(client, "gates", "nand", mine)
    assert marked["passed"] == (table == [1, 1, 1, 0])
    assert marked["checks"][0]["found"] == ", ".join(map(str, table))


def test_changing_the_question_does_not_answer_it(client):
    start = set_up(client, "units")
    for edit in (
        {"kind": "set_pattern", "row": 3, "targets": [1]},
        {"kind": "set_frequency", "rows": [3], "times": 0},
    ):
        marked = marks(client, "units", "save-the-mouse", changed(client, start, **edit))
        assert not marked["passed"]
        assert "own patterns" in marked["checks"][0]["wanted"]


def test_any_challenge_can_be_asked_of_the_wrong_network(client):
    place = set_up(client, "kohonen")
    for slug, challenge in (("pattern-completion", "capacity"), ("interference", "both"), ("words", "menu")):
        assert not marks(client, slug, challenge, place)["passed"]


def test_readings_follow_the_run(client):
    place = set_up(client, "past-tense")
    path = "/api/lessons/past-tense/readings/dip"
    untrained, trained = (answer(client.post(path, json={"run": place["run"], "step": n})) for n in (0, 400))
    assert list(untrained.values()) == ["0%", "have, do, get, make, go, say, take, come, think"]
    assert list(trained.values()) == ["100%", "none"]


def test_an_exercise_is_marked_worked_and_opened(client):
    path = "/api/lessons/hebb/exercises/hebb"
    assert len({answer(client.get(path))["seed"] for _ in range(4)}) > 1
    g = answer(client.get(path, params={"seed": 3}))["given"]
    weight = g["w₁"] + g["η"] * g["x₁"] * (g["w₁"] * g["x₁"] + g["w₂"] * g["x₂"])

    typed = f"{weight:.3f}".replace(".", ",").replace("-", "−")
    assert answer(client.post(path, json={"seed": 3, "value": typed}))["right"]
    wrong = answer(client.post(path, json={"seed": 3, "value": weight + 1}))
    assert wrong == {"right": False, "answer": None, "working": []}
    assert answer(client.post(path, json={"seed": 3}))["answer"] == pytest.approx(weight)

    run = answer(client.post(f"{path}/runs", json={"seed": 3}), 201)["id"]
    assert answer(client.get(f"/api/runs/{run}/steps/1"))["weights"][0][0][0] == pytest.approx(weight)


def test_a_hand_in_is_marked_afresh_and_stands_alone(client):
    solved, unsolved = set_up(client, "gates", activity="nand", replay=True), set_up(client, "gates")
    gates = {
        "answers": {
            "lower": {"choice": 0},
            "nand": solved | {"helped": True},
            "not": unsolved | {"done": True},
        },
        "figures": [
            {"run": solved["run"], "figure": "network", "caption": "<b>Mine</b>"},
            {"run": "gone", "figure": "plot"},
        ],
    }
    work = {"name": "<i>Me</i>", "lessons": {"gates": gates, "units": {"answers": {"sum": {"value": 99}}}}}
    response = client.post("/api/lessons/hand-in", json=work)
    text = response.text
    assert "attachment" in response.headers["content-disposition"]
    assert re.findall(r'class="(?:un)?met">([^<]+)', text) == [
        "✗ Not right",
        "✗ It was: When at least one input is on",
        "✓ Solved",
        "✗ Not solved",
    ]
    for words in ("after seeing the solution", "cannot be drawn", "&lt;i&gt;Me", "&lt;b&gt;Mine"):
        assert words in text
    (picture,) = re.findall(r'src="([^"]+)"', text)
    assert "−1.50" in b64decode(picture.removeprefix("data:image/svg+xml;base64,")).decode()


@pytest.mark.parametrize(
    ("path", "body", "status", "start"),
    [
        ("nothing/runs", {}, 404, "lesson: There is no such lesson"),
        ("gates/runs", {"activity": "xor"}, 404, "activity: "),
        ("units/exercises/both", {"seed": 1}, 404, "activity: "),
        ("units/exercises/sum", {"seed": 1, "value": "lots"}, 422, "value: “lots” is not a number"),
        ("units/exercises/sum", {"seed": -1}, 422, "seed: "),
        ("gates/challenges/nand", {"run": "gone", "step": 0}, 404, ""),
        ("hand-in", {"lessons": {}}, 422, "lessons: "),
        ("hand-in", {"lessons": {"nothing": {}}}, 404, "lesson: "),
        (
            "hand-in",
            {"lessons": {"gates": {"answers": {"a": {"text": "a" * (limits.LESSON_TEXT + 1)}}}}},
            422,
            "lessons.gates.answers.a.text: ",
        ),
    ],
)
def test_bad_requests_are_explained(client, path, body, status, start):
    assert refusal(client.post(f"/api/lessons/{path}", json=body), status).startswith(start)
