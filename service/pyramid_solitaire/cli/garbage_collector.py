"""Schedules a worker's garbage collections, to keep their pauses short.

Python runs a full collection whenever the old generation has gained a quarter of its size in new
objects. Play replaces old objects all the time, so that happens often, takes 0.3 s with 2,000
sockets, and frees nothing. Here a full collection runs only when the heap has really grown.

Python collects the young generations when allocations exceed frees, which is rare in steady play.
By then they are large, and take 80 ms. Here they are collected several times a second.
"""

import asyncio
import gc
import sys

_YOUNG_INTERVAL_S = 0.25
_YOUNG_RUNS_PER_CHECK = 4
# A batch of moves has more objects than the default threshold, and nearly all are short-lived.
_YOUNG_THRESHOLD = 10_000
_NEVER = 2**31 - 1
_GROWTH_FACTOR = 1.25
_MIN_GROWTH_BLOCKS = 5000


class GarbageCollector:
    def __init__(self) -> None:
        gc.freeze()  # Objects from start-up live for ever, so collections can skip them.
        gc.set_threshold(_YOUNG_THRESHOLD, 2, _NEVER)
        gc.enable()
        self._frozen = sys.getallocatedblocks()
        self._limit = self._frozen + _MIN_GROWTH_BLOCKS

    async def run(self) -> None:
        while True:
            for _ in range(_YOUNG_RUNS_PER_CHECK):
                await asyncio.sleep(_YOUNG_INTERVAL_S)
                gc.collect(1)
            self.collect_if_grown()

    def collect_if_grown(self) -> None:
        if sys.getallocatedblocks() > self._limit:
            gc.collect()
            live = sys.getallocatedblocks() - self._frozen
            self._limit = self._frozen + round(live * _GROWTH_FACTOR) + _MIN_GROWTH_BLOCKS
