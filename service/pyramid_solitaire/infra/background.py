"""Work that no request waits for."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog

from pyramid_solitaire.wire.errors import UnavailableError

log = structlog.get_logger()


class Background:
    """Owns a worker's tasks: logs their exceptions, and cancels them all on shutdown."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(_log_errors(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def repeat(self, work: Callable[[], Awaitable[object]], pause_s: float) -> None:
        async def loop() -> None:
            while True:
                await _log_errors(work())
                await asyncio.sleep(pause_s)

        self.start(loop())

    async def close(self) -> None:
        # A library may swallow a cancellation that lands together with its own timeout.
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=0.1)


async def _log_errors(work: Awaitable[object]) -> None:
    try:
        await work
    except UnavailableError:
        pass  # The store has logged its outage, and the next run catches up.
    except Exception:
        log.exception("background work failed")
