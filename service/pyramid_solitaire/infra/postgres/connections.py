"""Opens, pools and closes connections to Postgres."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any

import asyncpg
import sqlalchemy
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from pyramid_solitaire.infra.postgres.primary import DriverConnection, connect_to_primary
from pyramid_solitaire.infra.postgres.server_defaults import reset_statements

_GROW_AGAIN_S = 5
_RETRY_S = 0.1

# Sent as statements, because a pooler would refuse them as start-up parameters.
_SESSION_SETTINGS = """
    SET jit = off;
    -- Statements are planned once. A plan made while a table was small must not keep scanning the
    -- whole table as it grows.
    SET enable_seqscan = off;
    SET plan_cache_mode = force_generic_plan;
    -- A worker that hangs or has given up must not keep its locks.
    SET statement_timeout = '{timeout_s:.0f}s';
    SET idle_in_transaction_session_timeout = '{timeout_s:.0f}s'
"""


async def connect(url: str) -> DriverConnection:
    """An unpooled connection with no timeouts, for migrations and backups."""
    return await _open_session(url, "", timeout=10)


async def _open_session(url: str, settings: str, **options: Any) -> DriverConnection:
    connection = await connect_to_primary(url, **options)
    try:
        await connection.execute(reset_statements(connection) + settings)
    except BaseException:
        connection.terminate()
        raise
    return connection


@dataclass(slots=True)
class Connection:
    """One session in Postgres, as SQLAlchemy sees it and as asyncpg does."""

    engine: AsyncConnection
    driver: DriverConnection
    opened_at: float


class Pool:
    """A worker's connections, first come, first served, and one more that is reserved for moves.

    Connections are opened on demand, and stay open. SQLAlchemy's own pool lets a newcomer pass
    those who wait, cannot shrink, and costs a check-out and a reset for each statement.
    """

    def __init__(
        self,
        url: str,
        size: int,
        timeout_s: float,
        application_name: str,
        on_refusal: Callable[[BaseException], None],
    ) -> None:
        """`on_refusal` is called when Postgres is at its connection limit."""
        settings = _SESSION_SETTINGS.format(timeout_s=timeout_s)
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            connect_args={
                "async_creator_fn": partial(
                    _open_session, url, settings, application_name=application_name
                ),
                "prepared_statement_cache_size": 500,  # The service has more than the default 100.
            },
            isolation_level="AUTOCOMMIT",  # A lone statement then needs no BEGIN and no COMMIT.
            hide_parameters=True,
            poolclass=sqlalchemy.NullPool,
        )
        self._size = size
        self._on_refusal = on_refusal
        self._slots = asyncio.Semaphore(size)
        self._idle: deque[Connection] = deque()
        self._reserved: Connection | None = None
        self._invalidated_at = self._refused_at = float("-inf")

    async def acquire(self) -> Connection:
        while True:
            await self._slots.acquire()
            try:
                if connection := self._take_idle() or await self._open():
                    return connection
            except BaseException:
                self._slots.release()
                raise
            self._shrink()

    def release(self, connection: Connection) -> None:
        self._idle.append(connection)
        self._slots.release()

    async def reserved(self) -> Connection | None:
        """None while Postgres has no room for it."""
        if not (self._reserved and self._check(self._reserved)):
            may_open = monotonic() - self._refused_at > _GROW_AGAIN_S
            self._reserved = await self._open() if may_open else None
        return self._reserved

    def invalidate_all(self) -> None:
        """Each connection that is open now is replaced before its next use."""
        self._invalidated_at = monotonic()

    def close(self) -> None:
        for connection in filter(None, [self._reserved, *self._idle]):
            connection.driver.terminate()

    def _take_idle(self) -> Connection | None:
        while self._idle:
            if self._check(connection := self._idle.popleft()):
                return connection
        return None

    def _check(self, connection: Connection) -> bool:
        """Whether the connection can be used. If not, it is closed."""
        if connection.opened_at < self._invalidated_at or connection.engine.invalidated:
            connection.driver.terminate()  # A graceful close would wait for a silent server.
        return not connection.driver.is_closed()

    async def _open(self) -> Connection | None:
        try:
            opened = await self._engine.connect()
        except Exception as error:
            if not isinstance(refusal := driver_error(error), asyncpg.TooManyConnectionsError):
                raise
            self._refused_at = monotonic()
            self._on_refusal(refusal)
            return None
        raw = await opened.get_raw_connection()
        driver: Any = raw.driver_connection
        raw.detach()  # SQLAlchemy then leaves closing it to this pool.
        return Connection(opened, driver, monotonic())

    def _shrink(self) -> None:
        """Withholds the caller's slot for a while, so that callers queue for open connections."""
        self._size -= 1
        wait_s = _GROW_AGAIN_S if self._size else _RETRY_S
        asyncio.get_running_loop().call_later(wait_s, self._grow)

    def _grow(self) -> None:
        self._size += 1
        self._slots.release()


def driver_error(error: BaseException) -> BaseException:
    """Unwraps asyncpg's error, whose classes are more specific than SQLAlchemy's."""
    while isinstance(error, sqlalchemy.exc.DBAPIError) and error.orig:
        error = error.orig.__cause__ or error.orig
    return error
