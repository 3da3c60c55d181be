"""Reads races and games as a stranger sees them, without hidden and deleted players' text."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import select

from pyramid_solitaire import wire
from pyramid_solitaire.games.replays import Replays
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.races.storage.races import RaceStore
from pyramid_solitaire.races.views.scene import RaceScene

_VISIBLE = select(players.c.id).where(
    among(players.c.id, "ids"), ~players.c.hidden, ~players.c.deleted
)


@dataclass
class PublicViews:
    """A hidden or deleted player has an empty name here, and their race has no title."""

    database: Database
    races: RaceStore
    replays: Replays
    clock: Clock

    async def race(self, code: str) -> wire.Race:
        stored, now = await self.races.read(code), self.clock()
        race = RaceScene(stored, {}, now).view(None, "", now)
        title_authors = {stored.room.title.author_id} if stored.room.title else set()
        visible = await self._visible([*title_authors, *map(_player_id, race.players)])
        return replace(
            race,
            title=race.title if title_authors <= visible else None,
            players=[
                racer
                if racer.racer_type == "house" or _player_id(racer) in visible
                else replace(racer, name="")
                for racer in race.players
            ],
        )

    async def game(self, game_id: str) -> wire.Replay:
        game = await self.replays.replay(game_id)
        if game.racer_type == "house" or await self._visible([game.player.id]):
            return game
        return replace(game, player=replace(game.player, name=""))

    async def _visible(self, ids: Iterable[str]) -> set[str]:
        return {row.id for row in await self.database.rows(_VISIBLE, ids=list(ids))}


def _player_id(racer: wire.Racer) -> str:
    return racer.ghost_of or racer.id
