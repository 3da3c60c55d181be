"""Hands work to a background job, which does all that has piled up in one batch."""

import asyncio
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class CoalescingQueue(Generic[Key, Value]):
    """Holds one value for each key, so a key that changes many times is handled once."""

    def __init__(self) -> None:
        self.pending: dict[Key, Value] = {}
        """In order of arrival. Read or remove items freely, but add them with `put`."""
        self._wake = asyncio.Event()

    def put(self, key: Key, value: Value) -> None:
        if not self.pending:
            self._wake.set()
        self.pending[key] = value

    async def wait(self) -> None:
        """Returns once something is pending."""
        while not self.pending:
            self._wake.clear()
            await self._wake.wait()

    async def take_all(self) -> dict[Key, Value]:
        await self.wait()
        taken, self.pending = self.pending, {}
        return taken
