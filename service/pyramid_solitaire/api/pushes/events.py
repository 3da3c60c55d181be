"""Watched event logs. No event may be skipped, so each watch has its own cursor in the log."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from pyramid_solitaire import wire
from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.api.pushes.watch import OnChange, Watch
from pyramid_solitaire.infra.redis.feed import EventsAdded, Feed, Notice
from pyramid_solitaire.players.events import EventLog
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.lobby.invitations import Invitations
from pyramid_solitaire.wire.socket import EventMessage, OkMessage

_READ_AHEAD = 20


@dataclass(slots=True, eq=False)
class EventCursor(Watch):
    watches: "EventWatches"
    caller: Caller
    last_number: int
    """The number of the last event that was read."""
    unsent: deque[wire.Event]
    """No more are read until these are sent, so a slow socket's backlog stays in Postgres."""
    has_more: bool = False
    """The log may have more, to be read once `unsent` is empty."""

    def snapshot(self) -> OkMessage:
        self.on_change(self)  # Pushes wait for the reply, so the open invitations follow it.
        return OkMessage()

    def next_push(self) -> EventMessage | None:
        event = self.unsent.popleft() if self.unsent else None
        if self.has_more and not self.unsent:
            self.has_more = False
            self.watches.refresher.mark(self.caller.id)
        return EventMessage(event=event) if event else None

    def stop(self) -> None:
        self.watches.unwatch(self)


class EventWatches:
    def __init__(
        self, log: EventLog, invitations: Invitations, presence: Presence, feed: Feed
    ) -> None:
        self._log = log
        self._invitations = invitations
        self._presence = presence
        self._feed = feed
        self._cursors: dict[str, list[EventCursor]] = {}
        self.refresher = Refresher(self._refresh, batch_size=100)
        feed.listeners.append(self._on_notice)

    async def watch(self, caller: Caller, after: str | None, on_change: OnChange) -> EventCursor:
        first: Iterable[wire.Event] = ()
        if after is None:
            invited = await self._invitations.open_to(caller.id)
            last_number, first = int(invited.after), invited.items
        else:
            last_number = await self._log.number_of(caller.id, after)
        cursor = EventCursor(on_change, self, caller, last_number, deque(first))
        self._cursors.setdefault(caller.id, []).append(cursor)
        self._presence.watch_events(caller.id, caller.bot)
        self._feed.follow(caller.id, partial(self.refresher.mark, caller.id))
        return cursor

    def unwatch(self, cursor: EventCursor) -> None:
        caller = cursor.caller
        self._cursors[caller.id].remove(cursor)
        if not self._cursors[caller.id]:
            del self._cursors[caller.id]
        self._feed.unfollow(caller.id)
        self._presence.unwatch_events(caller.id, caller.bot)

    async def reconcile(self) -> None:
        await self.refresher.refresh_all(self._cursors)

    def _on_notice(self, notice: Notice) -> None:
        if isinstance(notice, EventsAdded) and notice.player_id in self._cursors:
            self.refresher.mark(notice.player_id)

    async def _refresh(self, player_ids: list[str]) -> None:
        cursors = [each for player_id in player_ids for each in self._cursors.get(player_id, ())]
        for cursor in cursors:
            cursor.has_more = bool(cursor.unsent)
        if not (ready := [cursor for cursor in cursors if not cursor.unsent]):
            return
        found = await self._log.read(
            [(each.caller.id, each.last_number) for each in ready], _READ_AHEAD
        )
        for cursor, events in zip(ready, found, strict=True):
            # Another refresh may have read some of them meanwhile.
            if fresh := [event for event in events if int(event.id) > cursor.last_number]:
                cursor.unsent += fresh
                cursor.last_number = int(fresh[-1].id)
                cursor.has_more = cursor.has_more or len(events) == _READ_AHEAD
                cursor.on_change(cursor)
