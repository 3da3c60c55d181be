"""Points from a club's races. Only a player's best five a day count, so grinding wins nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from heapq import nlargest
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import club_scores, clubs, games
from pyramid_solitaire.infra.postgres.writes import inserting
from pyramid_solitaire.rules import Passes

COUNTED_PER_DAY = 5


class ClubPoints(NamedTuple):
    """A player's points from one race: the full score, or what it added to the day's total."""

    player_id: str
    passes: Passes
    club_id: str
    at: datetime
    points: int


_scores = club_scores.c
_left_out = select(games.c.voided | games.c.held).where(games.c.id == _scores.game_id)
_OF_PLAYERS = (
    select(*_scores[ClubPoints._fields])
    .where(among(_scores.player_id, "ids"), ~_left_out.scalar_subquery())
    .order_by(_scores.at, _scores.game_id)
)
_OF_DAY = _OF_PLAYERS.where(_scores.at >= bindparam("start"), _scores.at < bindparam("end"))
_LOCK_CLUB = (
    select(clubs.c.id).where(*matches(clubs.c.id)).with_for_update(read=True, key_share=True)
)
_SCORERS = select(_scores.player_id).where(*matches(_scores.club_id)).distinct()
_DAYS = (
    select(func.min(_scores.player_id), _scores.passes, func.min(_scores.at))
    .where(*matches(_scores.club_id))
    .group_by(_scores.passes, func.date(func.timezone("UTC", _scores.at)))
)
_INSERT = inserting(club_scores)
_ERASE = delete(club_scores).where(among(_scores.player_id, "ids"))


async def add_race(
    tx: Transaction, scores: Mapping[str, ClubPoints], held_ids: Collection[str]
) -> list[ClubPoints]:
    """Stores one race's full scores, by game id. Returns what each adds to its day's total.

    A held game's score is stored too, in case the game is released.
    """
    first = next(iter(scores.values()), None)
    if not (first and await tx.row(_LOCK_CLUB, id=first.club_id)):
        return []
    player_ids = [score.player_id for score in scores.values()]
    start = datetime.combine(first.at.date(), time(), UTC)
    earlier = await tx.rows(_OF_DAY, ids=player_ids, start=start, end=start + timedelta(days=1))
    rows = [{"game_id": game_id, **score._asdict()} for game_id, score in scores.items()]
    await tx.write(_INSERT, rows)
    counted = [score for game_id, score in scores.items() if game_id not in held_ids]
    return list(_increases([*map(ClubPoints._make, earlier), *counted]))[len(earlier) :]


async def past_club_points(queries: Queries, player_ids: Sequence[str]) -> Iterator[ClubPoints]:
    return _increases(map(ClubPoints._make, await queries.rows(_OF_PLAYERS, ids=player_ids)))


async def scorers_in(queries: Queries, club_id: str) -> list[str]:
    return [row.player_id for row in await queries.rows(_SCORERS, club_id=club_id)]


async def scored_days(queries: Queries, club_id: str) -> list[ClubPoints]:
    """A dummy score for each day and pass mode with scores: enough to derive the boards' ids."""
    rows = await queries.rows(_DAYS, club_id=club_id)
    return [ClubPoints(player_id, passes, club_id, at, 1) for player_id, passes, at in rows]


async def erase_scores(tx: Transaction, player_ids: Sequence[str]) -> None:
    await tx.execute(_ERASE, {"ids": player_ids})


def _increases(scores: Iterable[ClubPoints]) -> Iterator[ClubPoints]:
    """Maps full scores, oldest first, to what each added to its player's best five of the day."""
    best: dict[tuple[str, str, str, date], list[int]] = defaultdict(list)
    for score in scores:
        day = score.player_id, score.passes, score.club_id, score.at.date()
        before = sum(best[day])
        best[day] = nlargest(COUNTED_PER_DAY, [*best[day], score.points])
        yield score._replace(points=sum(best[day]) - before)
