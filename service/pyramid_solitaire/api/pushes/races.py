"""Watched races."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.redis.feed import Feed, GameChanged, Notice, RaceChanged
from pyramid_solitaire.players.presence import ANONYMOUS, MAX_TRACKED, Attendance, Presence
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.storage.races import RaceStore
from pyramid_solitaire.races.views.scene import RaceScene

_PUSH_GAP_S = 0.1
_PUSHED_IN_ONE_STEP = 8
_FEW_SEATS = 20
"""A race with more is pushed half as often, and its whole snapshots less often still."""
_WHOLE_GAP_A_SEAT_S = 0.01
_WHOLE_IN_ONE_STEP = 20
"""Of a large race. Hundreds at once would hold every move up for 50 ms."""
_BETWEEN_STEPS_S = 0.005


@dataclass(slots=True, eq=False)
class WatchedRace:
    race: Race
    attendance: Attendance
    scene: RaceScene
    """What watchers are shown. They are told of a new one at most ten times a second."""
    untold: bool = False
    behind: bool = False
    """Another worker has told of a change that has not been read yet."""
    watchers: dict[Callable[[], None], bool] = field(default_factory=dict)
    """Each with whether it sends whole snapshots, which are large in a large race."""
    whole_told: tuple[RaceScene | None, float] = (None, 0)
    """What those were last told of, and when."""
    viewers: Counter[str] = field(default_factory=Counter)
    present: set[str] = field(default_factory=set)
    """The viewers of whom presence has been told."""
    shown_at: float = 0
    timer: asyncio.TimerHandle | None = None
    """For the next change that time alone makes: the deal, or a recording's move."""
    whole_timer: asyncio.TimerHandle | None = None

    @property
    def is_large(self) -> bool:
        return len(self.race.entries) > _FEW_SEATS

    def tell(self, *, whole: bool) -> None:
        owed = [each for each, its in self.watchers.items() if its == whole]
        self._tell_in_steps(owed, _WHOLE_IN_ONE_STEP if whole and self.is_large else len(owed))

    def _tell_in_steps(self, owed: list[Callable[[], None]], step: int) -> None:
        for on_change in owed[:step]:
            if on_change in self.watchers:
                on_change()
        if rest := owed[step:]:
            asyncio.get_running_loop().call_later(_BETWEEN_STEPS_S, self._tell_in_steps, rest, step)


class RaceWatches:
    def __init__(
        self, database: Database, store: RaceStore, presence: Presence, feed: Feed, clock: Clock
    ) -> None:
        self._database = database
        self._store = store
        self._presence = presence
        self._feed = feed
        self._clock = clock
        self._watched: dict[str, WatchedRace] = {}
        self._changed = CoalescingQueue[WatchedRace, None]()
        self._reading = KeyedSemaphore()
        self.refresher = Refresher(self._refresh, batch_size=20)
        self._comparer = Refresher(self._compare, batch_size=50)
        self.presence_changes = Refresher(self._tell_others, batch_size=20)
        store.listeners.append(self._saved)
        feed.listeners.append(self._hear)

    async def watch(
        self, code: str, viewer_id: str | None, on_change: Callable[[], None], *, whole: bool = True
    ) -> WatchedRace:
        """Only a race's first watcher here costs a query, or one who finds the copy behind."""
        watched = self._watched.get(code)
        if watched is None or watched.behind:
            async with self._reading[code]:  # Those who came together are served by one read.
                watched = self._watched.get(code)
                if watched is None or watched.behind:
                    watched = await self._read(code)
        watched.watchers[on_change] = whole
        viewer_id = viewer_id or ANONYMOUS
        watched.viewers[viewer_id] += 1
        if len(watched.present) < MAX_TRACKED or viewer_id in watched.race.audience:
            self._note_present(watched, viewer_id)
        # The reply to `watch` does not wait for the next push.
        if not watched.scene.still_shows(watched.race, watched.attendance, self._clock()):
            self._update_scene(watched)
            self._push_soon(watched)
        return watched

    def unwatch(self, code: str, viewer_id: str | None, on_change: Callable[[], None]) -> None:
        watched = self._watched[code]
        del watched.watchers[on_change]
        if not watched.watchers:
            del self._watched[code]
            self._feed.unfollow(code)
        viewer_id = viewer_id or ANONYMOUS
        watched.viewers[viewer_id] -= 1
        if not watched.viewers[viewer_id]:
            del watched.viewers[viewer_id]
            self._note_absent(watched, viewer_id)

    async def reconcile(self) -> None:
        """Also brings new names, renews this worker's presence, and notices who has lapsed."""
        await self._comparer.refresh_all(self._watched)
        await self.presence_changes.refresh_all(self._presence.unshared_races())

    async def push(self) -> None:
        """Waits for a change, then shows every race that may be shown again."""
        await self._changed.wait()
        now = asyncio.get_running_loop().time()
        rested = (
            one
            for one in self._changed.pending
            if now - one.shown_at >= _PUSH_GAP_S * (1 + one.is_large)
        )
        for count, watched in enumerate(list(rested)):
            if not count % _PUSHED_IN_ONE_STEP:
                await self._database.pace.keep(first=True)
            del self._changed.pending[watched]
            self._push(watched)

    async def _read(self, code: str) -> WatchedRace:
        race = await self._store.read(code)
        attendance = await self._presence.attendance(code)
        watched = self._watched.get(code)
        if watched is None:
            scene = RaceScene(race, attendance, self._clock())
            watched = self._watched[code] = WatchedRace(race, attendance, scene)
            self._feed.follow(code, partial(self.refresher.mark, code))
        self._offer(watched, race, attendance)
        return watched

    async def _tell_others(self, codes: list[str]) -> None:
        await self._exchange_presence(codes)
        for code in codes:
            self._feed.tell_others(RaceChanged(code))

    def _hear(self, notice: Notice) -> None:
        if isinstance(notice, RaceChanged) and notice.code in self._watched:
            self._watched[notice.code].behind = True
            self.refresher.mark(notice.code)
        elif isinstance(notice, GameChanged) and notice.race_code:
            watched = self._watched.get(notice.race_code)
            if watched and not notice.ended:  # An ending comes with a change of the race.
                self._advance(watched, notice)

    def _advance(self, watched: WatchedRace, move: GameChanged) -> None:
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
                self._push_soon(watched)
                return

    async def _refresh(self, codes: list[str]) -> None:
        attendance = await self._presence.attendances(codes)
        for code, race in (await self._store.read_all(codes)).items():
            if watched := self._watched.get(code):
                watched.behind = self.refresher.is_marked(code)
                self._offer(watched, race, attendance[code])

    async def _compare(self, codes: list[str]) -> None:
        await self._database.yield_to_urgent()
        await self._exchange_presence(codes)
        copies = {code: self._watched[code].race for code in codes if code in self._watched}
        await self.refresher.refresh_all(await self._store.stale_codes(copies))

    async def _exchange_presence(self, codes: list[str]) -> None:
        for code, attendance in (await self._presence.attendances(codes)).items():
            if watched := self._watched.get(code):
                watched.attendance = attendance
                if not watched.scene.still_shows(watched.race, attendance, self._clock()):
                    self._push_soon(watched)

    def _offer(self, watched: WatchedRace, race: Race, attendance: Attendance) -> None:
        """Notices may have overtaken the read, so each game keeps its higher version."""
        if race.revision < watched.race.revision:
            return
        stored = {entry.player_id: entry.progress for entry in race.entries}
        for entry in watched.race.entries:
            read = stored.get(entry.player_id)
            if read and entry.progress and entry.progress.version > read.version:
                race = race.with_entry(entry.player_id, progress=entry.progress)
        watched.race, watched.attendance = race, attendance
        for entry in race.entries:
            if entry.player_id in watched.viewers:
                self._note_present(watched, entry.player_id)
        self._push_soon(watched)

    def _saved(self, race: Race) -> None:
        if watched := self._watched.get(race.code):
            attendance = self._presence.with_local_changes(race.code, watched.attendance)
            self._offer(watched, race, attendance)

    def _note_present(self, watched: WatchedRace, player_id: str) -> None:
        if player_id not in watched.present:
            watched.present.add(player_id)
            watched.attendance[player_id] = self._presence.watch_race(watched.race.code, player_id)
            self.presence_changes.mark(watched.race.code)

    def _note_absent(self, watched: WatchedRace, player_id: str) -> None:
        if player_id in watched.present:
            watched.present.remove(player_id)
            self._presence.unwatch_race(watched.race.code, player_id)
            self.presence_changes.mark(watched.race.code)

    def _push_soon(self, watched: WatchedRace) -> None:
        self._changed.put(watched, None)

    def _push(self, watched: WatchedRace) -> None:
        loop, now, race = asyncio.get_running_loop(), self._clock(), watched.race
        self._update_scene(watched)
        if watched.untold:
            watched.untold, watched.shown_at = False, loop.time()
            watched.tell(whole=False)
            self._tell_whole(watched)
        if watched.timer:
            watched.timer.cancel()
        at = (
            race.starts_at if race.starts_at and now < race.starts_at else watched.scene.next_change
        )
        if at and watched.watchers:
            wait_s = (at - now).total_seconds() + 0.002
            watched.timer = loop.call_later(wait_s, self._push_soon, watched)

    def _tell_whole(self, watched: WatchedRace) -> None:
        """A start or a finish never waits."""
        loop, (told, at) = asyncio.get_running_loop(), watched.whole_told
        if watched.whole_timer:
            watched.whole_timer.cancel()
        wait_s = at + len(watched.race.entries) * _WHOLE_GAP_A_SEAT_S - loop.time()
        if watched.is_large and told and told.status == watched.scene.status and wait_s > 0:
            watched.whole_timer = loop.call_later(wait_s, self._tell_whole, watched)
        else:
            watched.whole_told = watched.scene, loop.time()
            watched.tell(whole=True)

    def _update_scene(self, watched: WatchedRace) -> None:
        scene = RaceScene(watched.race, watched.attendance, self._clock())
        if not scene.looks_like(watched.scene) and scene.may_follow(watched.scene):
            watched.scene, watched.untold = scene, True
