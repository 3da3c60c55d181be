"""Watched events. Unlike a snapshot none may be skipped, so each watch has a place in the log."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from pyramid_solitaire import wire
from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.infra.redis.feed import EventsAdded, Feed, Notice
from pyramid_solitaire.players.events import EventLog
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.lobby.invitations import Invitations

_READ_AHEAD = 20


@dataclass(slots=True, eq=False)
class Reader:
    caller: Caller
    place: int
    """The number of the last event that was read for it."""
    unsent: deque[wire.Event]
    """No more are read until these have gone, so a slow socket's backlog stays in Postgres."""
    on_change: Callable[[], None]
    behind: bool = False


class EventWatches:
    def __init__(
        self, log: EventLog, invitations: Invitations, presence: Presence, feed: Feed
    ) -> None:
        self._log = log
        self._invitations = invitations
        self._presence = presence
        self._feed = feed
        self._readers: dict[str, list[Reader]] = {}
        self.refresher = Refresher(self._refresh, batch_size=100)
        feed.listeners.append(self._hear)

    async def watch(
        self, caller: Caller, after: str | None, on_change: Callable[[], None]
    ) -> Reader:
        first: Iterable[wire.Event] = ()
        if after is None:
            invited = await self._invitations.open_to(caller.id)
            place, first = int(invited.after), invited.items
        else:
            place = await self._log.number_of(caller.id, after)
        reader = Reader(caller, place, deque(first), on_change)
        self._readers.setdefault(caller.id, []).append(reader)
        self._presence.watch_events(caller.id, caller.bot)
        self._feed.follow(caller.id, partial(self.refresher.mark, caller.id))
        return reader

    def take(self, reader: Reader) -> wire.Event | None:
        event = reader.unsent.popleft() if reader.unsent else None
        if reader.behind and not reader.unsent:
            reader.behind = False
            self.refresher.mark(reader.caller.id)
        return event

    def unwatch(self, reader: Reader) -> None:
        caller = reader.caller
        self._readers[caller.id].remove(reader)
        if not self._readers[caller.id]:
            del self._readers[caller.id]
        self._feed.unfollow(caller.id)
        self._presence.unwatch_events(caller.id, caller.bot)

    async def reconcile(self) -> None:
        await self.refresher.refresh_all(self._readers)

    def _hear(self, notice: Notice) -> None:
        if isinstance(notice, EventsAdded) and notice.player_id in self._readers:
            self.refresher.mark(notice.player_id)

    async def _refresh(self, player_ids: list[str]) -> None:
        readers = [each for one in player_ids for each in self._readers.get(one, ())]
        for reader in readers:
            reader.behind = bool(reader.unsent)
        if not (ready := [reader for reader in readers if not reader.unsent]):
            return
        found = await self._log.read([(each.caller.id, each.place) for each in ready], _READ_AHEAD)
        for reader, events in zip(ready, found, strict=True):
            # Another refresh may have read some of them meanwhile.
            if fresh := [event for event in events if int(event.id) > reader.place]:
                reader.unsent += fresh
                reader.place = int(fresh[-1].id)
                reader.behind = reader.behind or len(events) == _READ_AHEAD
                reader.on_change()
