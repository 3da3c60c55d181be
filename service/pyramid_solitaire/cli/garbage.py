"""When a worker collects cyclic garbage, which stops everything else.

Python collects everything once a quarter as many objects have grown old as were old before. Play
replaces old objects all the time, so that comes round often, and takes 0.3 s with 2,000 sockets
although it finds nothing. Here it waits until the heap has really grown.

It collects the young once more have been made than freed, which in steady play is seldom. By then
they are many, and take 80 ms. Here they are collected several times a second, a few at a time.
"""

import asyncio
import gc
import sys

_YOUNG_S = 0.25
_CHECK_EVERY = 4
# A batch of moves holds more objects than the default lets pass, and nearly all die with it.
_YOUNG = 10_000
_NEVER = 2**31 - 1
_GROWTH = 1.25
_LEAST_BLOCKS = 5000


class Collector:
    def __init__(self) -> None:
        gc.freeze()  # What start-up made lives for ever, so no collection need look at it.
        gc.set_threshold(_YOUNG, 2, _NEVER)
        gc.enable()
        self._frozen = sys.getallocatedblocks()
        self._limit = self._frozen + _LEAST_BLOCKS

    async def run(self) -> None:
        while True:
            for _ in range(_CHECK_EVERY):
                await asyncio.sleep(_YOUNG_S)
                gc.collect(1)
            self.collect_if_grown()

    def collect_if_grown(self) -> None:
        if sys.getallocatedblocks() > self._limit:
            gc.collect()
            living = sys.getallocatedblocks() - self._frozen
            self._limit = self._frozen + round(living * _GROWTH) + _LEAST_BLOCKS
