"""Live games and races, over a WebSocket that mends itself."""

import asyncio
import datetime as dt
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from itertools import count
from typing import Any, Self, TypeVar

from pyramid_client import errors
from pyramid_client._connection import Connection, Frame, Message, Subject
from pyramid_client._keys import code_of, id_of
from pyramid_client.models import Game, Player, Race
from pyramid_client.retries import Retries, wait_or_raise

Result = TypeVar("Result")


def _game(game: Game | str) -> Subject:
    return Subject("game_id", id_of(game))


def _race(race: Race | str) -> Subject:
    return Subject("race_code", code_of(race))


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
        self._unread: dict[Subject, Game | Race] = {}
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

    async def unwatch_game(self, game: Game | str) -> None:
        await self._unwatch(_game(game))

    async def unwatch_race(self, race: Race | str) -> None:
        await self._unwatch(_race(race))

    async def ping(self) -> dt.datetime:
        """The server's time."""
        reply = await self._ask({"type": "ping"})
        assert reply.server_time
        return reply.server_time

    async def receive(self, timeout_s: float | None = None) -> Game | Race:
        """The next snapshot of anything watched; the newest only, if you have fallen behind.

        Raises `TimeoutError` if nothing changes in time.
        """
        async with asyncio.timeout(timeout_s):
            while not self._unread:
                await self._while_open(self._changed.wait)
        return self._unread.pop(next(iter(self._unread)))

    async def __aiter__(self) -> AsyncIterator[Game | Race]:
        with suppress(errors.SocketClosedError):
            while True:
                yield await self.receive()

    async def _watch(
        self, subject: Subject, until: Callable[[Result], object] | None, timeout_s: float | None
    ) -> Result:
        known = subject in self._connection.watches
        self._connection.watches.add(subject)
        try:
            await self._ask(subject.message("watch"))
        except BaseException:
            if not known:
                self._forget(subject)
            raise
        async with asyncio.timeout(timeout_s):
            while subject in self._newest:
                newest: Result = self._newest[subject]
                if until is None or until(newest):
                    return newest
                await self._while_open(self._changed.wait)
        raise errors.PyramidError(f"{subject.value} is no longer watched")

    async def _unwatch(self, subject: Subject) -> None:
        self._forget(subject)
        await self._ask(subject.message("unwatch"))

    def _forget(self, subject: Subject) -> None:
        self._connection.watches.discard(subject)
        self._newest.pop(subject, None)
        self._unread.pop(subject, None)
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

    def _keep(self, subject: Subject, snapshot: Game | Race) -> None:
        # After a reconnection, another worker may be a moment behind.
        held = self._newest.get(subject)
        is_news = held is None or snapshot.version >= held.version
        if is_news and subject in self._connection.watches:
            self._newest[subject] = self._unread[subject] = snapshot
            self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
