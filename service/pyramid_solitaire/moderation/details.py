"""What an operator is shown of one player, game or club. It holds no card, seed or invitation."""

from typing import Any

from sqlalchemy import func, select

from pyramid_solitaire import wire
from pyramid_solitaire.clubs.reader import MEMBER_COUNT, member_view, members_of
from pyramid_solitaire.games.timing import gaps_of, timing_of
from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.database import Queries, Row
from pyramid_solitaire.infra.postgres.schema import clubs, games, players
from pyramid_solitaire.moderation.actions import latest_actions
from pyramid_solitaire.moderation.reports import filed_reports
from pyramid_solitaire.moderation.rows import fields_of
from pyramid_solitaire.players.store import read_player, require_player
from pyramid_solitaire.wire.admin import MAX_LISTED
from pyramid_solitaire.wire.errors import NotAllowedError, NotFoundError

_LATEST_GAMES = 10
_MOST_GAPS = 300

_RESULT = [name for name in wire.PastGame.__struct_fields__ if name != "timing"]
_GAMES = select(*games.c[*_RESULT, "log", "player_id", "race_code", "revealed"])
_CLUBS = select(
    *clubs.c["id", "name", "created_at", "name_locked", "suspended"],
    MEMBER_COUNT.label("member_count"),
)


async def read_player_details(queries: Queries, player_id: str) -> wire.PlayerDetails:
    await require_player(queries, player_id)
    of_player = games.c.player_id == player_id
    own = select(
        *players.c["id", "name", "created_at", "bot", "hidden", "banned"],
        *players.c["name_locked", "private", "rate_factor"],
        select(func.count()).where(of_player).scalar_subquery().label("game_count"),
    )
    [row] = await queries.rows(own.where(players.c.id == player_id))
    ended = _GAMES.where(of_player, games.c.finished_at.is_not(None))
    latest = await queries.rows(ended.order_by(games.c.started_at.desc()).limit(_LATEST_GAMES))
    return wire.PlayerDetails(
        **fields_of(row),
        games=[wire.PastGame(**_result(game)) for game in latest],
        reports=await filed_reports(queries, resolved_too=True, about=player_id),
        actions=await latest_actions(queries, player_id=player_id),
    )


async def read_game_details(queries: Queries, game_id: str) -> wire.GameDetails:
    game = is_id(game_id) and await queries.row(_GAMES.where(games.c.id == game_id))
    if not game:
        raise NotFoundError("There is no game with this id")
    if not game.finished_at:
        raise NotAllowedError("This game has not ended yet")
    return wire.GameDetails(
        **_result(game),
        player=await read_player(queries, game.player_id),
        race_code=game.race_code,
        revealed=game.revealed,
        gaps_ms=gaps_of(game.log, game.elapsed_ms)[:_MOST_GAPS],
    )


async def find_clubs(queries: Queries, name: str) -> list[wire.FoundClub]:
    """The newest clubs with this id, or whose name contains this text, ignoring case."""
    contains = func.strpos(func.lower(clubs.c.name), func.lower(name)) > 0
    newest = _CLUBS.where(contains | (clubs.c.id == name)).order_by(clubs.c.created_at.desc())
    return [
        wire.FoundClub(**fields_of(row)) for row in await queries.rows(newest.limit(MAX_LISTED))
    ]


async def read_club_details(queries: Queries, club_id: str) -> wire.InspectedClub:
    club = is_id(club_id) and await queries.row(_CLUBS.where(clubs.c.id == club_id))
    if not club:
        raise NotFoundError("There is no club with this id")
    members = (await members_of(queries, club_id)).values()
    in_order = sorted(members, key=lambda each: (each[1].rank, each[1].joined_at, each[0].id))
    return wire.InspectedClub(
        **fields_of(club),
        members=[member_view(*each) for each in in_order],
        actions=await latest_actions(queries, subject_id=club_id),
    )


def _result(game: Row) -> dict[str, Any]:
    result = {name: value for name, value in fields_of(game).items() if name in _RESULT}
    return result | {"timing": timing_of(game.log, game.elapsed_ms)}
