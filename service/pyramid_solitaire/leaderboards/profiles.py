"""Reads a player's public profile, and changes their own settings."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import text

from pyramid_solitaire import wire
from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.leaderboards.entries import PlayerGroup, regroup_entries
from pyramid_solitaire.leaderboards.reader import Leaderboards
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.players.names.rules import NameRules
from pyramid_solitaire.players.store import (
    lock_player,
    locked_name,
    no_such_player,
    require_player,
    update_player,
)
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.wire.errors import ForbiddenError, InvalidRequestError

_VISIBLE = text("""
    SELECT name, bot, created_at,
        ARRAY(SELECT (passes, rating) FROM stats WHERE player_id = players.id) AS ratings
    FROM players WHERE id = :id AND NOT hidden AND NOT deleted
""")
# Grouped and not joined: a join would look up each of the viewer's races in turn.
_HEAD_TO_HEAD = text("""
    SELECT count(*), count(*) FILTER (WHERE mine < theirs), count(*) FILTER (WHERE mine > theirs),
        coalesce((array_agg(race_code ORDER BY finished_at DESC))[1 : 10], '{}')
    FROM (
        SELECT race_code, min(race_finished_at) AS finished_at,
            min(finishing_order) FILTER (WHERE player_id = :viewer_id) AS mine,
            min(finishing_order) FILTER (WHERE player_id = :player_id) AS theirs
        FROM entries WHERE player_id IN (:viewer_id, :player_id) AND finishing_order IS NOT NULL
        GROUP BY race_code HAVING count(*) = 2
    ) AS shared
""")


@dataclass
class Profiles:
    database: Database
    leaderboards: Leaderboards
    name_rules: NameRules

    async def read(self, player_id: str, viewer_id: str | None) -> wire.Profile:
        row = is_id(player_id) and await self.database.row(_VISIBLE, id=player_id)
        if not row:
            raise no_such_player()
        entries = await self.leaderboards.entries_of(player_id)
        ratings = dict(map(tuple, row.ratings))
        head_to_head = None
        if viewer_id not in (None, player_id):
            [record] = await self.database.rows(
                _HEAD_TO_HEAD, viewer_id=viewer_id, player_id=player_id
            )
            head_to_head = wire.HeadToHead(*record)
        return wire.Profile(
            wire.Player(player_id, row.name, row.bot),
            wire.timestamp(row.created_at),
            wire.ModeProfiles(
                *(_mode_profile(ratings.get(each), entries[each]) for each in Passes)
            ),
            head_to_head,
        )

    async def change(self, caller: Caller, form: wire.PlayerChange) -> wire.Player:
        self.name_rules.check_player(form.name, caller.name)
        async with self.database.transaction(lock_key=caller.id) as tx:
            player = await lock_player(tx, caller.id)
            if player.bot and form.bot is False:
                raise InvalidRequestError("a bot cannot become a person again", "bot")
            if form.name and await locked_name(tx, caller.id) not in (None, form.name):
                raise ForbiddenError("The operator has set your name, and only they can unlock it")
            changed = {name: value for name, value in asdict(form).items() if value}
            await set_player_fields(tx, player, **changed)
            return await require_player(tx, caller.id)


async def set_player_fields(tx: Transaction, player: LockedPlayer, **columns: Any) -> None:
    """Updates the player's row, and regroups their board entries if `bot` or `hidden` changes."""
    group = PlayerGroup.of(player)
    player.bot = columns.get("bot", player.bot)
    player.hidden = columns.get("hidden", player.hidden)
    await update_player(tx, player, **columns)
    if PlayerGroup.of(player) != group:
        await regroup_entries(tx, player)


def _mode_profile(rating: int | None, entries: list[wire.BoardEntry]) -> wire.ModeProfile:
    is_listed = any(entry.board == "rating" for entry in entries)
    return wire.ModeProfile(rating, entries, provisional=rating is not None and not is_listed)
