"""Changes that a player, the operator or a win too quick for a person makes to a profile."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from pyramid_solitaire import wire
from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.leaderboards.entries import Division, move_entries
from pyramid_solitaire.players.locks import LockedPlayer, lock_players
from pyramid_solitaire.players.name_rules import NameRules
from pyramid_solitaire.players.roster import locked_name, no_such_player, read_living, update_player
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.wire.errors import ForbiddenError, InvalidRequestError


@dataclass
class Profiles:
    database: Database
    name_rules: NameRules

    async def change(self, caller: Caller, form: wire.PlayerChange) -> wire.Player:
        self.name_rules.check_player(form.name, caller.name)
        async with self.database.transaction(about=caller.id) as tx:
            entrant = await lock_player(tx, caller.id)
            if entrant.bot and form.bot is False:
                raise InvalidRequestError("a bot cannot become a person again", "bot")
            if form.name and await locked_name(tx, caller.id) not in (None, form.name):
                raise ForbiddenError("The operator has set your name, and only they can unlock it")
            given = {name: value for name, value in asdict(form).items() if value}
            await set_fields(tx, entrant, **given)
            return await read_living(tx, caller.id)


async def mark_quick_winners(least_s: float, tx: Transaction, events: Sequence[GameEnded]) -> None:
    """Whoever wins a secret deal in less than `least_s` is a bot from then on."""
    for event in events:
        if event.outcome.is_too_quick(least_s) and not event.entrant.bot:
            await set_fields(tx, event.entrant, bot=True)


async def lock_player(tx: Transaction, player_id: str) -> LockedPlayer:
    entrant = (await lock_players(tx, [player_id])).get(player_id) if is_id(player_id) else None
    if entrant is None or entrant.deleted:
        raise no_such_player()
    return entrant


async def set_fields(tx: Transaction, entrant: LockedPlayer, **columns: Any) -> None:
    """Their board entries follow a change of `bot` or `hidden`."""
    division = Division.of(entrant)
    entrant.bot = columns.get("bot", entrant.bot)
    entrant.hidden = columns.get("hidden", entrant.hidden)
    await update_player(tx, entrant, **columns)
    if Division.of(entrant) != division:
        await move_entries(tx, entrant)
