import json
from contextlib import ExitStack

import httpx
import pytest

from tests.helpers import Markup, Remote, answer, refusal
from tests.rooms.classroom import QUESTION, Classroom


@pytest.fixture
def room(client):
    return Classroom.open(client)


def test_a_code_is_read_as_people_type_it(room, client):
    code = room.about["code"]
    typed = f" {code[:3]}-{code[3:]}".lower()
    assert client.get("/join", params={"code": typed}).headers["location"] == room.about["url"]
    assert client.get(f"/rooms/{code.lower()}").headers["location"] == room.about["url"]
    assert "code: " in refusal(client.get("/api/rooms/HELLO"))
    assert "No open room" in Markup(client.get("/join?code=222222").text).text


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "/position", {"run": "any", "step": 5}),
        ("PUT", "/question", QUESTION),
        ("PUT", "/question/from-lesson", {"lesson": "perceptron"}),
        ("PATCH", "/question", {"stage": "answered"}),
        ("DELETE", "/question", None),
        ("DELETE", "", None),
    ],
)
def test_nothing_but_its_own_key_steers_a_room(room, client, method, path, body):
    room.ask()
    before, ticket = room.seen(), room.about["invitation"].partition("ticket=")[2]
    for headers in ({}, Classroom.open(client).key, {"authorization": f"Bearer {ticket}"}):
        response = client.request(method, room.path + path, json=body, headers=headers)
        assert refusal(response, 403).startswith("key: ")
    assert room.seen() == before


def test_a_teacher_takes_the_key_to_another_computer(room, server):
    page, key = room.about["url"], room.about["key"]
    with httpx.Client(base_url=server.url, trust_env=False, follow_redirects=True) as laptop:
        for private in ("/teach", "/key", "/bar?teaching=true", "/live?teaching=true"):
            assert laptop.get(page + private).status_code == 403
        assert laptop.post(f"{page}/teach", data={"key": "a guess"}).status_code == 403

        taught = laptop.post(f"{page}/teach", data={"key": f"{key}\n"}).raise_for_status()
        assert key not in taught.text + str(taught.url) + laptop.get(f"{page}/bar?teaching=true").text
        assert laptop.get(f"{page}/key").text == key
        assert laptop.delete(room.path).status_code == 204


@pytest.mark.parametrize(
    ("position", "status", "field"),
    [
        ({"run": "unknown"}, 404, "run"),
        ({"step": 2**30}, 422, "step"),
        ({"view": {"tab": "secrets"}}, 422, "view.tab"),
        ({"view": {"plot_size": "200x200"}}, 422, "view"),
    ],
)
def test_a_position_that_cannot_be_shown_is_refused(room, position, status, field):
    assert refusal(room.steer(**position), status).startswith(f"{field}: ")


def test_followers_get_the_teachers_picture_and_the_forms_only_when_they_change(room, client):
    with room.following() as zipped, room.following(headers={"accept-encoding": "identity"}) as plain:
        assert "#sidebar" in zipped.next("frame", 'data-step="0"')
        plain.next("frame")
        room.steer(step=40, view={"tab": "weights"})
        assert json.loads(zipped.next("setting"))["view"]["tab"] == "weights"
        frame = zipped.next("frame", 'data-step="40"')
        assert frame == plain.next("frame")
        assert "#sidebar" not in frame

        room.steer(run=Remote.create(client, "perceptron", "and").about["id"])
        assert "#sidebar" in zipped.next("frame", 'data-kind="perceptron"')
        room.teach("DELETE")
        zipped.next("closed")
    assert client.get(room.path).status_code == 404


def test_a_step_that_takes_long_to_reach_does_not_hold_up_the_room(client):
    room = Classroom.open(client, {"kind": "backprop", "hidden": [300, 300], "rate": 0.001}, "circle")
    with room.following() as student:
        student.next("frame")
        room.steer(step=500_000)
        room.ask()
        student.next("news", QUESTION["prompt"])
        room.steer(step=1)
        assert 'data-step="1"' in student.next("frame")


def test_the_headcount_follows_students_in_and_out(room):
    with room.watching() as watcher:
        with ExitStack() as students:
            for _ in range(3):
                students.enter_context(room.following())
            students.enter_context(room.listening(f"{room.about['url']}/live"))
            assert watcher.room(present=4)["following"] == 3
        assert watcher.room(present=0)["following"] == 0


def test_students_see_the_tally_and_the_answer_only_when_the_teacher_shows_them(room):
    question = room.ask()
    for voter, choice in [(1, 0), (2, 2), (3, 2), (1, 1)]:
        assert room.vote(question, voter, choice).status_code == 204
    assert refusal(room.vote(question, 4, 3)).startswith("choice: ")
    assert answer(room.teach("GET"))["question"]["tally"] == [0, 1, 2]

    def shown():
        return [room.seen()["question"][name] for name in ("tally", "answer")]

    assert shown() == [None, None]
    room.teach("PATCH", "/question", {"stage": "tallied"})
    assert "ended" in refusal(room.vote(question, 4, 0), 409)
    assert shown() == [[0, 1, 2], None]
    room.teach("PATCH", "/question", {"stage": "answered"})
    assert shown() == [[0, 1, 2], 2]

    room.ask()
    assert refusal(room.vote(question, 4, 0), 409).startswith("question: ")
    assert answer(room.teach("GET"))["question"]["tally"] == [0, 0, 0]


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("/question", QUESTION | {"answer": 3}, 422, "answer"),
        ("/question", QUESTION | {"choices": ["Yes"]}, 422, "choices"),
        ("/question/from-lesson", {"lesson": "astrology"}, 404, "lesson"),
        ("/question/from-lesson", {"lesson": "perceptron", "number": 99}, 422, "number"),
    ],
)
def test_a_question_that_cannot_be_put_is_refused(room, path, body, status, field):
    assert refusal(room.teach("PUT", path, body), status).startswith(f"{field}: ")
