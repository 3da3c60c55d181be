"""Group commit: requests that arrive while one batch is in Postgres go together in the next."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from itertools import islice
from typing import Generic, TypeVar

from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    def __init__(
        self, send: Callable[[list[Item]], Awaitable[Sequence[Result | None]]], max_size: int
    ) -> None:
        """`send` returns one result for each item, in the same order."""
        self._send = send
        self._create_future = asyncio.get_running_loop().create_future
        self._max_size = max_size
        self._queue = CoalescingQueue[Hashable, tuple[Item, asyncio.Future[Result | None]]]()

    def submit(self, item: Item, key: Hashable = None) -> asyncio.Future[Result | None]:
        """If an item with the same `key` is already waiting, the result is None at once."""
        result: asyncio.Future[Result | None] = self._create_future()
        if key in self._queue.pending:
            result.set_result(None)
        else:
            self._queue.put(key or result, (item, result))
        return result

    async def run(self) -> None:
        while True:
            await self._queue.wait()
            batch = self._take(self._max_size)
            try:
                results = await self._send([item for item, _ in batch])
            except Exception as error:
                # Items queued behind the batch fail too, or they would wait for a second timeout.
                for _, future in (*batch, *self._take(len(self._queue.pending))):
                    if not future.done():
                        future.set_exception(error)
            else:
                for (_, future), result in zip(batch, results, strict=True):
                    if not future.done():
                        future.set_result(result)

    def _take(self, count: int) -> list[tuple[Item, asyncio.Future[Result | None]]]:
        pending = self._queue.pending
        return [pending.pop(key) for key in list(islice(pending, count))]
