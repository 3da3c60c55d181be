"""Spaces out work that can wait, so that moves stay quick while it crowds in.

A move takes about seven turns of the event loop, and most of them only hand it on. If pushes,
lobbies and hints each took a step in every turn, it would wait for seven rounds of them.
"""

import asyncio
from collections import deque
from time import monotonic

_TURNS_APART = 5
_TURNS_OF_A_STEP = 2
"""One to run in, and one to write to its sockets."""
_BUSY_S = 0.004
"""Where the turns in between take this long, moves fill the worker, and turns are too few to go by.
One caller then goes on for each such span."""
_LULL_S = 0.0005
"""A few turns pass this quickly only if they have little to do."""


async def lull(longest_s: float) -> None:
    """Waits until the event loop has time to spare, but no longer than that."""
    latest = monotonic() + longest_s
    while (began := monotonic()) < latest:
        for _ in range(_TURNS_APART):
            await asyncio.sleep(0)
        if monotonic() - began < _LULL_S:
            return
        await asyncio.sleep(_BUSY_S / 2)


class Pace:
    """Lets one caller go on every few turns. An idle loop takes only microseconds over a turn."""

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._taken = False
        self._admitted_at = self._stepped_at = 0.0

    async def keep(self, *, first: bool = False) -> None:
        """First come, first served, unless the caller goes `first`."""
        if not self._taken:
            self._take()
            return
        turn: asyncio.Future[None] = asyncio.Future()
        (self._waiting.appendleft if first else self._waiting.append)(turn)
        await turn

    def _take(self) -> None:
        self._taken, self._admitted_at = True, monotonic()
        asyncio.get_running_loop().call_soon(self._count, 1)

    def _count(self, turns: int) -> None:
        now = monotonic()
        if turns <= _TURNS_OF_A_STEP:
            self._stepped_at = now
        if now - self._stepped_at >= _BUSY_S:
            self._admit(int((now - self._admitted_at) / _BUSY_S))
        elif turns == _TURNS_APART:
            self._admit(1)
        else:
            asyncio.get_running_loop().call_soon(self._count, turns + 1)

    def _admit(self, room: int) -> None:
        self._taken = bool(self._waiting)
        while room and self._waiting:
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(None)
                room -= 1
        if self._taken:
            self._take()
