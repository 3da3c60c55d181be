"""Redis. Nothing depends on it: a call that fails answers None, and the caller does without."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial
from time import monotonic
from typing import Any, NewType

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError, ResponseError

from pyramid_solitaire.infra.redis.pool import open_pool
from pyramid_solitaire.infra.store_errors import ErrorLog, OutageLog

_PATIENCE_S = 0.5
_GRACE_S = 0.25
_REST_S = 1.0

FAILURES = (RedisError, OSError)


Script = NewType("Script", str)
"""Lua that Redis runs as one step."""


class Cache:
    def __init__(self, url: str, cache_key: str) -> None:
        self._prefix = f"pyramid:{cache_key}:"
        self._outage = OutageLog("redis")
        self.errors = ErrorLog("redis")
        self._resting_until = 0.0
        self._redis = Redis.from_pool(
            open_pool(url, max_connections=32, timeout=None, socket_timeout=None)
        )
        self._registered = cache(self._redis.register_script)

    def key(self, name: str) -> str:
        return self._prefix + name

    def subscriber(self) -> PubSub:
        return self._redis.pubsub()

    async def close(self) -> None:
        await self._redis.aclose()

    async def run(
        self, script: Script, keys: Sequence[str], arguments: Sequence[str | bytes | int]
    ) -> Any:
        registered = self._registered(script)
        return await self._attempt(f"script {registered.sha}", partial(registered, keys, arguments))

    async def call(self, *command: str | bytes | int) -> Any:
        return await self._attempt(str(command[0]), partial(self._redis.execute_command, *command))

    async def _attempt(self, call: str, ask: Callable[[], Awaitable[Any]]) -> Any:
        if self._outage.ongoing:
            # One call a second tries its luck. The rest don't wait on a frozen server.
            if monotonic() < self._resting_until:
                return None
            self._resting_until = monotonic() + _REST_S
        try:
            answer = await _in_time(ask)
        except ResponseError as error:  # Redis is up, and other calls may well work.
            self.errors.record(error, call)
            answer = None
        except FAILURES as error:
            self._outage.record(error)
            self._resting_until = monotonic() + _REST_S
            return None
        self._outage.end()
        return answer


async def _in_time(ask: Callable[[], Awaitable[Any]]) -> Any:
    """The grace starts only once the loop runs, so a stall of the worker isn't blamed on Redis."""
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(None) as limit:
        overdue = loop.call_later(_PATIENCE_S, lambda: limit.reschedule(loop.time() + _GRACE_S))
        try:
            return await ask()
        finally:
            overdue.cancel()
