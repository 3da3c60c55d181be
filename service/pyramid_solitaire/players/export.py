"""Gathers everything stored about a player. Each feature adds its own fields."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from pyramid_solitaire import wire
from pyramid_solitaire.players.tokens import MAX_TOKENS, Caller, Tokens
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.tables import players
from pyramid_solitaire.wiring import Features


@dataclass
class Exporter:
    database: Database
    tokens: Tokens
    features: Features

    async def export(self, caller: Caller, origin: str) -> wire.Export:
        own_row = select(players.c.created_at, players.c.hidden).where(players.c.id == caller.id)
        [(created_at, hidden)] = await self.database.rows(own_row)
        fields: dict[str, Any] = {}
        for feature in self.features:
            if feature.export:
                fields |= await feature.export(caller.id, origin)
        return wire.Export(
            player=caller.player,
            created_at=wire.timestamp(created_at),
            hidden=hidden,
            tokens=(await self.tokens.page(caller, wire.PageQuery(limit=MAX_TOKENS))).items,
            **fields,
        )
