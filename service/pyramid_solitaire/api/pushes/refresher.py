"""Reads again whatever is marked as behind, many at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable


class Refresher:
    def __init__(self, refresh: Callable[[list[str]], Awaitable[None]], step: int) -> None:
        self._step = step
        self._refresh = refresh
        self._behind: set[str] = set()
        self._marked = asyncio.Event()

    def mark(self, key: str) -> None:
        self._behind.add(key)
        self._marked.set()

    def is_marked(self, key: str) -> bool:
        return key in self._behind

    async def follow_marks(self) -> None:
        await self._marked.wait()
        self._marked.clear()
        behind, self._behind = self._behind, set()
        await self.refresh_all(behind)

    async def refresh_all(self, keys: Iterable[str]) -> None:
        """In small steps, so that moves get their turn between them."""
        listed = list(keys)
        for start in range(0, len(listed), self._step):
            await self._refresh(listed[start : start + self._step])
