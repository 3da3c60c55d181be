"""Runs statements on Postgres. Each call has a deadline, and an outage is an `UnavailableError`."""

import asyncio
import math
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Hashable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from contextvars import Context
from typing import Any, TypeAlias

import asyncpg
import sqlalchemy
import structlog
from sqlalchemy import CursorResult, Executable
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.pace import Pace
from pyramid_solitaire.infra.postgres.application_names import WORKER
from pyramid_solitaire.infra.postgres.connections import Connections
from pyramid_solitaire.infra.postgres.primary import DriverConnection
from pyramid_solitaire.infra.postgres.turns import Turns
from pyramid_solitaire.infra.postgres.watchdog import BUSY_FACTOR, Wait, Watchdog
from pyramid_solitaire.infra.postgres.writability import WRITE_ERRORS, Writability
from pyramid_solitaire.infra.store_errors import ErrorLog, OutageLog
from pyramid_solitaire.wire.errors import UnavailableError

log = structlog.get_logger()

Row: TypeAlias = sqlalchemy.Row[*tuple[Any, ...]]
Arguments: TypeAlias = Mapping[str, Any]

_RETRY_S = 0.1
_OUTAGE_ERRORS = (
    OSError,  # Timeouts included.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.InvalidTransactionStateError,  # Such as a transaction ended for idling.
)
_BUSY_ERRORS = (asyncpg.QueryCanceledError, asyncpg.LockNotAvailableError)


class Queries(ABC):
    """Somewhere to run statements: the database, or a transaction on it."""

    @abstractmethod
    async def execute(
        self, statement: Executable, arguments: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        """Given a non-empty list of arguments, runs the statement for each, in one round trip."""

    @abstractmethod
    def after_commit(self, callback: Callable[[], object]) -> None:
        """Delays `callback`, such as a notification of a change, until the change is committed."""

    async def rows(self, statement: Executable, /, **arguments: object) -> Sequence[Row]:
        return (await self.execute(statement, arguments)).all()

    async def row(self, statement: Executable, /, **arguments: object) -> Row | None:
        return (await self.execute(statement, arguments)).first()

    async def value(self, statement: Executable, /, **arguments: object) -> Any:
        return (await self.execute(statement, arguments)).scalar()


class Transaction(Queries):
    def __init__(self, connection: AsyncConnection, pace: Pace | None) -> None:
        self._connection = connection
        self._pace = pace
        self.commit_callbacks: list[Callable[[], object]] = []

    async def execute(
        self, statement: Executable, arguments: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        if self._pace:
            await self._pace.keep()
        return await self._connection.execute(statement, arguments)

    def after_commit(self, callback: Callable[[], object]) -> None:
        self.commit_callbacks.append(callback)


class Database(Queries):
    """A statement that is run outside `transaction` commits at once."""

    def __init__(
        self, url: str, connections: int, deadline_s: float, application_name: str = WORKER
    ) -> None:
        """`connections` includes the connection reserved for moves, so it must be 2 or more."""
        self._connections = Connections(
            url, connections - 1, deadline_s * BUSY_FACTOR, application_name
        )
        self._turns = Turns(connections - 1)
        self._row_locks = KeyedSemaphore()
        self._statement_limits = KeyedSemaphore(limit=math.ceil(connections / 3))
        """One statement may use a third of the connections, so a slow one cannot take them all."""
        self._reserved_lock = asyncio.Lock()
        self._watchdog = Watchdog(deadline_s, self._ping_soon)
        self._outage = OutageLog("postgres")
        self._writability = Writability(self._connections.invalidate_all)
        self._busy_errors = ErrorLog("postgres")
        self._tasks: list[asyncio.Task[None]] = []
        self._ping_task: asyncio.Task[None] | None = None
        self._failing_fast = False
        """Set while Postgres is silent. Until it answers the ping, other calls fail at once."""
        self.urgent: Queries = _Urgent(self)
        """For statements that a move waits on. They skip the queue for connections."""
        self.pace = Pace()
        """Throttles the statements that are not urgent."""

    async def __aenter__(self) -> "Database":
        watchers = self._watchdog.run(), self._writability.watch(self.urgent.value)
        self._tasks = [asyncio.create_task(each, context=Context()) for each in watchers]
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [*self._tasks, *filter(None, [self._ping_task])]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await self._connections.close()

    async def execute(
        self,
        statement: Executable,
        arguments: Arguments | Sequence[Arguments] | None = None,
        *,
        urgent: bool = False,
    ) -> CursorResult[Any]:
        if not urgent:
            await self.pace.keep()
        limit = nullcontext() if urgent else self._statement_limits[id(statement)]
        async with self._with_deadline() as wait, limit, self._pooled(wait, urgent) as connection:
            return await connection.execute(statement, arguments)

    def after_commit(self, callback: Callable[[], object]) -> None:
        callback()

    async def yield_to_urgent(self) -> None:
        """Call before long work that can wait.

        A move that ends a game takes nine round trips or more, and that work would delay each.
        """
        await self._turns.give_way()

    async def check(self) -> None:
        """Raises unless Postgres answers and accepts writes."""
        await self._writability.check(self.urgent.value)

    @asynccontextmanager
    async def reserved(self) -> AsyncIterator[DriverConnection]:
        """The connection reserved for moves, so that they never queue behind other statements."""
        async with self._with_deadline(extendable=False) as wait, self._reserved_lock:
            try:
                if connection := await self._reserved_if_allowed():
                    yield connection
                    return
            except BaseException as error:
                if _breaks_connection(error):
                    self._connections.drop_reserved()
                raise
            async with self._pooled(wait, urgent=True) as pooled:
                borrowed: Any = (await pooled.get_raw_connection()).driver_connection
                yield borrowed

    def transaction(
        self, lock_key: Hashable = None, *, urgent: bool = False
    ) -> AbstractAsyncContextManager[Transaction]:
        """Lock races first, then games, then players in id order.

        `lock_key` identifies the row that is locked first. A worker's transactions with the same
        key wait for each other before they take a connection, so a busy row cannot drain the pool.
        """
        row_lock = self._row_locks[lock_key] if lock_key else nullcontext()
        return self._begin(row_lock, urgent, isolation_level="READ COMMITTED")

    def snapshot(self) -> AbstractAsyncContextManager[Queries]:
        """A read-only transaction whose statements all see the same snapshot."""
        limit = self._statement_limits["snapshots"]
        return self._begin(
            limit, False, isolation_level="REPEATABLE READ", postgresql_readonly=True
        )

    @asynccontextmanager
    async def _begin(
        self, gate: AbstractAsyncContextManager[None], urgent: bool, **options: Any
    ) -> AsyncIterator[Transaction]:
        async with self._with_deadline() as wait, gate, self._pooled(wait, urgent) as connection:
            await connection.execution_options(**options)
            transaction = Transaction(connection, None if urgent else self.pace)
            yield transaction
            await connection.commit()
        for callback in transaction.commit_callbacks:
            callback()

    @asynccontextmanager
    async def _pooled(self, wait: Wait, urgent: bool) -> AsyncIterator[AsyncConnection]:
        connection = await self._check_out(urgent)
        wait.connected_tick = wait.ticks
        try:
            yield connection
        except BaseException as error:
            if _breaks_connection(_driver_error(error)):
                await connection.invalidate()  # Closing it would wait for a rollback.
            raise
        finally:
            try:
                await connection.close()
            finally:
                self._turns.give_back(urgent)

    async def _check_out(self, urgent: bool) -> AsyncConnection:
        while True:
            await self._turns.take(urgent)
            try:
                return await self._connections.engine.connect()
            except BaseException as error:
                at_limit = isinstance(_driver_error(error), asyncpg.TooManyConnectionsError)
                if at_limit:
                    self._shrink_pool(_driver_error(error))
                self._turns.give_back(urgent)
                if not at_limit:
                    raise
            if not self._connections.open_count:
                await asyncio.sleep(_RETRY_S)

    async def _reserved_if_allowed(self) -> "DriverConnection | None":
        try:
            return await self._connections.reserved(may_open=not self._turns.lowered)
        except asyncpg.TooManyConnectionsError as error:
            self._shrink_pool(error)
            return None

    def _shrink_pool(self, refusal: BaseException) -> None:
        """Postgres is at its connection limit, so callers queue for the open connections."""
        self._busy_errors.record(refusal)
        self._turns.lower(self._connections.open_count)

    @asynccontextmanager
    async def _with_deadline(self, *, extendable: bool = True) -> AsyncIterator[Wait]:
        if self._failing_fast and self._ping_task is not asyncio.current_task():
            # Otherwise each of a socket's queued moves would wait for a full deadline, and
            # abandoned connections would pile up for Postgres to accept when it comes back.
            self._outage.record(TimeoutError())
            raise _unavailable()
        wait = Wait(asyncio.timeout(None), extendable)
        self._watchdog.waits.add(wait)
        try:
            async with wait.timeout:
                yield wait
        except (DBAPIError, asyncpg.PostgresError, *_OUTAGE_ERRORS) as error:
            raise self._translate_error(_driver_error(error), wait) from None
        finally:
            self._watchdog.waits.discard(wait)
        self._failing_fast = False
        self._watchdog.answered()
        self._outage.end()

    def _translate_error(self, error: BaseException, wait: Wait) -> BaseException:
        if isinstance(error, asyncpg.TransactionRollbackError):
            # A deadlock is our bug and not an outage, but a retry will succeed.
            log.error("transaction rolled back", exc_info=error)
            return UnavailableError("This clashed with another change")
        if isinstance(error, WRITE_ERRORS):
            return self._writability.record_error(error)
        timed_out, silent = isinstance(error, TimeoutError), self._watchdog.postgres_silent
        queued = wait.extendable and wait.connected_tick is None
        if isinstance(error, _BUSY_ERRORS) or (timed_out and queued and not silent):
            self._busy_errors.record(error)
            return UnavailableError("The database is too busy")
        if not isinstance(error, _OUTAGE_ERRORS):
            return _without_values(error)
        self._outage.record(error)
        # After a failover the idle connections are dead too, and each would cost a deadline to try.
        self._connections.invalidate_all()
        if timed_out and silent:
            self._failing_fast = True
            self._ping_soon()
        return _unavailable()

    def _ping_soon(self) -> None:
        if not self._ping_task:
            self._ping_task = asyncio.create_task(self._ping(), context=Context())

    async def _ping(self) -> None:
        """Uses the reserved connection, because all the others may be waiting for locks."""
        try:
            while True:
                with suppress(UnavailableError):
                    async with self.reserved() as connection:
                        await connection.execute("SELECT 1")
                if not self._failing_fast:
                    return
                await asyncio.sleep(_RETRY_S)
        finally:
            self._ping_task, self._failing_fast = None, False


class _Urgent(Queries):
    def __init__(self, database: Database) -> None:
        self._database = database

    async def execute(
        self, statement: Executable, arguments: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        return await self._database.execute(statement, arguments, urgent=True)

    def after_commit(self, callback: Callable[[], object]) -> None:
        callback()


def _breaks_connection(error: BaseException) -> bool:
    lost = isinstance(error, (asyncio.CancelledError, *_OUTAGE_ERRORS))
    return lost and not isinstance(error, (*_BUSY_ERRORS, *WRITE_ERRORS))


def _driver_error(error: BaseException) -> BaseException:
    """Unwraps asyncpg's error, whose classes are more specific than SQLAlchemy's."""
    while isinstance(error, DBAPIError) and error.orig:
        error = error.orig.__cause__ or error.orig
    return error


def _without_values(error: BaseException) -> BaseException:
    """Strips the row or argument that an error quotes, so that no secret seed is logged."""
    message = str(error.args[0])
    if isinstance(error, asyncpg.DataError):
        message = re.split('[:"]', message)[0]
    return type(error)(message).with_traceback(error.__traceback__)


def _unavailable() -> UnavailableError:
    return UnavailableError("The database is not answering")
