"""Deletes players who ask for it, and guests who never played. Each feature does its own part."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, select, update

from pyramid_solitaire.clock import ClockSet, ServiceClock
from pyramid_solitaire.players.entrants import Entrant, lock_entrants
from pyramid_solitaire.players.names import DELETED_NAME
from pyramid_solitaire.players.roster import UNUSED_GUEST_LIFE, update_player
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.store.clauses import among
from pyramid_solitaire.store.database import Database, Transaction
from pyramid_solitaire.store.tables import players
from pyramid_solitaire.wiring import Features

# Cached ranks learn of a deletion from the player's row, so it outlives them.
_PLACEHOLDER_LIFE = timedelta(days=2)
# A host may boot with a clock that is months ahead. This gives it time to be put right.
_FIRST_SWEEP_AFTER = timedelta(hours=1)

_due = (
    select(players.c.id)
    .where(players.c.sweep_at <= bindparam("now"))
    .order_by(players.c.sweep_at)
    .limit(500)
    .with_for_update(key_share=True, skip_locked=True)
    .cte("due")
)
_CLAIM_DUE = (
    update(players).where(players.c.id == _due.c.id).returning(players.c.id, players.c.deleted)
)


class PlayerErased(NamedTuple):
    entrant: Entrant


@dataclass
class Eraser:
    database: Database
    tokens: Tokens
    features: Features
    clock: ServiceClock

    def __post_init__(self) -> None:
        self._sweeps_from = self.clock.steady() + _FIRST_SWEEP_AFTER

    async def erase(self, player_id: str) -> None:
        """The row stays, under a placeholder name, for as long as a feature keeps it."""
        for feature in self.features:
            if feature.before_erasure:
                await feature.before_erasure(player_id)
        async with self.database.transaction() as tx:
            for entrant in (await lock_entrants(tx, [player_id])).values():
                entrant.deleted = entrant.hidden = True
                sweep_at = self.clock() + _PLACEHOLDER_LIFE
                await update_player(tx, entrant, name=DELETED_NAME, sweep_at=sweep_at)
                await self.tokens.revoke_all(tx, player_id)
                await self.features.handle(tx, [PlayerErased(entrant)])
        await self._finish_erasing(player_id)

    async def sweep(self) -> None:
        """Drops the players that nothing keeps, and finishes any erasure that a crash cut short."""
        if self.clock.steady() < self._sweeps_from:
            return
        now = self.clock.agreed()
        drop = delete(players).where(among(players.c.id, "ids"), *self._unkept())
        while due := await self.database.rows(
            _CLAIM_DUE, now=now, sweep_at=now + UNUSED_GUEST_LIFE
        ):
            for player_id, deleted in due:
                if deleted:
                    await self._finish_erasing(player_id)
            if self.clock.agreed() < now:  # The clock has been set back meanwhile.
                return
            await self.database.execute(drop, {"ids": [row.id for row in due]})

    async def retime_sweeps(self, tx: Transaction, events: Sequence[ClockSet]) -> None:
        for event in events:
            moved = update(players).values(sweep_at=players.c.sweep_at + event.by)
            await tx.execute(moved.where(*self._unkept()))

    def _unkept(self) -> list[ColumnElement[bool]]:
        return [~one.keeps_player for one in self.features if one.keeps_player is not None]

    async def _finish_erasing(self, player_id: str) -> None:
        for feature in self.features:
            if feature.after_erasure:
                await feature.after_erasure(player_id)
