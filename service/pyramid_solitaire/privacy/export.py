"""Gathers everything stored about a player."""

from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import asdict
from sqlalchemy import select

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.history import read_games
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.players.stats import read_stats
from pyramid_solitaire.players.tokens import MAX_TOKENS, Caller, Tokens
from pyramid_solitaire.races.reading import RaceReader
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.packing import unpack_log
from pyramid_solitaire.store.statement import Statement, matches
from pyramid_solitaire.store.tables import players

_PLAYER = Statement(select(players.c.created_at, players.c.hidden).where(*matches(players.c.id)))


@dataclass
class Exporter:
    database: Database
    tokens: Tokens
    races: RaceReader
    clock: Clock

    async def export(self, caller: Caller, origin: str) -> wire.Export:
        now = self.clock()
        created_at, hidden = (await self.database.rows(_PLAYER, id=caller.id))[0]
        return wire.Export(
            player=caller.player,
            created_at=wire.timestamp(created_at),
            hidden=hidden,
            stats=await read_stats(self.database, caller.id, now.date()),
            tokens=(await self.tokens.page(caller, wire.PageQuery(limit=MAX_TOKENS))).items,
            games=await self._games(caller.id, now),
            races=await self._races(caller.id, origin),
        )

    async def _games(self, player_id: str, now: datetime) -> list[wire.ExportedGame]:
        exported: list[wire.ExportedGame] = []
        query = wire.GameQuery()
        while True:
            games, query.cursor = await read_games(self.database, player_id, query, now)
            exported += (_exported(game, now) for game in games)
            if not query.cursor:
                return exported

    async def _races(self, player_id: str, origin: str) -> list[wire.Race]:
        exported: list[wire.Race] = []
        query = wire.RaceQuery()
        while True:
            page = await self.races.page(player_id, query, origin)
            exported += page.items
            query.cursor = page.next
            if not query.cursor:
                return exported


def _exported(game: Game, now: datetime) -> wire.ExportedGame:
    return wire.ExportedGame(
        **asdict(game_view(game, now)),
        deck=game.deck if game.revealed else None,
        log=[wire.LoggedMove(*entry) for entry in unpack_log(game.log)],
    )
