"""Detects a pooler that shares sessions. The service would start on it, then fail at random."""

import asyncio
import secrets
from contextlib import AsyncExitStack

import asyncpg

from pyramid_solitaire.infra.postgres.primary import DriverConnection, connect_to_primary

_TIMEOUT_S = 10
_SECOND_SESSION_TIMEOUT_S = 3

_SHARED_SESSIONS = (
    "it is a pooler in transaction or statement mode, which shares one session among clients. "
    "The service needs its own, for prepared statements and time limits. Use the host's direct "
    "URL, or its pooler in session mode (PgBouncer's pool_mode = session)."
)


class SharedSessionsError(Exception):
    pass


async def require_own_sessions(url: str) -> None:
    """Tags two sessions, and checks that each connection goes on seeing its own tag."""
    async with AsyncExitStack() as stack:

        async def connect() -> DriverConnection:
            # Without a cache, statements are unnamed and leave nothing behind in a shared session.
            # The shorter timeout comes first, and its error names the hosts that were silent.
            connection = await connect_to_primary(
                url, statement_cache_size=0, timeout=_TIMEOUT_S - 1
            )
            stack.callback(connection.terminate)
            return connection

        async with asyncio.timeout(_TIMEOUT_S):
            first = await connect()
            # A pooler sends a made-up process id in its handshake, and Postgres the real one.
            if await first.fetchval("SELECT pg_backend_pid()") == first.get_server_pid():
                await first.close()
                return
            tags = {first: await _tag_session(first)}
        try:
            async with asyncio.timeout(_SECOND_SESSION_TIMEOUT_S):
                second = await connect()
                tags[second] = await _tag_session(second)
        except (TimeoutError, asyncpg.PostgresError):
            pass  # The pool is full. A pooler that shares sessions would have reused the first.
        async with asyncio.timeout(_TIMEOUT_S):
            # Read twice in a row, or a pooler that alternates between two sessions would pass.
            for connection, tag in [*tags.items()] * 3:
                if [await _read_tag(connection) for _ in range(2)] != [tag, tag]:
                    raise SharedSessionsError(_SHARED_SESSIONS)


async def _tag_session(connection: DriverConnection) -> str:
    """Uses a setting with no effect, which cannot harm the session's next client."""
    tag = secrets.token_hex(8)
    await connection.execute(f"SET pyramid.tag = '{tag}'")
    return tag


async def _read_tag(connection: DriverConnection) -> object:
    return await connection.fetchval("SELECT current_setting('pyramid.tag', true)")
