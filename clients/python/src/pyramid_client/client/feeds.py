"""A player's events, each once and in order, from a place that a later process can go on from."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, suppress
from typing import Self

from pyramid_client._keys import place_of
from pyramid_client.async_socket import AsyncSocket
from pyramid_client.errors import SocketClosedError
from pyramid_client.models import Event, Invitations
from pyramid_client.sync_socket import Socket


class _Place:
    """How far a reader has come."""

    def __init__(self, after: Event | str | int | None) -> None:
        self._after = None if after is None else str(place_of(after))
        self._invited: deque[Event] = deque()
        self._invited_until: str | None = None
        self._opened = False

    @property
    def after(self) -> str | None:
        """Store it once you have dealt with an event. A feed opened with it gives the next one."""
        # Open invitations are older than the feed, so their ids would bring back what came since.
        return self._after if self._invited else self._invited_until or self._after

    def _begin_with(self, invitations: Invitations) -> str:
        """The socket could send them too, but not say where to go on from after a cut."""
        self._invited, self._invited_until = deque(invitations.items), invitations.after
        return invitations.after

    def _refuse_unless_opened(self) -> None:
        """Or a loop over it would end at once, as if nothing were wrong."""
        if not self._opened:
            raise SocketClosedError("The feed is not open; use it in a `with` block")

    def _next_invitation(self) -> Event:
        event = self._invited.popleft()
        self._after = event.id
        return event

    def _pass(self, event: object) -> Event:
        assert isinstance(event, Event)  # Its socket watches nothing else.
        self._after, self._invited_until = event.id, None
        return event


class Feed(_Place):
    """Once open it outlasts any outage, as a socket does."""

    def __init__(
        self,
        socket: Socket,
        after: Event | str | int | None,
        read_invitations: Callable[[], Invitations],
    ) -> None:
        super().__init__(after)
        self._socket, self._read_invitations = socket, read_invitations

    def __enter__(self) -> Self:
        after = self._begin_with(self._read_invitations()) if self.after is None else self.after
        with ExitStack() as stack:
            stack.enter_context(self._socket).watch_events(after)
            stack.pop_all()
        self._opened = True
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    @property
    def connected(self) -> bool:
        return self._socket.connected

    def receive(self, timeout_s: float | None = None) -> Event:
        """The next event. Raises `TimeoutError` if none comes in time."""
        if self._invited:
            return self._next_invitation()
        return self._pass(self._socket.receive(timeout_s))

    def __iter__(self) -> Iterator[Event]:
        self._refuse_unless_opened()
        with suppress(SocketClosedError):
            while True:
                yield self.receive()


class AsyncFeed(_Place):
    """The same as `Feed`, to be awaited."""

    def __init__(
        self,
        socket: AsyncSocket,
        after: Event | str | int | None,
        read_invitations: Callable[[], Awaitable[Invitations]],
    ) -> None:
        super().__init__(after)
        self._socket, self._read_invitations = socket, read_invitations

    async def __aenter__(self) -> Self:
        after = self.after
        if after is None:
            after = self._begin_with(await self._read_invitations())
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(self._socket)
            await self._socket.watch_events(after)
            stack.pop_all()
        self._opened = True
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._socket.close()

    @property
    def connected(self) -> bool:
        return self._socket.connected

    async def receive(self, timeout_s: float | None = None) -> Event:
        if self._invited:
            return self._next_invitation()
        return self._pass(await self._socket.receive(timeout_s))

    async def __aiter__(self) -> AsyncIterator[Event]:
        self._refuse_unless_opened()
        with suppress(SocketClosedError):
            while True:
                yield await self.receive()
