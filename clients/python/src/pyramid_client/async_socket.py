"""Live games, races and events, over a WebSocket that mends itself."""

import asyncio
import datetime as dt
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import Any, Self, TypeAlias, TypeVar

from pyramid_client import errors
from pyramid_client._connection import EVENTS, Connection, Frame, Message, Subject
from pyramid_client._keys import code_of, id_of, place_of
from pyramid_client.models import Event, Game, Player, Race, WatchedTables
from pyramid_client.retries import Retries, wait_or_raise

Result = TypeVar("Result")
Snapshot: TypeAlias = Game | Race | WatchedTables


def _game(game: Game | str) -> Subject:
    return Subject("game_id", id_of(game))


def _race(race: Race | str) -> Subject:
    return Subject("race_code", code_of(race))


def _tables(race: Race | str) -> Subject:
    return Subject("race_code", code_of(race), tables=True)


class AsyncSocket:
    """Once open it reconnects for as long as it takes, and only a refused token ends it."""

    def __init__(
        self, url: str, token: str | None, *, timeout_s: float, retries: Retries, **options: Any
    ) -> None:
        self.player: Player | None = None
        self._timeout_s, self._retries = timeout_s, retries
        self._connection = Connection(url, token, retries, options, self._note)
        self._running: asyncio.Task[None] | None = None
        self._newest: dict[Subject, Any] = {}
        self._unread: dict[Subject, Snapshot] = {}
        self._events: deque[Event] = deque()
        self._last_event_id = ""
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self._connection.run())
        try:
            await self._while_open(self._connection.opened.wait)
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.gather(self._running, return_exceptions=True)

    @property
    def connected(self) -> bool:
        """False while it is reconnecting."""
        return self._connection.connected

    async def move(self, game: Game, move: str) -> Game:
        """Plays `move` on this very snapshot, once, however often the connection drops."""
        subject = _game(game)
        try:
            reply = await self._ask(
                {**subject.message("move"), "move": move, "version": game.version}
            )
        except errors.StaleVersionError:
            # The server now refuses this game's moves until it sees a watch.
            await self._ask(subject.message("watch"))
            if subject not in self._connection.watches:
                await self._ask(subject.message("unwatch"))
            raise
        assert reply.game
        return reply.game

    async def watch_game(
        self,
        game: Game | str,
        *,
        until: Callable[[Game], object] | None = None,
        timeout_s: float | None = None,
    ) -> Game:
        """Follows one of your games. Gives it as it is now, or as soon as `until` holds of it.

        Raises `TimeoutError` if `until` does not hold in time. The watch stays.
        """
        return await self._watch(_game(game), until, timeout_s)

    async def watch_race(
        self,
        race: Race | str,
        *,
        until: Callable[[Race], object] | None = None,
        timeout_s: float | None = None,
    ) -> Race:
        """Follows any race, as `watch_game` follows a game."""
        return await self._watch(_race(race), until, timeout_s)

    async def watch_tables(
        self,
        race: Race | str,
        *,
        until: Callable[[WatchedTables], object] | None = None,
        timeout_s: float | None = None,
    ) -> WatchedTables:
        """Follows every racer's cards, if you may see them. The race is a watch of its own."""
        return await self._watch(_tables(race), until, timeout_s)

    async def watch_events(self, after: Event | str | int) -> None:
        """`receive` then gives each of your events since `after`, once and in order.

        `client.events.invitations().after` is the present, and 0 the oldest that is kept.
        """
        if EVENTS in self._connection.watches:
            await self.unwatch_events()  # Or its pushes would run ahead of the new watch's.
        self._connection.events_after = place_of(after)
        await self._begin(EVENTS)

    async def unwatch_game(self, game: Game | str) -> None:
        await self._unwatch(_game(game))

    async def unwatch_race(self, race: Race | str) -> None:
        await self._unwatch(_race(race))

    async def unwatch_tables(self, race: Race | str) -> None:
        await self._unwatch(_tables(race))

    async def unwatch_events(self) -> None:
        await self._unwatch(EVENTS)

    async def ping(self) -> dt.datetime:
        """The server's time."""
        reply = await self._ask({"type": "ping"})
        assert reply.server_time
        return reply.server_time

    async def receive(self, timeout_s: float | None = None) -> Snapshot | Event:
        """The next event or snapshot. If you fall behind, older snapshots are skipped.

        Raises `TimeoutError` if nothing changes in time.
        """
        async with asyncio.timeout(timeout_s):
            while not (self._events or self._unread):
                await self._while_open(self._changed.wait)
        if self._events:
            return self._events.popleft()
        return self._unread.pop(next(iter(self._unread)))

    async def __aiter__(self) -> AsyncIterator[Snapshot | Event]:
        with suppress(errors.SocketClosedError):
            while True:
                yield await self.receive()

    async def _watch(
        self, subject: Subject, until: Callable[[Result], object] | None, timeout_s: float | None
    ) -> Result:
        await self._begin(subject)
        async with asyncio.timeout(timeout_s):
            while subject in self._newest:
                newest: Result = self._newest[subject]
                if until is None or until(newest):
                    return newest
                await self._while_open(self._changed.wait)
        raise errors.PyramidError(f"{subject.value} is no longer watched")

    async def _begin(self, subject: Subject) -> None:
        known = subject in self._connection.watches
        self._connection.watches.add(subject)
        try:
            await self._ask(self._connection.watch_message(subject))
        except BaseException:
            if not known:
                self._forget(subject)
            raise

    async def _unwatch(self, subject: Subject) -> None:
        self._forget(subject)
        await self._ask(subject.message("unwatch"))

    def _forget(self, subject: Subject) -> None:
        self._connection.watches.discard(subject)
        self._newest.pop(subject, None)
        self._unread.pop(subject, None)
        if subject == EVENTS:
            self._events.clear()
            self._last_event_id = ""
        self._wake()

    async def _ask(self, message: Message) -> Frame:
        failures = count(1)
        while True:
            try:
                async with asyncio.timeout(self._timeout_s):
                    return await self._while_open(lambda: self._connection.ask(message))
            except TimeoutError:
                raise errors.UnreachableError(f"No reply in {self._timeout_s:g} s") from None
            except errors.RetryLaterError as error:
                await asyncio.sleep(wait_or_raise(self._retries, error, next(failures)))

    async def _while_open(self, begin: Callable[[], Awaitable[Result]]) -> Result:
        """Waits for the work, unless the connection ends for good first, and then raises why."""
        running = self._running
        if running and not running.done():
            work = asyncio.ensure_future(begin())
            try:
                await asyncio.wait([work, running], return_when=asyncio.FIRST_COMPLETED)
                if work.done():
                    return work.result()
            finally:
                work.cancel()
        if running and not running.cancelled():
            running.result()
        raise errors.SocketClosedError("The socket is not open; use it in a `with` block")

    def _note(self, frame: Frame) -> None:
        if frame.type == "welcome":
            self.player = frame.player
        elif frame.game:
            self._keep(_game(frame.game), frame.game)
        elif frame.race:
            self._keep(_race(frame.race), frame.race)
        elif frame.race_code and frame.items is not None:
            self._keep(_tables(frame.race_code), WatchedTables(frame.items, frame.race_code))
        elif frame.event:
            self._queue(frame.event)

    def _queue(self, event: Event) -> None:
        # A watch that had no reply is resent as it was, and then repeats events. Ids sort as text.
        if EVENTS in self._connection.watches and event.id > self._last_event_id:
            self._connection.events_after = self._last_event_id = event.id
            self._events.append(event)
            self._wake()

    def _keep(self, subject: Subject, snapshot: Snapshot) -> None:
        # After a reconnection, another worker may be a moment behind.
        held = self._newest.get(subject)
        is_news = (
            held is None or isinstance(snapshot, WatchedTables) or snapshot.version >= held.version
        )
        if is_news and subject in self._connection.watches:
            self._newest[subject] = self._unread[subject] = snapshot
            self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
