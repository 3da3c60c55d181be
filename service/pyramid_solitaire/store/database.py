"""Postgres: a pool whose every use has a deadline, and whose outages are one error."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from contextvars import Context
from time import monotonic
from typing import Any

import asyncpg
import structlog
from asyncpg import Record

from pyramid_solitaire.store.outage import Outage
from pyramid_solitaire.store.pool import Connection, Pool
from pyramid_solitaire.store.statement import Statement
from pyramid_solitaire.wire.errors import UnavailableError

log = structlog.get_logger()

_PROBE_PAUSE_S = 0.1

_OUTAGES = (
    OSError,  # Timeouts included.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.InvalidTransactionStateError,  # A standby, or a transaction ended for idling.
)


# Hosts put these in the URLs that they hand out. asyncpg has no use for them, and would pass them
# on to the server as settings, which it refuses.
_OTHER_DRIVERS_OPTIONS = re.compile(
    r"(channel_binding|connect_timeout|fallback_application_name|gssencmode|keepalives\w*"
    r"|load_balance_hosts|sslcompression|sslsni|tcp_user_timeout|pgbouncer|schema|supa)="
)


def _dsn(url: str) -> str:
    address, _, query = url.replace("postgresql+asyncpg://", "postgresql://", 1).partition("?")
    kept = "&".join(part for part in query.split("&") if not _OTHER_DRIVERS_OPTIONS.match(part))
    return f"{address}?{kept}" if kept else address


async def connect(url: str) -> Connection:
    """A connection of its own with no deadlines, for migrations and backups."""
    return await asyncpg.connect(_dsn(url), timeout=10)


async def _connect_to_serve(url: str, deadline_s: float) -> Connection:
    named = {"application_name": "pyramid-solitaire"}
    connection = await asyncpg.connect(_dsn(url), server_settings=named)
    try:
        # Not among the start-up parameters, where a pooler would refuse them.
        await connection.execute(f"""
            SET jit = off;
            -- Statements are planned once. One planned while a table was still small must not go
            -- on scanning it whole.
            SET enable_seqscan = off;
            SET plan_cache_mode = force_generic_plan;
            -- A worker that hangs or has given up must not keep its locks.
            SET statement_timeout = '{deadline_s * 3:.0f}s';
            SET idle_in_transaction_session_timeout = '{deadline_s * 3:.0f}s'
        """)
    except BaseException:
        connection.terminate()
        raise
    return connection


class Queries(ABC):
    @abstractmethod
    async def rows(self, statement: Statement, /, **given: object) -> list[Record]: ...

    @abstractmethod
    def after_commit(self, announce: Callable[[], object]) -> None:
        """Whatever tells others of a change waits here until the change is committed."""

    async def row(self, statement: Statement, /, **given: object) -> Record | None:
        rows = await self.rows(statement, **given)
        return rows[0] if rows else None

    async def value(self, statement: Statement, /, **given: object) -> Any:
        rows = await self.rows(statement, **given)
        return rows[0][0] if rows else None


class Transaction(Queries):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.announcements: list[Callable[[], object]] = []

    def after_commit(self, announce: Callable[[], object]) -> None:
        self.announcements.append(announce)

    async def rows(self, statement: Statement, /, **given: object) -> list[Record]:
        return await self._connection.fetch(*statement.bind(given))


class Database(Queries):
    """Statements run here commit by themselves."""

    def __init__(self, url: str, connections: int, deadline_s: float) -> None:
        self._deadline_s = deadline_s
        self._outage = Outage("postgres")
        self._answered_at = monotonic()
        self._probe: asyncio.Task[None] | None = None
        """Runs while Postgres is silent. Meanwhile every other call fails at once."""
        self._pool = Pool(lambda: _connect_to_serve(url, deadline_s), connections)

    async def __aenter__(self) -> "Database":
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._probe:
            self._probe.cancel()
        self._pool.close()

    async def rows(self, statement: Statement, /, **given: object) -> list[Record]:
        async with self._connection() as connection:
            return await connection.fetch(*statement.bind(given))

    def after_commit(self, announce: Callable[[], object]) -> None:
        announce()

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        """Lock races first, then games, then players in id order."""
        return self._begin("BEGIN")

    def snapshot(self) -> AbstractAsyncContextManager[Queries]:
        """Several reads that see the same moment."""
        return self._begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @asynccontextmanager
    async def _begin(self, begin: str) -> AsyncIterator[Transaction]:
        async with self._connection() as connection:
            transaction = Transaction(connection)
            await connection.execute(begin)
            try:
                yield transaction
            except Exception:
                await connection.execute("ROLLBACK")
                raise
            await connection.execute("COMMIT")
        for announce in transaction.announcements:
            announce()

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Connection]:
        if self._probe and self._probe is not asyncio.current_task():
            # Or a socket's queued moves would each wait out a deadline of their own, and the
            # abandoned connections would pile up for Postgres to accept when it wakes.
            self._outage.note(TimeoutError())
            raise _unavailable()
        try:
            async with asyncio.timeout(self._deadline_s):
                connection = await self._pool.take()
                try:
                    yield connection
                except (asyncio.CancelledError, *_OUTAGES):
                    # A polite cancel would wait on the very server that is not answering.
                    connection.terminate()
                    raise
                finally:
                    self._pool.give_back(connection)
        except asyncpg.TransactionRollbackError as error:
            # A deadlock is a fault of ours and no outage, but sending again will get through.
            log.error("transaction rolled back", exc_info=error)
            raise UnavailableError("This clashed with another change") from None
        except _OUTAGES as error:
            self._outage.note(error)
            # After a failover the idle ones are dead too, and each would cost a deadline to try.
            self._pool.drop_idle()
            # One slow statement among quick ones is no reason to turn the others away.
            silent = monotonic() - self._answered_at > self._deadline_s / 2
            if isinstance(error, TimeoutError) and silent and not self._probe:
                self._probe = asyncio.create_task(self._wait_for_an_answer(), context=Context())
            raise _unavailable() from None
        except asyncpg.PostgresError as error:
            raise _without_values(error) from None
        self._answered_at = monotonic()
        self._outage.end()

    async def _wait_for_an_answer(self) -> None:
        try:
            while True:
                with suppress(UnavailableError):
                    async with self._connection() as connection:
                        await connection.execute("SELECT 1")
                    return
                await asyncio.sleep(_PROBE_PAUSE_S)
        finally:
            self._probe = None


def _without_values(error: asyncpg.PostgresError) -> asyncpg.PostgresError:
    """Errors get logged, and the row or argument that one quotes may hold a secret seed."""
    message = str(error.args[0])
    if isinstance(error, asyncpg.DataError):
        message = re.split('[:"]', message)[0]
    return type(error)(message).with_traceback(error.__traceback__)


def _unavailable() -> UnavailableError:
    return UnavailableError("The database is not answering")
