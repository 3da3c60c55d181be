"""Limits how many tasks work on the same key at once."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class KeyedSemaphore:
    """A key's semaphore exists only while a task holds it or waits for it."""

    def __init__(self, limit: int = 1) -> None:
        self._limit = limit
        self._semaphores: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Semaphore:
        if (semaphore := self._semaphores.get(key)) is None:
            semaphore = self._semaphores[key] = asyncio.Semaphore(self._limit)
        return semaphore
