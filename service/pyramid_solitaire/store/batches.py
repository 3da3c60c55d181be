"""Group commit: all changes that arrive while one batch is being written go into the next."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from itertools import islice
from time import monotonic
from typing import Generic, TypeVar

# In a crowd, fewer and fuller batches leave more time for all else. A lone player never waits.
_BUSY_BEAT_S = 0.005

Change = TypeVar("Change")


class Batches(Generic[Change]):
    def __init__(
        self, commit: Callable[[list[Change]], Awaitable[Mapping[str, Change]]], most: int
    ) -> None:
        """`commit` answers what it has stored, by key."""
        self._commit = commit
        self._most = most
        self._waiting: dict[str, tuple[Change, asyncio.Future[Change | None]]] = {}
        self._arrived = asyncio.Event()

    def join(self, key: str, change: Change) -> asyncio.Future[Change | None]:
        """The change as it is stored, or None if it was left out. A batch has one for each key."""
        stored: asyncio.Future[Change | None] = asyncio.Future()
        if key in self._waiting:
            stored.set_result(None)
        else:
            if not self._waiting:
                self._arrived.set()
            self._waiting[key] = change, stored
        return stored

    async def run(self) -> None:
        while True:
            await self._arrived.wait()
            batch, began = self._take(self._most), monotonic()
            try:
                stored = await self._commit([change for change, _ in batch.values()])
            except Exception as error:
                # Those that queued behind it would only wait out a second deadline.
                for _, future in (*batch.values(), *self._take(len(self._waiting)).values()):
                    if not future.done():
                        future.set_exception(error)
            else:
                for key, (_, future) in batch.items():
                    if not future.done():
                        future.set_result(stored.get(key))
            if len(batch) > 1 and (pause_s := began + _BUSY_BEAT_S - monotonic()) > 0:
                await asyncio.sleep(pause_s)

    def _take(self, most: int) -> dict[str, tuple[Change, asyncio.Future[Change | None]]]:
        if len(self._waiting) > most:
            return {key: self._waiting.pop(key) for key in list(islice(self._waiting, most))}
        batch, self._waiting = self._waiting, {}
        self._arrived.clear()
        return batch
