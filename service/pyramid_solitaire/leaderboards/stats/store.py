"""Totals and ratings in Postgres: one row for each player and pass mode."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import asdict, replace
from sqlalchemy import Insert, delete, select, update

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.queries import past_outcomes
from pyramid_solitaire.games.streaks import recount_streaks
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import among, by_column, insert_many
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import stats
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


def _upsert(columns: Sequence[str]) -> Insert:
    new = insert_many(stats, ("player_id", "passes", *columns))
    changes = {name: new.excluded[name] for name in columns}
    return new.on_conflict_do_update(constraint=stats.primary_key, set_=changes)


_of_players = among(stats.c.player_id, "ids")
_key = stats.c["player_id", "passes"]
_RATING_COLUMNS = ("mu", "sigma", "rating", "rated_at")
_READ_TOTALS = select(*_key, *stats.c[Totals.__struct_fields__]).where(_of_players)
_SAVE_TOTALS = _upsert(Totals.__struct_fields__)
_READ_RATINGS = select(*_key, *stats.c[_RATING_COLUMNS]).where(
    _of_players, stats.c.rating.is_not(None)
)
_SAVE_RATINGS = _upsert(_RATING_COLUMNS)


async def read_totals(queries: Queries, player_ids: Sequence[str]) -> dict[tuple[str, str], Totals]:
    """Keyed by player id and pass mode."""
    rows = await queries.rows(_READ_TOTALS, ids=player_ids)
    return {(player_id, passes): Totals(*rest) for player_id, passes, *rest in rows}


async def count_games(
    kinds: Kinds, clock: Clock, tx: Transaction, events: Sequence[GameEnded]
) -> None:
    stored = await read_totals(tx, [event.player.id for event in events])
    # A timed-out game breaks a streak at its last move, which may be before later wins.
    to_recount = [
        game.player_id
        for game in (event.outcome for event in events)
        if game.timed_out and stored.get((game.player_id, game.passes), Totals()).best_streak
    ]
    recounted = (
        await recount_streaks(tx, kinds, to_recount, clock(), with_open=False) if to_recount else {}
    )
    rows = []
    for event in events:
        game = event.outcome
        totals = stored.get((game.player_id, game.passes), Totals()).after(game)
        if streaks := recounted.get((game.player_id, game.passes)):
            totals = replace(totals, **streaks._asdict())
        event.outcome = totals.add_streak_to(game)
        rows.append({"player_id": game.player_id, "passes": game.passes, **asdict(totals)})
    await tx.execute(_SAVE_TOTALS, by_column(rows))


async def recount_ranked_streaks(tx: Transaction, kinds: Kinds, player: LockedPlayer) -> None:
    """Call after a past game has been voided or restored."""
    history = with_streaks(await past_outcomes(tx, kinds, [player.id]))
    streaks = dict.fromkeys(Passes, 0) | {game.passes: game.ranked_streak for game in history}
    for passes, streak in streaks.items():
        row = update(stats).where(stats.c.player_id == player.id, stats.c.passes == passes)
        await tx.execute(row.values(ranked_streak=streak))


async def read_ratings(queries: Queries, player_ids: Sequence[str]) -> list[Rating]:
    rows = await queries.rows(_READ_RATINGS, ids=player_ids)
    return [Rating(player_id, Passes(passes), *rest) for player_id, passes, *rest in rows]


async def save_ratings(tx: Transaction, ratings: Sequence[Rating]) -> None:
    columns = ("player_id", "passes", *_RATING_COLUMNS)
    if ratings:
        rows = [dict(zip(columns, rating, strict=True)) for rating in ratings]
        await tx.execute(_SAVE_RATINGS, by_column(rows))


async def erase_stats(tx: Transaction, player: LockedPlayer) -> None:
    await tx.execute(delete(stats).where(_of_players), {"ids": [player.id]})
