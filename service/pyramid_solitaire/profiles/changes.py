"""Changes that a player, the operator or a win too quick for a person makes to a profile."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.leaderboards.entries import Division, move_entries
from pyramid_solitaire.players.entrants import Entrant, lock_entrants
from pyramid_solitaire.players.roster import no_such_player, read_living, update_player
from pyramid_solitaire.random_ids import is_id
from pyramid_solitaire.store.database import Database, Transaction
from pyramid_solitaire.wire.errors import InvalidRequestError


@dataclass
class Profiles:
    database: Database

    async def change(
        self,
        player_id: str,
        *,
        name: str | None = None,
        bot: bool | None = None,
        hidden: bool | None = None,
        invites: wire.Invites | None = None,
    ) -> wire.Player:
        async with self.database.transaction(about=player_id) as tx:
            found = await lock_entrants(tx, [player_id]) if is_id(player_id) else {}
            entrant = found.get(player_id)
            if entrant is None or entrant.deleted:
                raise no_such_player()
            if entrant.bot and bot is False:
                raise InvalidRequestError("a bot cannot become a person again", "bot")
            await _change(tx, entrant, bot=bot, hidden=hidden, name=name, invites=invites)
            return await read_living(tx, player_id)


async def mark_quick_winners(least_s: float, tx: Transaction, events: Sequence[GameEnded]) -> None:
    """Whoever wins a secret deal in less than `least_s` is a bot from then on."""
    for event in events:
        if event.outcome.is_too_quick(least_s) and not event.entrant.bot:
            await _change(tx, event.entrant, bot=True)


async def _change(
    tx: Transaction,
    entrant: Entrant,
    *,
    bot: bool | None = None,
    hidden: bool | None = None,
    **texts: str | None,
) -> None:
    division = Division.of(entrant)
    entrant.bot = entrant.bot or bool(bot)
    entrant.hidden = entrant.hidden if hidden is None else hidden
    await update_player(tx, entrant, **{name: text for name, text in texts.items() if text})
    if Division.of(entrant) != division:
        await move_entries(tx, entrant)
