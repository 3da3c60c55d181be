"""Runs statements on Postgres. Every use has a deadline, and every outage is one error."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from contextvars import Context
from time import monotonic
from typing import Any, TypeAlias

import asyncpg
import sqlalchemy
import structlog
from sqlalchemy import CursorResult, Executable, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from pyramid_solitaire.store.connections import Connections, DriverConnection
from pyramid_solitaire.store.outage import Outage
from pyramid_solitaire.wire.errors import UnavailableError

log = structlog.get_logger()

Row: TypeAlias = sqlalchemy.Row[*tuple[Any, ...]]
Arguments: TypeAlias = Mapping[str, Any]

PING = text("SELECT 1")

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
_UNANSWERED = (asyncio.CancelledError, *_OUTAGES)


class Queries(ABC):
    """Somewhere to run statements: the database, or a transaction on it."""

    @abstractmethod
    async def execute(
        self, statement: Executable, given: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        """A list of arguments, which must not be empty, runs it for each in one round trip."""

    @abstractmethod
    def after_commit(self, announce: Callable[[], object]) -> None:
        """Whatever tells others of a change waits here until the change is committed."""

    async def rows(self, statement: Executable, /, **given: object) -> Sequence[Row]:
        return (await self.execute(statement, given)).all()

    async def row(self, statement: Executable, /, **given: object) -> Row | None:
        return (await self.execute(statement, given)).first()

    async def value(self, statement: Executable, /, **given: object) -> Any:
        return (await self.execute(statement, given)).scalar()


class Transaction(Queries):
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection
        self.announcements: list[Callable[[], object]] = []

    async def execute(
        self, statement: Executable, given: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        return await self._connection.execute(statement, given)

    def after_commit(self, announce: Callable[[], object]) -> None:
        self.announcements.append(announce)


class Database(Queries):
    """Statements run here commit by themselves."""

    def __init__(self, url: str, connections: int, deadline_s: float) -> None:
        """`connections` counts the one that is reserved for moves, so it is two at least."""
        self._deadline_s = deadline_s
        self._outage = Outage("postgres")
        self._answered_at = monotonic()
        self._probe: asyncio.Task[None] | None = None
        """Runs while Postgres is silent. Meanwhile every other call fails at once."""
        self._connections = Connections(url, connections - 1, patience_s=deadline_s * 3)

    async def __aenter__(self) -> "Database":
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._probe:
            self._probe.cancel()
            await asyncio.wait([self._probe])
        await self._connections.close()

    async def execute(
        self, statement: Executable, given: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        async with self._pooled() as connection:
            return await connection.execute(statement, given)

    def after_commit(self, announce: Callable[[], object]) -> None:
        announce()

    @asynccontextmanager
    async def reserved(self) -> AsyncIterator[DriverConnection]:
        """For the move writer alone, which therefore never queues for a connection."""
        async with self._guarded():
            try:
                yield await self._connections.reserved()
            except _UNANSWERED:
                self._connections.drop_reserved()
                raise

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        """Lock races first, then games, then players in id order."""
        return self._begin(isolation_level="READ COMMITTED")

    def snapshot(self) -> AbstractAsyncContextManager[Queries]:
        """Several reads that see the same moment."""
        return self._begin(isolation_level="REPEATABLE READ", postgresql_readonly=True)

    @asynccontextmanager
    async def _begin(self, **options: Any) -> AsyncIterator[Transaction]:
        async with self._pooled() as connection:
            transaction = Transaction(await connection.execution_options(**options))
            yield transaction
            await connection.commit()
        for announce in transaction.announcements:
            announce()

    @asynccontextmanager
    async def _pooled(self) -> AsyncIterator[AsyncConnection]:
        async with self._guarded(), self._connections.turns:
            connection = await self._connections.engine.connect()
            try:
                yield connection
            except BaseException as error:
                if isinstance(_cause(error), _UNANSWERED):
                    await connection.invalidate()  # Closing it would wait for a rollback.
                raise
            finally:
                await connection.close()

    @asynccontextmanager
    async def _guarded(self) -> AsyncIterator[None]:
        if self._probe and self._probe is not asyncio.current_task():
            # Or a socket's queued moves would each wait out a deadline of their own, and the
            # abandoned connections would pile up for Postgres to accept when it wakes.
            self._outage.note(TimeoutError())
            raise _unavailable()
        try:
            async with asyncio.timeout(self._deadline_s):
                yield
        except (DBAPIError, asyncpg.PostgresError, *_OUTAGES) as error:
            raise self._explain(_cause(error)) from None
        self._answered_at = monotonic()
        self._outage.end()

    def _explain(self, error: BaseException) -> BaseException:
        if isinstance(error, asyncpg.TransactionRollbackError):
            # A deadlock is a fault of ours and no outage, but sending again will get through.
            log.error("transaction rolled back", exc_info=error)
            return UnavailableError("This clashed with another change")
        if not isinstance(error, _OUTAGES):
            return _without_values(error)
        self._outage.note(error)
        # After a failover the idle ones are dead too, and each would cost a deadline to try.
        self._connections.distrust_all()
        # One slow statement among quick ones is no reason to turn the others away.
        silent = monotonic() - self._answered_at > self._deadline_s / 2
        if isinstance(error, TimeoutError) and silent and not self._probe:
            self._probe = asyncio.create_task(self._wait_for_an_answer(), context=Context())
        return _unavailable()

    async def _wait_for_an_answer(self) -> None:
        try:
            while True:
                with suppress(UnavailableError):
                    await self.execute(PING)
                    return
                await asyncio.sleep(_PROBE_PAUSE_S)
        finally:
            self._probe = None


def _cause(error: BaseException) -> BaseException:
    """asyncpg's own error, which tells more kinds apart than SQLAlchemy's wrappers do."""
    while isinstance(error, DBAPIError) and error.orig:
        error = error.orig.__cause__ or error.orig
    return error


def _without_values(error: BaseException) -> BaseException:
    """Errors get logged, and the row or argument that one quotes may hold a secret seed."""
    message = str(error.args[0])
    if isinstance(error, asyncpg.DataError):
        message = re.split('[:"]', message)[0]
    return type(error)(message).with_traceback(error.__traceback__)


def _unavailable() -> UnavailableError:
    return UnavailableError("The database is not answering")
