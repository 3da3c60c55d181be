"""Runs statements on Postgres. Every use has a deadline, and every outage is one error."""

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
from pyramid_solitaire.infra.postgres.watchdog import PATIENCE, Wait, Watchdog
from pyramid_solitaire.infra.postgres.writability import WRITE_REFUSALS, Writability
from pyramid_solitaire.infra.store_errors import ErrorLog, OutageLog
from pyramid_solitaire.wire.errors import UnavailableError

log = structlog.get_logger()

Row: TypeAlias = sqlalchemy.Row[*tuple[Any, ...]]
Arguments: TypeAlias = Mapping[str, Any]

_RETRY_S = 0.1
_OUTAGES = (
    OSError,  # Timeouts included.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.InvalidTransactionStateError,  # Such as a transaction ended for idling.
)
_SLOW = (asyncpg.QueryCanceledError, asyncpg.LockNotAvailableError)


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
    def __init__(self, connection: AsyncConnection, pace: Pace | None) -> None:
        self._connection = connection
        self._pace = pace
        self.announcements: list[Callable[[], object]] = []

    async def execute(
        self, statement: Executable, given: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        if self._pace:
            await self._pace.keep()
        return await self._connection.execute(statement, given)

    def after_commit(self, announce: Callable[[], object]) -> None:
        self.announcements.append(announce)


class Database(Queries):
    """Statements run here commit by themselves."""

    def __init__(
        self, url: str, connections: int, deadline_s: float, application_name: str = WORKER
    ) -> None:
        """`connections` counts the one that is reserved for moves, so it is two at least."""
        self._connections = Connections(
            url, connections - 1, deadline_s * PATIENCE, application_name
        )
        self._turns = Turns(connections - 1)
        self._subjects = KeyedSemaphore()
        self._shares = KeyedSemaphore(limit=math.ceil(connections / 3))
        """A statement that has turned slow must leave connections for the others."""
        self._reserved_turn = asyncio.Lock()
        self._watchdog = Watchdog(deadline_s, self._ping_soon)
        self._outage = OutageLog("postgres")
        self._writes = Writability(self._connections.distrust_all)
        self._crowding = ErrorLog("postgres")
        self._tasks: list[asyncio.Task[None]] = []
        self._pinging: asyncio.Task[None] | None = None
        self._given_up = False
        """Postgres is silent. Until it answers the ping, every other call fails at once."""
        self.urgent: Queries = _Urgent(self)
        """For statements that a move waits on. They pass the queue."""
        self.pace = Pace()
        """Every other statement keeps to it."""

    async def __aenter__(self) -> "Database":
        watchers = self._watchdog.run(), self._writes.watch(self.urgent.value)
        self._tasks = [asyncio.create_task(each, context=Context()) for each in watchers]
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [*self._tasks, *filter(None, [self._pinging])]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await self._connections.close()

    async def execute(
        self,
        statement: Executable,
        given: Arguments | Sequence[Arguments] | None = None,
        *,
        urgent: bool = False,
    ) -> CursorResult[Any]:
        if not urgent:
            await self.pace.keep()
        share = nullcontext() if urgent else self._shares[id(statement)]
        async with self._guarded() as wait, share, self._pooled(wait, urgent) as connection:
            return await connection.execute(statement, given)

    def after_commit(self, announce: Callable[[], object]) -> None:
        announce()

    async def yield_to_urgent(self) -> None:
        """Comes before work that is long but can wait.

        A move that ends a game takes nine round trips or more, and each would wait behind it.
        """
        await self._turns.give_way()

    async def check(self) -> None:
        """Raises unless Postgres answers, and takes writes."""
        await self._writes.check(self.urgent.value)

    @asynccontextmanager
    async def reserved(self) -> AsyncIterator[DriverConnection]:
        """For the move writer, which therefore never queues for a connection."""
        async with self._guarded(patient=False) as wait, self._reserved_turn:
            try:
                if connection := await self._reserved_if_allowed():
                    yield connection
                    return
            except BaseException as error:
                if _went_unanswered(error):
                    self._connections.drop_reserved()
                raise
            async with self._pooled(wait, urgent=True) as pooled:
                borrowed: Any = (await pooled.get_raw_connection()).driver_connection
                yield borrowed

    def transaction(
        self, lock_key: Hashable = None, *, urgent: bool = False
    ) -> AbstractAsyncContextManager[Transaction]:
        """Lock races first, then games, then players in id order.

        `lock_key` names the row that it locks first. Transactions about one row wait for each other
        in this worker, and so hold one connection between them.
        """
        subject = self._subjects[lock_key] if lock_key else nullcontext()
        return self._begin(subject, urgent, isolation_level="READ COMMITTED")

    def snapshot(self) -> AbstractAsyncContextManager[Queries]:
        """Several reads that see the same moment."""
        share = self._shares["snapshots"]
        return self._begin(
            share, False, isolation_level="REPEATABLE READ", postgresql_readonly=True
        )

    @asynccontextmanager
    async def _begin(
        self, first: AbstractAsyncContextManager[None], urgent: bool, **options: Any
    ) -> AsyncIterator[Transaction]:
        async with self._guarded() as wait, first, self._pooled(wait, urgent) as connection:
            await connection.execution_options(**options)
            transaction = Transaction(connection, None if urgent else self.pace)
            yield transaction
            await connection.commit()
        for announce in transaction.announcements:
            announce()

    @asynccontextmanager
    async def _pooled(self, wait: Wait, urgent: bool) -> AsyncIterator[AsyncConnection]:
        connection = await self._check_out(urgent)
        wait.connected_at = wait.beats
        try:
            yield connection
        except BaseException as error:
            if _went_unanswered(_cause(error)):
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
                crowded = isinstance(_cause(error), asyncpg.TooManyConnectionsError)
                if crowded:
                    self._make_do(_cause(error))
                self._turns.give_back(urgent)
                if not crowded:
                    raise
            if not self._connections.pooled:
                await asyncio.sleep(_RETRY_S)

    async def _reserved_if_allowed(self) -> "DriverConnection | None":
        try:
            return await self._connections.reserved(may_open=not self._turns.lowered)
        except asyncpg.TooManyConnectionsError as error:
            self._make_do(error)
            return None

    def _make_do(self, refusal: BaseException) -> None:
        """Postgres has no connection to spare, so callers queue for those that are open."""
        self._crowding.record(refusal)
        self._turns.lower(self._connections.pooled)

    @asynccontextmanager
    async def _guarded(self, *, patient: bool = True) -> AsyncIterator[Wait]:
        if self._given_up and self._pinging is not asyncio.current_task():
            # Or a socket's queued moves would each wait out a deadline of their own, and the
            # abandoned connections would pile up for Postgres to accept when it wakes.
            self._outage.record(TimeoutError())
            raise _unavailable()
        wait = Wait(asyncio.timeout(None), patient)
        self._watchdog.waits.add(wait)
        try:
            async with wait.timeout:
                yield wait
        except (DBAPIError, asyncpg.PostgresError, *_OUTAGES) as error:
            raise self._explain(_cause(error), wait) from None
        finally:
            self._watchdog.waits.discard(wait)
        self._given_up = False
        self._watchdog.answered()
        self._outage.end()

    def _explain(self, error: BaseException, wait: Wait) -> BaseException:
        if isinstance(error, asyncpg.TransactionRollbackError):
            # A deadlock is a fault of ours and no outage, but sending again will get through.
            log.error("transaction rolled back", exc_info=error)
            return UnavailableError("This clashed with another change")
        if isinstance(error, WRITE_REFUSALS):
            return self._writes.refused(error)
        timed_out, silent = isinstance(error, TimeoutError), self._watchdog.silent
        queued = wait.patient and wait.connected_at is None
        if isinstance(error, _SLOW) or (timed_out and queued and not silent):
            self._crowding.record(error)
            return UnavailableError("The database is too busy")
        if not isinstance(error, _OUTAGES):
            return _without_values(error)
        self._outage.record(error)
        # After a failover the idle ones are dead too, and each would cost a deadline to try.
        self._connections.distrust_all()
        if timed_out and silent:
            self._given_up = True
            self._ping_soon()
        return _unavailable()

    def _ping_soon(self) -> None:
        if not self._pinging:
            self._pinging = asyncio.create_task(self._ping(), context=Context())

    async def _ping(self) -> None:
        """On the reserved connection, since every other may be waiting for a lock."""
        try:
            while True:
                with suppress(UnavailableError):
                    async with self.reserved() as connection:
                        await connection.execute("SELECT 1")
                if not self._given_up:
                    return
                await asyncio.sleep(_RETRY_S)
        finally:
            self._pinging, self._given_up = None, False


class _Urgent(Queries):
    def __init__(self, database: Database) -> None:
        self._database = database

    async def execute(
        self, statement: Executable, given: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        return await self._database.execute(statement, given, urgent=True)

    def after_commit(self, announce: Callable[[], object]) -> None:
        announce()


def _went_unanswered(error: BaseException) -> bool:
    """If so, its connection is of no more use."""
    lost = isinstance(error, (asyncio.CancelledError, *_OUTAGES))
    return lost and not isinstance(error, (*_SLOW, *WRITE_REFUSALS))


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
