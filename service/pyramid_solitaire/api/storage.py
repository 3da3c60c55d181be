"""Charges what a request stores to its player's and its address's daily allowance.

A price is the most bytes that the thing comes to take in Postgres, with its indexes and all that
follows from it. `python -m benchmarks.storage` compares the prices with the real sizes.
"""

from collections.abc import AsyncIterator, Sized
from contextlib import asynccontextmanager
from dataclasses import dataclass

from pyramid_solitaire.api.limits import LATE_MOVES, STORED, Limiter, Rate
from pyramid_solitaire.clubs.management import MAX_MEMBERS
from pyramid_solitaire.games.packing import ENTRY_BYTES
from pyramid_solitaire.infra.redis.token_buckets import Limit
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.wire.errors import RefusalError

PREPAID_MOVES = 200
"""Moves are paid for this many at a time, so that all the others cost no call to Redis."""

ROW = 1000
"""A club, a block, an invitation or the like, or the answer to an `Idempotency-Key`."""
_MOVES = PREPAID_MOVES * (ENTRY_BYTES + 1)
GAME = _MOVES + 1600
SEAT = GAME + 1000
TOKEN = 3000
REPORT = 3500
PLAYER = 4000
"""With their first token, statistics and board entries."""
RIVALS = 8000
"""As many of the computer's games as a race can hold."""
PASSKEY = 10_000
_RACE = 2000
_RECORDING = 400
_EVENT = 200
_MAX_SEATS = 100


def price_of_deal(opening: Sized | None) -> int:
    return GAME + len(opening or ()) * ENTRY_BYTES


def price_of_import(entries: int) -> int:
    return ROW + entries * ENTRY_BYTES * 4 // 3  # Rows of 1 to 2 KB leave gaps in their pages.


def starts_unpaid_moves(version: int) -> bool:
    """A move is accepted only on the game's own version, so no client can skip this one."""
    return version > 0 and not version % PREPAID_MOVES


@dataclass(slots=True)
class Storage:
    limiter: Limiter
    player_id: str | None
    address: str

    async def charge(self, price: int, allowance: Rate = STORED) -> None:
        """Charges both the player and the address, or neither."""
        charged = []
        try:
            for limit, key in self._payers(allowance):
                await self.limiter.check(limit, key, price)
                charged.append((limit, key))
        except RefusalError:
            for limit, key in charged:
                await self.limiter.adjust(limit, key, -price)
            raise

    async def charge_moves(self, version: int) -> None:
        """For a version that `starts_unpaid_moves`."""
        if version > PREPAID_MOVES and not self.limiter.is_raised(self.player_id or ""):
            # Each move leaves a dead copy of a log this long, until Postgres's next vacuum.
            await self.limiter.check(LATE_MOVES, self.address, PREPAID_MOVES)
        await self.charge(_MOVES)

    @asynccontextmanager
    async def charging(self, price: int) -> AsyncIterator[None]:
        """Gives the price back if the request is refused."""
        await self.charge(price)
        try:
            yield
        except RefusalError:
            await self._owe(-price)
            raise

    async def owe_for_opening(self, race: Race) -> None:
        """A new race's size is known only once it is stored, so it is charged on credit."""
        await self._owe(_RACE + sum(_RECORDING + len(each.log) for each in race.recordings))
        if race.previous_code or race.room.club_id:
            await self.owe_for_others(_EVENT * (_MAX_SEATS if race.previous_code else MAX_MEMBERS))

    async def owe_for_others(self, price: int) -> None:
        """For other players' seats and events, which only the address pays for, on credit.

        A host's own allowance would not last through an evening with a hundred racers.
        """
        await self.limiter.adjust(STORED.by_address, self.address, price)

    async def _owe(self, price: int) -> None:
        for limit, key in self._payers(STORED):
            await self.limiter.adjust(limit, key, price)

    def _payers(self, allowance: Rate) -> list[tuple[Limit, str]]:
        by_address = allowance.by_address, self.address
        if not self.player_id:
            return [by_address]
        by_player = allowance.by_player, self.player_id
        return [by_player] if self.limiter.is_raised(self.player_id) else [by_player, by_address]
