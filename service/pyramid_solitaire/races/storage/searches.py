"""Finds the codes of races by their players, their club or their state."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Executable, bindparam, case, exists, select, text

from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.infra.postgres.schema import (
    entries,
    games,
    players,
    races,
    recordings,
    rooms,
)
from pyramid_solitaire.races.model.formats import QUICK
from pyramid_solitaire.races.model.status import DEFAULT_STATUS, STATUS_RULES

IS_IN_A_RACE = (
    exists().where(entries.c.player_id == players.c.id)
    | exists().where(races.c.unseated_host_id == players.c.id)
    | exists().where(recordings.c.ghost_of == players.c.id)
)
"""A condition on `players`."""
IS_UNFINISHED = ~races.c.cancelled & races.c.finished_at.is_(None)
STATUS = case(
    *((holds(races.c, bindparam("now")), status) for status, holds in STATUS_RULES),
    else_=DEFAULT_STATUS,
)

_player_id = bindparam("player_id", type_=players.c.id.type)
_since = bindparam("since", type_=races.c.finished_at.type)
_hosts_next_round = exists().where(
    rooms.c.code == races.c.room_code,
    rooms.c.current_code == races.c.code,
    rooms.c.host_id == _player_id,
)
_ONGOING = select(races.c.code).where(
    IS_UNFINISHED | ((races.c.finished_at > _since) & _hosts_next_round),
    races.c.code.in_(
        select(entries.c.race_code)
        .where(entries.c.player_id == _player_id)
        .where(entries.c.race_finished_at.is_(None) | (entries.c.race_finished_at > _since))
        .union(select(races.c.code).where(races.c.unseated_host_id == _player_id).correlate(None))
    ),
)
_UNFINISHED_IN_CLUB = (
    select(races.c.code)
    .join_from(rooms, races, races.c.code == rooms.c.current_code)
    .where(*matches(rooms.c.club_id), IS_UNFINISHED)
)
_QUICK_LOBBIES = select(races.c.code).where(races.c.quick_lobby)
_QUICK_RACES_OF = text("""
    SELECT code FROM races WHERE quick_lobby AND EXISTS (
        SELECT FROM entries WHERE race_code = races.code AND player_id = :player_id OFFSET 0
    )
    UNION ALL
    SELECT race_code FROM games WHERE player_id = :player_id AND finished_at IS NULL AND :format = (
        SELECT format FROM rooms WHERE code = (SELECT room_code FROM races WHERE code = race_code)
    )
""")
_HAS_HAD_A_SEAT = select(
    exists().where(*matches(entries.c.player_id), among(entries.c.race_code, "codes"))
)
_RACE_OF_COMPUTER_GAME = select(recordings.c.race_code).where(
    *matches(recordings.c.game_id), recordings.c.ghost_of.is_(None)
)
_BEING_PLAYED = (
    select(games.c.race_code)
    .where(games.c.finished_at.is_(None), games.c.race_code.is_not(None))
    .distinct()
)


async def ongoing(queries: Queries, player_id: str, since: datetime) -> list[str]:
    """The player's unfinished races, and those finished since then whose rooms they still host."""
    return await _codes(queries, _ONGOING, player_id=player_id, since=since)


async def unfinished_in_club(queries: Queries, club_id: str) -> list[str]:
    return await _codes(queries, _UNFINISHED_IN_CLUB, club_id=club_id)


async def quick_lobbies(queries: Queries) -> list[str]:
    """They fill up or start within seconds, so there are few."""
    return await _codes(queries, _QUICK_LOBBIES)


async def quick_races_of(queries: Queries, player_id: str) -> list[str]:
    """The quick races that the player is waiting for or playing."""
    return await _codes(queries, _QUICK_RACES_OF, player_id=player_id, format=QUICK.name)


async def being_played(queries: Queries) -> list[str]:
    return await _codes(queries, _BEING_PLAYED)


async def race_of_computer_game(queries: Queries, game_id: str) -> str | None:
    if not is_id(game_id):
        return None
    code: str | None = await queries.value(_RACE_OF_COMPUTER_GAME, game_id=game_id)
    return code


async def has_had_a_seat(queries: Queries, player_id: str, codes: Sequence[str]) -> bool:
    return bool(await queries.value(_HAS_HAD_A_SEAT, player_id=player_id, codes=codes))


async def _codes(queries: Queries, statement: Executable, **given: object) -> list[str]:
    return [row[0] for row in await queries.rows(statement, **given)]
