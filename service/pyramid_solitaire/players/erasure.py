"""Deletes players who ask for it, and guests who never played."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, delete, select, update

from pyramid_solitaire.infra.clock import ClockSet, ServiceClock
from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.players.locks import LockedPlayer, lock_players
from pyramid_solitaire.players.registration import UNUSED_GUEST_LIFETIME
from pyramid_solitaire.players.store import DELETED_NAME, update_player
from pyramid_solitaire.players.tokens import Tokens

# The rank cache learns of a deletion from the player's row, so the row must outlive the cache.
_PLACEHOLDER_LIFETIME = timedelta(days=2)
# A host may boot with its clock months ahead. The delay gives the clock time to be corrected.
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


@dataclass
class Eraser:
    database: Database
    tokens: Tokens
    clock: ServiceClock
    leave_races: Callable[[str], Awaitable[None]]
    """Runs first, since a race is locked before its players."""
    in_transaction: Sequence[Callable[[Transaction, LockedPlayer], Awaitable[None]]]
    """Each deletes some of the player's data, in the transaction that marks them deleted."""
    afterwards: Sequence[Callable[[str], Awaitable[None]]]
    """Each deletes data too large for one transaction. `sweep` repeats them after a crash."""
    is_needed: ColumnElement[bool]
    """True for the rows of `players` that other data refers to. `sweep` keeps those rows."""

    def __post_init__(self) -> None:
        self._sweeps_from = self.clock.steady() + _FIRST_SWEEP_AFTER

    async def erase(self, player_id: str) -> None:
        """Deletes the player's data. Their row stays, renamed, while other data refers to it."""
        await self.leave_races(player_id)
        async with self.database.transaction() as tx:
            # Only this lock waits for a seat that is being taken, which `afterwards` gives up.
            await tx.execute(
                select(players.c.id).where(players.c.id == player_id).with_for_update()
            )
            for player in (await lock_players(tx, [player_id])).values():
                player.deleted = player.hidden = True
                sweep_at = self.clock() + _PLACEHOLDER_LIFETIME
                await update_player(tx, player, name=DELETED_NAME, sweep_at=sweep_at)
                await self.tokens.revoke_all(tx, player_id)
                for erase in self.in_transaction:
                    await erase(tx, player)
        await self._finish_erasing(player_id)

    async def sweep(self) -> None:
        """Deletes players that nothing refers to, and finishes erasures that a crash cut short."""
        if self.clock.steady() < self._sweeps_from:
            return
        now = self.clock.synced()
        drop = delete(players).where(among(players.c.id, "ids"), ~self.is_needed)
        while due := await self.database.rows(
            _CLAIM_DUE, now=now, sweep_at=now + UNUSED_GUEST_LIFETIME
        ):
            for player_id, deleted in due:
                if deleted:
                    await self._finish_erasing(player_id)
            if self.clock.synced() < now:  # The clock has been set back meanwhile.
                return
            await self.database.execute(drop, {"ids": [row.id for row in due]})

    async def retime_sweeps(self, tx: Transaction, event: ClockSet) -> None:
        moved = update(players).values(sweep_at=players.c.sweep_at + event.by)
        await tx.execute(moved.where(~self.is_needed))

    async def _finish_erasing(self, player_id: str) -> None:
        for erase in self.afterwards:
            await erase(player_id)
