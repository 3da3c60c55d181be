"""The Redis client. Redis is optional: a failed call returns None, and the caller carries on."""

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

_TIMEOUT_S = 0.5
_GRACE_S = 0.25
_RETRY_AFTER_S = 1.0

FAILURES = (RedisError, OSError)


Script = NewType("Script", str)
"""Lua that Redis runs atomically."""


class Cache:
    def __init__(self, url: str, cache_key: str) -> None:
        self._prefix = f"pyramid:{cache_key}:"
        self._outage = OutageLog("redis")
        self.errors = ErrorLog("redis")
        self._retry_at = 0.0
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

    async def _attempt(self, call: str, send: Callable[[], Awaitable[Any]]) -> Any:
        if self._outage.ongoing:
            # A circuit breaker: one call a second is sent, and the others return at once.
            if monotonic() < self._retry_at:
                return None
            self._retry_at = monotonic() + _RETRY_AFTER_S
        try:
            result = await _with_timeout(send)
        except ResponseError as error:  # Redis is up, and other calls may well work.
            self.errors.record(error, call)
            result = None
        except FAILURES as error:
            self._outage.record(error)
            self._retry_at = monotonic() + _RETRY_AFTER_S
            return None
        self._outage.end()
        return result


async def _with_timeout(send: Callable[[], Awaitable[Any]]) -> Any:
    """The grace period starts only when the event loop runs, so a stalled worker gets to read a
    reply that has already arrived."""
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(None) as limit:
        overdue = loop.call_later(_TIMEOUT_S, lambda: limit.reschedule(loop.time() + _GRACE_S))
        try:
            return await send()
        finally:
            overdue.cancel()
