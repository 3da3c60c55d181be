"""Group commit: requests that arrive while one batch is in Postgres go together in the next."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import Generic, Protocol, TypeVar

from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue

Item = TypeVar("Item")
Result = TypeVar("Result")
Result_contra = TypeVar("Result_contra", contravariant=True)


class Waiter(Protocol[Result_contra]):
    """A future, or something cheaper that acts on the result at once."""

    def set_result(self, result: Result_contra, /) -> None: ...

    def set_exception(self, error: Exception, /) -> None: ...


class Batcher(Generic[Item, Result]):
    def __init__(
        self,
        send: Callable[[list[Item]], Awaitable[Sequence[Result | None]]],
        max_size: int,
        window_s: float = 0,
    ) -> None:
        """`send` returns one result for each item, in the same order.

        Batches leave at least `window_s` apart, unless they all hold just the same key.
        """
        self._send = send
        self._max_size = max_size
        self._window_s = window_s
        self._loop = asyncio.get_running_loop()
        self._queue = CoalescingQueue[Hashable, tuple[Item, Waiter[Result | None]]]()

    def submit(self, item: Item) -> asyncio.Future[Result | None]:
        result: asyncio.Future[Result | None] = self._loop.create_future()
        self.add(item, result, result)
        return result

    def add(self, item: Item, key: Hashable, waiter: Waiter[Result | None]) -> bool:
        """Returns False, and adds nothing, if an item with the same `key` is already waiting."""
        if key in self._queue.pending:
            return False
        self._queue.put(key, (item, waiter))
        return True

    async def run(self) -> None:
        pending, keys = self._queue.pending, list[Hashable]()
        while True:
            await self._queue.wait()
            last_keys, keys = keys, list(islice(pending, self._max_size))
            items, waiters = zip(*map(pending.pop, keys), strict=True)
            next_at = self._loop.time() + self._window_s
            try:
                results = await self._send(list(items))
            except Exception as error:
                # Items queued behind the batch fail too, or they would wait for a second timeout.
                waiters += tuple(pending.pop(key)[1] for key in list(pending))
                self._resolve(waiters, [error] * len(waiters))
            else:
                # The next batch is sent first, so that Postgres works while these are answered.
                self._loop.call_soon(self._resolve, waiters, results)
                is_alone = len(keys) == 1 and keys == last_keys
                if not is_alone and (wait_s := next_at - self._loop.time()) > 0:
                    await asyncio.sleep(wait_s)

    def _resolve(
        self, waiters: Iterable[Waiter[Result | None]], results: Iterable[Result | Exception | None]
    ) -> None:
        for waiter, result in zip(waiters, results, strict=True):
            try:
                if isinstance(result, Exception):
                    waiter.set_exception(result)
                else:
                    waiter.set_result(result)
            except asyncio.InvalidStateError:
                pass  # A future whose caller was cancelled.
            except Exception as error:
                self._loop.call_exception_handler({"message": "waiter failed", "exception": error})
