"""A player's events, each once and in order, with a cursor that a later process can resume from."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, suppress
from typing import Self

from pyramid_client._arguments import event_id_of
from pyramid_client.async_socket import AsyncSocket
from pyramid_client.errors import SocketClosedError
from pyramid_client.models import Event, Invitations
from pyramid_client.sync_socket import Socket


class _BaseFeed:
    """Tracks which events the reader has received."""

    def __init__(self, after: Event | str | int | None) -> None:
        self._after = None if after is None else str(event_id_of(after))
        self._invitations: deque[Event] = deque()
        self._after_invitations: str | None = None
        self._opened = False

    @property
    def after(self) -> str | None:
        """The cursor. Store it after handling an event; a feed opened with it yields the next."""
        # Open invitations are old events. Resuming from the last one's id would replay every
        # event since then, so the cursor jumps to the present once they are all received.
        return self._after if self._invitations else self._after_invitations or self._after

    def _queue_invitations(self, invitations: Invitations) -> str:
        """The socket can send invitations too, but gives no cursor to resume from after them."""
        self._invitations, self._after_invitations = deque(invitations.items), invitations.after
        return invitations.after

    def _require_opened(self) -> None:
        """A loop over an unopened feed would otherwise end at once, with no error."""
        if not self._opened:
            raise SocketClosedError("The feed is not open; use it in a `with` block")

    def _next_invitation(self) -> Event:
        event = self._invitations.popleft()
        self._after = event.id
        return event

    def _advance_to(self, event: object) -> Event:
        assert isinstance(event, Event)  # The feed's socket watches only events.
        self._after, self._after_invitations = event.id, None
        return event


class Feed(_BaseFeed):
    """Once open, a feed reconnects after any outage, as a socket does."""

    def __init__(
        self,
        socket: Socket,
        after: Event | str | int | None,
        read_invitations: Callable[[], Invitations],
    ) -> None:
        super().__init__(after)
        self._socket, self._read_invitations = socket, read_invitations

    def __enter__(self) -> Self:
        after = (
            self._queue_invitations(self._read_invitations()) if self.after is None else self.after
        )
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
        if self._invitations:
            return self._next_invitation()
        return self._advance_to(self._socket.receive(timeout_s))

    def __iter__(self) -> Iterator[Event]:
        self._require_opened()
        with suppress(SocketClosedError):
            while True:
                yield self.receive()


class AsyncFeed(_BaseFeed):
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
            after = self._queue_invitations(await self._read_invitations())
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
        if self._invitations:
            return self._next_invitation()
        return self._advance_to(await self._socket.receive(timeout_s))

    async def __aiter__(self) -> AsyncIterator[Event]:
        self._require_opened()
        with suppress(SocketClosedError):
            while True:
                yield await self.receive()
