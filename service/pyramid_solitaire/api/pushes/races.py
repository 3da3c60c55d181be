"""The races that this worker's sockets watch, and when their changes are pushed."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from msgspec import Raw
from msgspec.structs import replace

from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.api.pushes.watch import OnChange, Watch
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.redis.feed import Feed, GameChanged, Notice, RaceChanged
from pyramid_solitaire.players.presence import ANONYMOUS, MAX_TRACKED, Attendance, Presence
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.storage.races import RaceStore
from pyramid_solitaire.races.views.scene import RaceScene
from pyramid_solitaire.wire.socket import RaceMessage

_PUSH_INTERVAL_S = 0.1
_MAX_SMALL_RACE_SIZE = 20
"""A larger race is pushed half as often, and its full snapshots less often still."""
_FULL_INTERVAL_PER_ENTRY_S = 0.01


@dataclass(slots=True, eq=False)
class WatchedRace:
    race: Race
    attendance: Attendance
    scene: RaceScene
    """What watchers are shown. A new scene is pushed at most ten times a second."""
    needs_push: bool = False
    only_moved: bool = True
    """False once something besides a move may have changed since `scene` was made."""
    stale: bool = False
    """Another worker has announced a change that this one has not read yet."""
    watchers: dict["RaceWatch", None] = field(default_factory=dict)
    last_full_push: tuple[RaceScene | None, float] = (None, 0)
    """The scene last pushed as a full snapshot, and the loop time of that push."""
    viewers: Counter[str] = field(default_factory=Counter)
    tracked: set[str] = field(default_factory=set)
    """The viewers who are registered with `Presence`."""
    pushed_at: float = 0
    timer: asyncio.TimerHandle | None = None
    """Fires at the next scheduled change: the end of the countdown, or a recording's move."""
    full_push_timer: asyncio.TimerHandle | None = None

    @property
    def is_large(self) -> bool:
        return len(self.race.entries) > _MAX_SMALL_RACE_SIZE

    def notify(self, *, full: bool) -> None:
        for watch in self.watchers:
            if watch.wants_changes != full:
                watch.on_change(watch)


@dataclass(slots=True, eq=False)
class RaceWatch(Watch):
    watches: "RaceWatches"
    watched: WatchedRace
    viewer_id: str | None
    origin: str
    wants_changes: bool
    sent: RaceScene | None = None

    def snapshot(self) -> RaceMessage:
        self.sent = self.watched.scene
        return self.sent.message(self.viewer_id, self.origin, self.watches.clock())

    def next_push(self) -> RaceMessage | Raw | None:
        scene, sent, clock = self.watched.scene, self.sent, self.watches.clock
        if scene is sent:
            return None
        self.sent = scene
        changes = self.wants_changes and sent and scene.changes_since(sent, self.viewer_id, clock)
        return changes or self.snapshot()

    def stop(self) -> None:
        self.watches.unwatch(self)


class RaceWatches:
    def __init__(self, store: RaceStore, presence: Presence, feed: Feed, clock: Clock) -> None:
        self._store = store
        self._presence = presence
        self._feed = feed
        self.clock = clock
        self._watched: dict[str, WatchedRace] = {}
        self._changed = CoalescingQueue[WatchedRace, None]()
        self._load_locks = KeyedSemaphore()
        self.refresher = Refresher(self._refresh, batch_size=20)
        self._poller = Refresher(self._poll, batch_size=50)
        self.presence_changes = Refresher(self._share_presence, batch_size=20)
        store.listeners.append(self._on_saved)
        feed.listeners.append(self._on_notice)

    async def watch(
        self, code: str, viewer_id: str | None, origin: str, on_change: OnChange, *, changes: bool
    ) -> RaceWatch:
        """Queries Postgres only for a race's first watcher, or if this worker's copy is stale."""
        watched = self._watched.get(code)
        if watched is None or watched.stale:
            async with self._load_locks[code]:  # Concurrent callers share one query.
                watched = self._watched.get(code)
                if watched is None or watched.stale:
                    watched = await self._load(code)
        watch = RaceWatch(on_change, self, watched, viewer_id, origin, changes)
        watched.watchers[watch] = None
        viewer_id = viewer_id or ANONYMOUS
        watched.viewers[viewer_id] += 1
        if len(watched.tracked) < MAX_TRACKED or viewer_id in watched.race.audience:
            self._track_viewer(watched, viewer_id)
        # The reply to `watch` does not wait for the next push.
        if not watched.scene.still_shows(watched.race, watched.attendance, now := self.clock()):
            self._push_soon(watched)
            self._update_scene(watched, now)
        return watch

    def unwatch(self, watch: RaceWatch) -> None:
        watched, viewer_id = watch.watched, watch.viewer_id or ANONYMOUS
        del watched.watchers[watch]
        if not watched.watchers:
            del self._watched[watched.race.code]
            self._feed.unfollow(watched.race.code)
        watched.viewers[viewer_id] -= 1
        if not watched.viewers[viewer_id]:
            del watched.viewers[viewer_id]
            self._untrack_viewer(watched, viewer_id)

    async def reconcile(self) -> None:
        """Also picks up renames, renews presence, and notices who has disconnected."""
        await self._poller.refresh_all(self._watched)
        await self.presence_changes.refresh_all(self._presence.unshared_races())

    async def push(self) -> None:
        """Waits for a change, then pushes each changed race whose last push is long enough ago."""
        await self._changed.wait()
        now = asyncio.get_running_loop().time()
        due = (
            one
            for one in self._changed.pending
            if now - one.pushed_at >= _PUSH_INTERVAL_S * (1 + one.is_large)
        )
        for watched in list(due):
            del self._changed.pending[watched]
            self._push(watched)

    async def _load(self, code: str) -> WatchedRace:
        race = await self._store.read(code)
        attendance = await self._presence.attendance(code)
        watched = self._watched.get(code)
        if watched is None:
            scene = RaceScene(race, attendance, self.clock())
            watched = self._watched[code] = WatchedRace(race, attendance, scene)
            self._feed.follow(code, partial(self.refresher.mark, code))
        self._update(watched, race, attendance)
        return watched

    async def _share_presence(self, codes: list[str]) -> None:
        await self._refresh_attendance(codes)
        for code in codes:
            self._feed.tell_others(RaceChanged(code))

    def _on_notice(self, notice: Notice) -> None:
        if isinstance(notice, RaceChanged) and notice.code in self._watched:
            self._watched[notice.code].stale = True
            self.refresher.mark(notice.code)
        elif isinstance(notice, GameChanged) and notice.race_code:
            watched = self._watched.get(notice.race_code)
            if watched and not notice.ended:  # An ending also sends `RaceChanged`.
                self._apply_move(watched, notice)

    def _apply_move(self, watched: WatchedRace, move: GameChanged) -> None:
        for entry in watched.race.entries:
            game = entry.progress
            if game and game.game_id == move.game_id and move.version > game.version:
                game = replace(
                    game,
                    version=move.version,
                    cleared=move.cleared,
                    moves=move.moves,
                    elapsed_ms=move.elapsed_ms,
                    last_move_ms=move.last_move_ms,
                )
                watched.race = watched.race.with_entry(entry.player_id, progress=game)
                self._changed.put(watched, None)
                return

    async def _refresh(self, codes: list[str]) -> None:
        attendance = await self._presence.attendances(codes)
        for code, race in (await self._store.read_all(codes)).items():
            if watched := self._watched.get(code):
                watched.stale = self.refresher.is_marked(code)
                self._update(watched, race, attendance[code])

    async def _poll(self, codes: list[str]) -> None:
        await self._refresh_attendance(codes)
        copies = {code: self._watched[code].race for code in codes if code in self._watched}
        await self.refresher.refresh_all(await self._store.stale_codes(copies))

    async def _refresh_attendance(self, codes: list[str]) -> None:
        for code, attendance in (await self._presence.attendances(codes)).items():
            if watched := self._watched.get(code):
                watched.attendance = attendance
                if not watched.scene.still_shows(watched.race, attendance, self.clock()):
                    self._push_soon(watched)

    def _update(self, watched: WatchedRace, race: Race, attendance: Attendance) -> None:
        """Notices may have overtaken the read, so each game keeps its higher version."""
        if race.revision < watched.race.revision:
            return
        stored = {entry.player_id: entry.progress for entry in race.entries}
        for entry in watched.race.entries:
            loaded = stored.get(entry.player_id)
            if loaded and entry.progress and entry.progress.version > loaded.version:
                race = race.with_entry(entry.player_id, progress=entry.progress)
        watched.race, watched.attendance = race, attendance
        for entry in race.entries:
            if entry.player_id in watched.viewers:
                self._track_viewer(watched, entry.player_id)
        self._push_soon(watched)

    def _on_saved(self, race: Race) -> None:
        if watched := self._watched.get(race.code):
            attendance = self._presence.with_local_changes(race.code, watched.attendance)
            self._update(watched, race, attendance)

    def _track_viewer(self, watched: WatchedRace, player_id: str) -> None:
        if player_id not in watched.tracked:
            watched.tracked.add(player_id)
            watched.attendance[player_id] = self._presence.watch_race(watched.race.code, player_id)
            self.presence_changes.mark(watched.race.code)

    def _untrack_viewer(self, watched: WatchedRace, player_id: str) -> None:
        if player_id in watched.tracked:
            watched.tracked.remove(player_id)
            self._presence.unwatch_race(watched.race.code, player_id)
            self.presence_changes.mark(watched.race.code)

    def _push_soon(self, watched: WatchedRace) -> None:
        watched.only_moved = False
        self._changed.put(watched, None)

    def _push(self, watched: WatchedRace) -> None:
        loop, now, race = asyncio.get_running_loop(), self.clock(), watched.race
        self._update_scene(watched, now)
        if watched.needs_push:
            watched.needs_push, watched.pushed_at = False, loop.time()
            watched.notify(full=False)
            self._push_full(watched)
        if watched.timer:
            watched.timer.cancel()
        at = (
            race.starts_at if race.starts_at and now < race.starts_at else watched.scene.next_change
        )
        if at and watched.watchers:
            wait_s = (at - now).total_seconds() + 0.002
            watched.timer = loop.call_later(wait_s, self._push_soon, watched)

    def _push_full(self, watched: WatchedRace) -> None:
        """Throttled in a large race, unless its status has changed."""
        loop, (last_scene, at) = asyncio.get_running_loop(), watched.last_full_push
        if watched.full_push_timer:
            watched.full_push_timer.cancel()
        wait_s = at + len(watched.race.entries) * _FULL_INTERVAL_PER_ENTRY_S - loop.time()
        if (
            watched.is_large
            and last_scene
            and last_scene.status == watched.scene.status
            and wait_s > 0
        ):
            watched.full_push_timer = loop.call_later(wait_s, self._push_full, watched)
        else:
            watched.last_full_push = watched.scene, loop.time()
            watched.notify(full=True)

    def _update_scene(self, watched: WatchedRace, now: datetime) -> None:
        make_scene = watched.scene.after_moves if watched.only_moved else RaceScene
        scene = make_scene(watched.race, watched.attendance, now)
        watched.only_moved = True
        if scene.supersedes(watched.scene):
            watched.scene, watched.needs_push = scene, True
