"""Spreads one peer's burst of requests over turns of the loop, so that others go in between."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable
from weakref import WeakKeyDictionary

READS_A_TURN = 4


class PeerTurns:
    def __init__(self) -> None:
        self._reads: Counter[str] = Counter()
        self._waiting: dict[str, deque[Callable[[], None]]] = {}

    def admits(self, peer: str) -> bool:
        """Counts a read, unless the peer has had its share of this turn."""
        if not self._reads:
            asyncio.get_running_loop().call_soon(self._next_turn)
        self._reads[peer] += 1
        return self._reads[peer] <= READS_A_TURN

    def put_off(self, peer: str, read: Callable[[], None]) -> None:
        """For a read that was not admitted."""
        self._waiting.setdefault(peer, deque()).append(read)

    def _next_turn(self) -> None:
        self._reads.clear()
        loop = asyncio.get_running_loop()
        for peer, waiting in list(self._waiting.items()):
            while waiting and self.admits(peer):
                loop.call_soon(waiting.popleft())
            if not waiting:
                del self._waiting[peer]


_OF_LOOP: WeakKeyDictionary[asyncio.AbstractEventLoop, PeerTurns] = WeakKeyDictionary()


def peer_turns(loop: asyncio.AbstractEventLoop) -> PeerTurns:
    return _OF_LOOP.get(loop) or _OF_LOOP.setdefault(loop, PeerTurns())
