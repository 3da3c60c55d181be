"""Reloads stale copies of watched things, many in one query."""

from collections.abc import Awaitable, Callable, Iterable

from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue


class Refresher:
    def __init__(self, refresh: Callable[[list[str]], Awaitable[None]], batch_size: int) -> None:
        self._batch_size = batch_size
        self._refresh = refresh
        self._stale = CoalescingQueue[str, None]()

    def mark(self, key: str) -> None:
        self._stale.put(key, None)

    def is_marked(self, key: str) -> bool:
        return key in self._stale.pending

    async def refresh_marked(self) -> None:
        """Waits until a key is marked."""
        await self.refresh_all(await self._stale.take_all())

    async def refresh_all(self, keys: Iterable[str]) -> None:
        """Works in small batches, so that moves are served between them."""
        listed = list(keys)
        for start in range(0, len(listed), self._batch_size):
            await self._refresh(listed[start : start + self._batch_size])
