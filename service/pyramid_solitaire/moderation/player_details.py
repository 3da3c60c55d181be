"""Everything that `players show` tells the operator about one player."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy import func, select

from pyramid_solitaire.games.timing import Timing, timing_of
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.infra.postgres.schema import games, players
from pyramid_solitaire.moderation.actions import Action, latest_actions
from pyramid_solitaire.moderation.reports import FiledReport, filed_reports
from pyramid_solitaire.players.store import require_player

_LATEST_GAMES = 10


class PastGame(Struct):
    id: str
    kind: str
    passes: str
    end_reason: str
    cleared: int
    moves: int
    elapsed_ms: int
    finished_at: datetime
    voided: bool
    held: bool
    timing: Timing | None


class PlayerDetails(Struct):
    id: str
    name: str
    created_at: datetime
    bot: bool
    hidden: bool
    banned: bool
    name_locked: bool
    private: bool
    rate_factor: int
    game_count: int
    games: list[PastGame]
    """The most recent games that have ended."""
    reports: list[FiledReport]
    actions: list[Action]


async def read_player_details(queries: Queries, player_id: str) -> PlayerDetails:
    await require_player(queries, player_id)
    of_player = games.c.player_id == player_id
    count = select(func.count()).where(of_player).scalar_subquery().label("game_count")
    own = select(*players.c[PlayerDetails.__struct_fields__[:9]], count).where(
        players.c.id == player_id
    )
    latest = (
        select(*games.c[PastGame.__struct_fields__[:-1]], games.c.log)
        .where(of_player, games.c.finished_at.is_not(None))
        .order_by(games.c.started_at.desc())
        .limit(_LATEST_GAMES)
    )
    played = [row._asdict() for row in await queries.rows(latest)]
    return PlayerDetails(
        **(await queries.rows(own))[0]._asdict(),
        games=[
            PastGame(timing=timing_of(game.pop("log"), game["elapsed_ms"]), **game)
            for game in played
        ],
        reports=await filed_reports(queries, resolved_too=True, about=player_id),
        actions=await latest_actions(queries, player_id),
    )
