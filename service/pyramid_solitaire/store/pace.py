"""Keeps the event loop's turns short, so that moves stay quick while other work crowds in.

A move waits out four turns, and one that ends a race's game ten or more. With every lobby and hint
taking a step in each, a turn would last 10 ms.
"""

import asyncio
from collections import deque
from time import monotonic

_AT_LEAST_EVERY_S = 0.004
"""When moves alone make the turns long, the rest still gets about a quarter of the time."""


class Pace:
    """Lets one caller go on in each turn, first come, first served."""

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._taken = False

    async def keep(self) -> None:
        loop = asyncio.get_running_loop()
        if self._taken:
            self._waiting.append(turn := loop.create_future())
            await turn
        else:
            self._taken = True
            loop.call_soon(self._admit, monotonic())

    def _admit(self, since: float) -> None:
        now, self._taken = monotonic(), bool(self._waiting)
        room = 1 + (now - since) // _AT_LEAST_EVERY_S
        while room and self._waiting:
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(None)
                room -= 1
        if self._taken:
            asyncio.get_running_loop().call_soon(self._admit, now)
