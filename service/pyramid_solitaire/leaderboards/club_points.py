"""What a club's races score. Only the best five a day count, so playing all day wins nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from heapq import nlargest
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select

from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import club_scores, clubs, games
from pyramid_solitaire.rules import Passes

COUNTED_A_DAY = 5


class ClubPoints(NamedTuple):
    """What one race added to a player's best five of its day."""

    player_id: str
    passes: Passes
    club_id: str
    at: datetime
    points: int


_scores = club_scores.c
_voided = select(games.c.voided).where(games.c.id == _scores.game_id).scalar_subquery()
_OF_PLAYERS = (
    select(*_scores[ClubPoints._fields])
    .where(among(_scores.player_id, "ids"), ~_voided)
    .order_by(_scores.at, _scores.game_id)
)
_OF_DAY = _OF_PLAYERS.where(_scores.at >= bindparam("start"), _scores.at < bindparam("end"))
_HOLD_CLUB = (
    select(clubs.c.id).where(*matches(clubs.c.id)).with_for_update(read=True, key_share=True)
)
_SCORERS = select(_scores.player_id).where(*matches(_scores.club_id)).distinct()
_DAYS = (
    select(func.min(_scores.player_id), _scores.passes, func.min(_scores.at))
    .where(*matches(_scores.club_id))
    .group_by(_scores.passes, func.date(func.timezone("UTC", _scores.at)))
)
_ERASE = delete(club_scores).where(among(_scores.player_id, "ids"))


async def add_race(tx: Transaction, scores: Mapping[str, ClubPoints]) -> list[ClubPoints]:
    """Stores one race's whole scores, given by game id. Returns what they add to their day."""
    first = next(iter(scores.values()), None)
    if not (first and await tx.row(_HOLD_CLUB, id=first.club_id)):
        return []
    player_ids = [score.player_id for score in scores.values()]
    start = datetime.combine(first.at.date(), time(), UTC)
    earlier = await tx.rows(_OF_DAY, ids=player_ids, start=start, end=start + timedelta(days=1))
    rows = [{"game_id": game_id, **score._asdict()} for game_id, score in scores.items()]
    await tx.execute(insert(club_scores), rows)
    return list(_gains([*map(ClubPoints._make, earlier), *scores.values()]))[len(earlier) :]


async def past_gains(queries: Queries, player_ids: Sequence[str]) -> Iterator[ClubPoints]:
    return _gains(map(ClubPoints._make, await queries.rows(_OF_PLAYERS, ids=player_ids)))


async def scorers_in(queries: Queries, club_id: str) -> list[str]:
    return [row.player_id for row in await queries.rows(_SCORERS, club_id=club_id)]


async def days_of(queries: Queries, club_id: str) -> list[ClubPoints]:
    """One point for each day and pass mode with a score, which is enough to name its boards."""
    rows = await queries.rows(_DAYS, club_id=club_id)
    return [ClubPoints(player_id, passes, club_id, at, 1) for player_id, passes, at in rows]


async def erase_scores(tx: Transaction, player_ids: Sequence[str]) -> None:
    await tx.execute(_ERASE, {"ids": player_ids})


def _gains(scores: Iterable[ClubPoints]) -> Iterator[ClubPoints]:
    """Takes each race's whole score, in the order in which they were made."""
    best: dict[tuple[str, str, str, date], list[int]] = defaultdict(list)
    for score in scores:
        day = score.player_id, score.passes, score.club_id, score.at.date()
        before = sum(best[day])
        best[day] = nlargest(COUNTED_A_DAY, [*best[day], score.points])
        yield score._replace(points=sum(best[day]) - before)
