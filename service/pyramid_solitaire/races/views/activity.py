"""How many people are here, for a visitor who wonders whether anyone will race."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from pyramid_solitaire import wire
from pyramid_solitaire.games.queries import people_racing
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.races.storage import searches
from pyramid_solitaire.races.storage.races import RaceStore
from pyramid_solitaire.rules import Passes

_CACHED_FOR = timedelta(seconds=1)
LONGEST_GAME = timedelta(hours=1, minutes=1)


@dataclass
class ActivityReader:
    database: Database
    store: RaceStore
    presence: Presence
    clock: ServiceClock
    _counting: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)
    _latest: tuple[datetime, wire.Activity] | None = field(default=None, init=False)

    async def read(self) -> wire.Activity:
        async with self._counting:
            if not self._latest or self.clock.steady() >= self._latest[0] + _CACHED_FOR:
                self._latest = self.clock.steady(), await self._count()
            return self._latest[1]

    async def _count(self) -> wire.Activity:
        racing = await people_racing(self.database, self.clock() + LONGEST_GAME)
        lobbies = await self.store.read_all(await searches.quick_lobbies(self.database))
        waiting = {
            entry.player_id: race.deal.passes
            for race in lobbies.values()
            for entry in race.entries
            if race.takes_strangers and not entry.bot
        }
        counts = Counter(waiting.values())
        return wire.Activity(
            await self.presence.count_people(racing | waiting.keys()),
            len(racing),
            wire.WaitingCounts(*(counts[passes] for passes in Passes)),
        )
