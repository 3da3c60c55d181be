"""All that is asked while one batch is with Postgres goes into the next, and shares its cost."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from itertools import islice
from time import monotonic
from typing import Generic, TypeVar

Asked = TypeVar("Asked")
Answer = TypeVar("Answer")

_MOST_BEATS = 4


class Batches(Generic[Asked, Answer]):
    def __init__(
        self,
        send: Callable[[list[Asked]], Awaitable[Sequence[Answer | None]]],
        most: int,
        beat_s: float = 0.01,
        each_s: float = 0,
    ) -> None:
        """`send` answers in the order in which it was asked.

        In a crowd, batches leave `beat_s` apart: fewer and fuller ones leave more time for all
        else. The more a batch costs, the longer its beat. A lone player never waits. In a crowd
        that comes closer together than `each_s`, the beat lengthens up to fourfold.
        """
        self._send = send
        self._most = most
        self._beat_s = beat_s
        self._each_s = each_s
        self._waiting: dict[Hashable, tuple[Asked, asyncio.Future[Answer | None]]] = {}
        self._arrived = asyncio.Event()

    def join(self, asked: Asked, key: Hashable = None) -> asyncio.Future[Answer | None]:
        """A batch takes one for each key that is given. Any other is answered None at once."""
        answer: asyncio.Future[Answer | None] = asyncio.Future()
        if key in self._waiting:
            answer.set_result(None)
        else:
            if not self._waiting:
                self._arrived.set()
            self._waiting[key or answer] = asked, answer
        return answer

    async def run(self) -> None:
        while True:
            await self._arrived.wait()
            batch, began = self._take(self._most), monotonic()
            try:
                answers = await self._send([asked for asked, _ in batch])
            except Exception as error:
                # Those that queued behind it would only wait out a second deadline.
                for _, future in (*batch, *self._take(len(self._waiting))):
                    if not future.done():
                        future.set_exception(error)
            else:
                for (_, future), answer in zip(batch, answers, strict=True):
                    if not future.done():
                        future.set_result(answer)
            if (pause_s := began + self.beat_after(len(batch)) - monotonic()) > 0:
                await asyncio.sleep(pause_s)

    def beat_after(self, size: int) -> float:
        lengthened_s = min(size * self._each_s, _MOST_BEATS * self._beat_s)
        return max(self._beat_s, lengthened_s) if size > 1 else 0

    def _take(self, most: int) -> list[tuple[Asked, asyncio.Future[Answer | None]]]:
        if len(self._waiting) > most:
            return [self._waiting.pop(key) for key in list(islice(self._waiting, most))]
        batch, self._waiting = self._waiting, {}
        self._arrived.clear()
        return list(batch.values())
