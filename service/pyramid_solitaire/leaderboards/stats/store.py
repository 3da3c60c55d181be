"""Totals and ratings in Postgres: one row for each player and pass mode."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import convert
from msgspec.structs import asdict, replace
from sqlalchemy import delete, select

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.queries import past_outcomes
from pyramid_solitaire.games.streaks import recount_streaks
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import stats
from pyramid_solitaire.infra.postgres.writes import upserting
from pyramid_solitaire.leaderboards.stats.totals import Totals, with_streaks
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.rules import Passes


class Rating(NamedTuple):
    player_id: str
    passes: Passes
    mu: float
    sigma: float
    shown: int
    """The rating as players see it."""
    at: datetime


_of_players = among(stats.c.player_id, "ids")
_key = stats.c["player_id", "passes"]
_RATING_COLUMNS = ("mu", "sigma", "rating", "rated_at")
_READ_RATINGS = select(*_key, *stats.c[_RATING_COLUMNS]).where(
    _of_players, stats.c.rating.is_not(None)
)
_SAVE = upserting(stats)
_NO_TOTALS = asdict(Totals())


async def count_games(
    kinds: Kinds, clock: Clock, tx: Transaction, events: Sequence[GameEnded]
) -> None:
    # A timed-out game breaks a streak at its last move, which may be before later wins.
    to_recount = [
        event.player.id
        for event in events
        if event.outcome.timed_out and _totals(event.player, event.outcome.passes).best_streak
    ]
    recounted = (
        await recount_streaks(tx, kinds, to_recount, clock(), with_open=False) if to_recount else {}
    )
    for event in events:
        game = event.outcome
        totals = _totals(event.player, game.passes).after(game)
        if streaks := recounted.get((game.player_id, game.passes)):
            totals = replace(totals, **streaks._asdict())
        event.outcome = totals.add_streak_to(game)
        await _save(tx, event.player, game.passes, **asdict(totals))


async def recount_ranked_streaks(tx: Transaction, kinds: Kinds, player: LockedPlayer) -> None:
    """Call after a past game has been voided or restored."""
    history = with_streaks(await past_outcomes(tx, kinds, [player.id]))
    streaks = dict.fromkeys(Passes, 0) | {game.passes: game.ranked_streak for game in history}
    for passes, streak in streaks.items():
        if passes in player.stats:
            await _save(tx, player, passes, ranked_streak=streak)


async def read_ratings(queries: Queries, player_ids: Sequence[str]) -> list[Rating]:
    rows = await queries.rows(_READ_RATINGS, ids=player_ids)
    return [Rating(player_id, Passes(passes), *rest) for player_id, passes, *rest in rows]


async def save_rating(tx: Transaction, player: LockedPlayer, rating: Rating) -> None:
    columns = dict(zip(_RATING_COLUMNS, rating[2:], strict=True))
    await _save(tx, player, rating.passes, **columns)


async def erase_stats(tx: Transaction, player: LockedPlayer) -> None:
    await tx.execute(delete(stats).where(_of_players), {"ids": [player.id]})


def _totals(player: LockedPlayer, passes: Passes) -> Totals:
    return convert(player.stats.get(passes, {}), Totals)


async def _save(tx: Transaction, player: LockedPlayer, passes: Passes, **changes: object) -> None:
    row = player.stats.get(passes) or {"player_id": player.id, "passes": passes, **_NO_TOTALS}
    player.stats[passes] = row | changes
    await tx.write(_SAVE, [player.stats[passes]])
