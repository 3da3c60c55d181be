"""Who gets a connection next."""

import asyncio
from collections import deque
from contextlib import suppress

_LOWERED_S = 5
_GIVING_WAY_S = 0.025


class Turns:
    """First come, first served, except that urgent callers go first and have a quarter kept.

    SQLAlchemy's pool lets a newcomer pass those who wait, so they queue here instead.
    """

    def __init__(self, size: int) -> None:
        self._size = self._limit = size
        self._taken = {True: 0, False: 0}
        self._waiting: dict[bool, deque[asyncio.Future[None]]] = {True: deque(), False: deque()}
        self._urgent_done = asyncio.Event()
        self.lowered = False

    async def take(self, urgent: bool) -> None:
        if self._has_room(urgent):
            self._taken[urgent] += 1
            return
        turn: asyncio.Future[None] = asyncio.Future()
        self._waiting[urgent].append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.give_back(urgent)
            raise

    def give_back(self, urgent: bool) -> None:
        self._taken[urgent] -= 1
        self._admit()
        if not self._taken[True]:
            self._urgent_done.set()

    async def give_way(self) -> None:
        """Waits until no urgent caller holds a connection, but only for a moment."""
        if self._taken[True]:
            self._urgent_done.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_GIVING_WAY_S):
                    await self._urgent_done.wait()

    def lower(self, limit: int) -> None:
        """For a few seconds, after which the pool may try to grow again."""
        self._limit = max(limit, 1)
        if not self.lowered:
            self.lowered = True
            asyncio.get_running_loop().call_later(_LOWERED_S, self._restore)

    def _restore(self) -> None:
        self._limit, self.lowered = self._size, False
        self._admit()

    def _has_room(self, urgent: bool) -> bool:
        taken, limit = self._taken, self._limit
        return sum(taken.values()) < limit and (urgent or taken[False] < limit - limit // 4)

    def _admit(self) -> None:
        for urgent, waiting in self._waiting.items():
            while waiting and self._has_room(urgent):
                if not (turn := waiting.popleft()).cancelled():
                    self._taken[urgent] += 1
                    turn.set_result(None)
