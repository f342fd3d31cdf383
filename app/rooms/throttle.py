"""Limits on how often one network address may do something, counted across all workers."""

import ipaddress
import time
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from app import limits
from app.errors import InputError
from app.rooms.room import digest
from app.runs.database import attempts


class TooOftenError(InputError):
    status = 429


@dataclass(frozen=True)
class Allowance:
    field: str
    most: int
    what: str
    fix: str


WRONG_CODES = Allowance("code", limits.WRONG_CODES, "wrong codes", "Scan the QR code, or try again later")
NEW_ROOMS = Allowance("room", limits.NEW_ROOMS, "new rooms", "Use one of those, or try again later")


class Throttle:
    def __init__(self, engine: sa.Engine, allowance: Allowance) -> None:
        self._engine = engine
        self._allowance = allowance

    def check(self, address: str) -> None:
        allowance = self._allowance
        recent = sa.select(sa.func.count()).where(
            attempts.c.source == self._source(address), attempts.c.made >= _window_start()
        )
        with self._engine.connect() as connection:
            if connection.execute(recent).scalar_one() >= allowance.most:
                raise TooOftenError(
                    allowance.field,
                    f"Your network has reached its limit of {allowance.most} {allowance.what} "
                    f"in {limits.ROOM_WINDOW_MINUTES} minutes. {allowance.fix}.",
                )

    def count(self, address: str, code: str) -> None:
        """A code counts once, so a whole class can copy the same slip from the board."""
        with suppress(sa.exc.IntegrityError), self._engine.begin() as connection:
            connection.execute(attempts.delete().where(attempts.c.made < _window_start()))
            connection.execute(
                attempts.insert(), {"source": self._source(address), "code": code, "made": time.time()}
            )

    def _source(self, address: str) -> str:
        # One IPv6 machine can use any address in its /64.
        with suppress(ValueError):
            ipv6 = ipaddress.IPv6Address(address)
            address = str(ipv6.ipv4_mapped or ipaddress.IPv6Network((int(ipv6), 64), strict=False))
        return digest(f"{self._allowance.field} {address}")


def _window_start() -> float:
    return time.time() - 60 * limits.ROOM_WINDOW_MINUTES
