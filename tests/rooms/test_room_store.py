import time
from dataclasses import replace

import pytest
import sqlalchemy as sa

from app import limits
from app.errors import NotFoundError
from app.rooms.codes import new_code
from app.rooms.room import ConflictError, Position, Question
from app.rooms.screens import shared_screen
from app.rooms.store import RoomStore
from app.rooms.throttle import WRONG_CODES, TooOftenError
from app.runs.database import open_database, votes

HALL, HOME = "192.0.2.1", "192.0.2.2"
START = Position(run="any")


@pytest.fixture
def engine(tmp_path):
    engine = open_database(f"sqlite:///{tmp_path}/runs.db")
    yield engine
    engine.dispose()


@pytest.fixture
def store(engine):
    return RoomStore(engine)


def miss(store, address, code=None):
    with pytest.raises(NotFoundError):
        store.enter(code or new_code(), address)


def wait(monkeypatch, seconds):
    later = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: later)


def test_a_hall_behind_one_address_gets_in_though_everyone_mistypes(store):
    room, _ = store.open(START, HALL)
    for _ in range(300):
        miss(store, HALL, "222222")
        miss(store, HALL)
        assert store.enter(room.code, HALL) == room


@pytest.mark.parametrize(
    ("guesser", "same_place"), [(HALL, f"::ffff:{HALL}"), ("2001:db8::1", "2001:db8::2")]
)
def test_a_guesser_is_stopped_on_every_worker_but_not_those_who_were_invited(
    store, engine, monkeypatch, guesser, same_place
):
    monkeypatch.setattr("app.rooms.store.WRONG_CODES", replace(WRONG_CODES, most=5))
    worker, other_worker = RoomStore(engine), RoomStore(engine)
    room, key = store.open(START, HOME)
    for _ in range(5):
        miss(worker, guesser)
    for code in (new_code(), room.code):
        with pytest.raises(TooOftenError, match="QR code"):
            other_worker.enter(code, same_place, ticket="a guess")

    assert worker.enter(room.code, guesser, ticket=room.ticket) == room
    assert worker.enter(room.code, guesser, key=key) == room
    assert worker.enter(room.code, HOME) == room
    wait(monkeypatch, 60 * limits.ROOM_WINDOW_MINUTES + 1)
    assert worker.enter(room.code, guesser) == room


def test_one_address_cannot_fill_the_database_with_rooms(store):
    for _ in range(limits.NEW_ROOMS):
        store.open(START, HALL)
    with pytest.raises(TooOftenError):
        store.open(START, HALL)
    assert store.open(START, HOME)


def test_a_room_lasts_while_it_is_used(store, monkeypatch):
    (used, _), (forgotten, _) = store.open(START, HOME), store.open(START, HOME)
    for _ in range(2):
        wait(monkeypatch, 0.6 * limits.ROOM_IDLE_DAYS * 86_400)
        store.steer(used, START)
    assert store.find(used.code) == used
    assert store.find(forgotten.code) is None


def test_stored_votes_name_nobody_and_are_limited(store, engine, monkeypatch):
    monkeypatch.setattr(limits, "VOTES", 1)
    room, ballots = store.open(START, HOME)[0], []
    for _ in range(2):
        poll = store.ask(room, Question(prompt="Why?", choices=["This", "That"]))
        room = store.find(room.code)
        store.vote(room, poll.id, "Ada", 0)
        with pytest.raises(ConflictError, match="takes 1 votes"):
            store.vote(room, poll.id, "Alan", 0)
        store.vote(room, poll.id, "Ada", 1)
        assert store.turnout(room).tally == (0, 1)
        with engine.connect() as connection:
            ballots += connection.scalars(sa.select(votes.c.ballot))
    assert len({*ballots, "Ada"}) == 3


def test_screens_share_pictures_when_they_are_alike_or_too_many():
    laptop, phone = ((716, 332),), ((350, 320),)
    assert shared_screen(((740, 320),), {laptop, phone}) == laptop
    assert shared_screen(phone, {laptop}) == phone
    many = {((700 + 200 * each, 332),) for each in range(limits.ROOM_SCREENS)}
    assert shared_screen(phone, many) == ((700, 332),)
