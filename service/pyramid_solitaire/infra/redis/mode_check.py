"""Detects a Redis Cluster or Sentinel. The service would start on it, then fail at random."""

import asyncio
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import ResponseError

from pyramid_solitaire.infra.redis.pool import open_pool

_TIMEOUT_S = 4

_UNSUPPORTED_MODES = {
    "cluster": "it is a Redis Cluster, and the service's scripts use keys that a cluster would "
    "keep on different nodes. Use a Redis with cluster mode off; a small one is enough.",
    "sentinel": "it is a Redis Sentinel, which holds no data. To follow its primary, write "
    "redis+sentinel://HOST:PORT,HOST:PORT/NAME.",
}


class UnsupportedModeError(Exception):
    pass


async def require_standalone(url: str) -> None:
    """Raises redis-py's error, or `TimeoutError`, if Redis does not answer."""
    async with asyncio.timeout(_TIMEOUT_S):
        try:
            # An ACL can forbid INFO, but not HELLO. A cluster refuses every database but 0.
            hello = await _call(url, "HELLO", db=0)
        except ResponseError:
            hello = []  # Some proxies lack HELLO.
        mode = dict(zip(hello[::2], hello[1::2], strict=True)).get(b"mode", b"").decode()
        if mode in _UNSUPPORTED_MODES:
            raise UnsupportedModeError(_UNSUPPORTED_MODES[mode])
        await _call(url, "PING")


async def _call(url: str, command: str, **overrides: object) -> Any:
    pool = open_pool(url)
    pool.connection_kwargs.update(overrides)
    async with Redis.from_pool(pool) as redis:
        return await redis.execute_command(command)  # type: ignore[no-untyped-call]
