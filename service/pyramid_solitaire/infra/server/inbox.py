"""A socket's unread messages. It stands in for an `asyncio.Queue`, at a fraction of its cost."""

import asyncio
from collections import deque
from typing import Any


class Inbox:
    """As much of a queue as uvicorn uses, for one reader."""

    __slots__ = ("_events", "_reader")

    def __init__(self) -> None:
        self._events: deque[Any] = deque()
        self._reader: asyncio.Future[Any] | None = None

    def __len__(self) -> int:
        return len(self._events)

    def empty(self) -> bool:
        return not self._events

    def put_nowait(self, event: Any) -> None:
        reader, self._reader = self._reader, None
        if reader is None or reader.done():
            self._events.append(event)
        else:
            reader.set_result(event)

    def get(self) -> asyncio.Future[Any]:
        reader: asyncio.Future[Any] = asyncio.Future()
        self._reader = reader
        if self._events:
            self.put_nowait(self._events.popleft())
        return reader
