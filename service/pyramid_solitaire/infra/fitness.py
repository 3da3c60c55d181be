"""Finds the stores that would let the service start, and then fail it now and again."""

import asyncio
import secrets
from contextlib import AsyncExitStack
from typing import Any

import asyncpg
from redis.asyncio import Redis
from redis.exceptions import ResponseError

from pyramid_solitaire.infra.postgres.primary import DriverConnection, connect_to_primary
from pyramid_solitaire.infra.redis.pool import open_pool

_POSTGRES_PATIENCE_S = 10
_SECOND_SESSION_PATIENCE_S = 3
_REDIS_PATIENCE_S = 4

_SHARED_SESSIONS = (
    "it is a pooler in transaction or statement mode, which shares one session among clients. "
    "The service needs its own, for prepared statements and time limits. Use the host's direct "
    "URL, or its pooler in session mode (PgBouncer's pool_mode = session)."
)
_REDIS_MODES = {
    "cluster": "it is a Redis Cluster, and the service's scripts use keys that a cluster would "
    "keep on different nodes. Use a Redis with cluster mode off; a small one is enough.",
    "sentinel": "it is a Redis Sentinel, which holds no data. To follow its primary, write "
    "redis+sentinel://HOST:PORT,HOST:PORT/NAME.",
}


class UnfitStoreError(Exception):
    """Says why, and what to use instead."""


async def check_postgres(url: str) -> None:
    async with AsyncExitStack() as stack:

        async def connect() -> DriverConnection:
            # With no cache its statements have no names, and so leave nothing in a shared session.
            # It gives up a little sooner than the whole check, to say which hosts were silent.
            connection = await connect_to_primary(
                url, statement_cache_size=0, timeout=_POSTGRES_PATIENCE_S - 1
            )
            stack.callback(connection.terminate)
            return connection

        async with asyncio.timeout(_POSTGRES_PATIENCE_S):
            first = await connect()
            # A pooler makes up the process id that it greets a client with.
            if await first.fetchval("SELECT pg_backend_pid()") == first.get_server_pid():
                await first.close()
                return
            marks = {first: await _mark(first)}
        try:
            async with asyncio.timeout(_SECOND_SESSION_PATIENCE_S):
                second = await connect()
                marks[second] = await _mark(second)
        except (TimeoutError, asyncpg.PostgresError):
            pass  # The pool is full. One that shares sessions would have lent the idle first.
        async with asyncio.timeout(_POSTGRES_PATIENCE_S):
            # Twice running, or a pooler that deals two sessions in turn would pass.
            for connection, mark in [*marks.items()] * 3:
                if [await _read_mark(connection) for _ in range(2)] != [mark, mark]:
                    raise UnfitStoreError(_SHARED_SESSIONS)


async def _mark(connection: DriverConnection) -> str:
    """A setting that means nothing, and so harms nobody who gets the session next."""
    mark = secrets.token_hex(8)
    await connection.execute(f"SET pyramid.mark = '{mark}'")
    return mark


async def _read_mark(connection: DriverConnection) -> object:
    return await connection.fetchval("SELECT current_setting('pyramid.mark', true)")


async def check_redis(url: str) -> None:
    """Raises redis-py's error, or `TimeoutError`, if it does not answer."""
    async with asyncio.timeout(_REDIS_PATIENCE_S):
        # A cluster would refuse any other database before it had said what it is.
        try:
            hello = await _ask_redis(url, "HELLO", db=0)  # Unlike INFO, no ACL forbids it.
        except ResponseError:
            hello = []  # Some proxies lack it.
        mode = dict(zip(hello[::2], hello[1::2], strict=True)).get(b"mode", b"").decode()
        if mode in _REDIS_MODES:
            raise UnfitStoreError(_REDIS_MODES[mode])
        await _ask_redis(url, "PING")


async def _ask_redis(url: str, command: str, **instead: object) -> Any:
    pool = open_pool(url)
    pool.connection_kwargs.update(instead)
    async with Redis.from_pool(pool) as redis:
        return await redis.execute_command(command)  # type: ignore[no-untyped-call]
