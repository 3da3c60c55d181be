"""Works every entry out again from the games. Safe while the service runs."""

from collections import Counter
from collections.abc import Iterable, Sequence

from asyncpg import Record
from sqlalchemy import bindparam, select

from pyramid_solitaire.leaderboards import boards
from pyramid_solitaire.leaderboards.boards import Mark, Result
from pyramid_solitaire.leaderboards.entries import REPLACE, enter, lock_entrants, remove_entries
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.statement import Statement, among
from pyramid_solitaire.store.tables import games, players, stats

_NEXT_PLAYERS = Statement(
    select(players.c.id).where(players.c.id > bindparam("after")).order_by(players.c.id).limit(200)
)
_RESULTS = Statement(
    select(
        games.c.id,
        *games.c["passes", "cleared", "moves", "elapsed_ms", "finished_at", "player_id", "kind"],
        *games.c["end_reason", "seed", "date", "first_attempt", "revealed"],
    )
    .where(among(games.c.player_id, "ids"), games.c.finished_at.is_not(None))
    .order_by(games.c.finished_at)
)
_RATINGS = Statement(
    select(stats).where(among(stats.c.player_id, "ids"), stats.c.rating.is_not(None))
)


async def rebuild_leaderboards(database: Database) -> int:
    """Answers how many entries there are."""
    total, after = 0, ""
    while ids := [row["id"] for row in await database.rows(_NEXT_PLAYERS, after=after)]:
        async with database.transaction() as tx:
            entrants = await lock_entrants(tx, ids)
            marks = _marks(await tx.rows(_RESULTS, ids=ids), await tx.rows(_RATINGS, ids=ids))
            await remove_entries(tx, entrants.values())
            await enter(tx, REPLACE, [(entrants[player_id], mark) for player_id, mark in marks])
        total += len(marks)
        after = ids[-1]
    return total


def _marks(ended: Sequence[Record], ratings: Sequence[Record]) -> list[tuple[str, Mark]]:
    entries: dict[tuple[str, int], Mark] = {}
    streaks: Counter[tuple[str, Passes]] = Counter()

    def keep_best(player_id: str, marks: Iterable[Mark]) -> None:
        for mark in marks:
            old = entries.get((player_id, mark.board))
            if old is None or mark.score < old.score:
                entries[player_id, mark.board] = mark

    for game in ended:
        player_id, passes = game["player_id"], Passes(game["passes"])
        result = Result(game["id"], passes, *game[2:6])
        if game["first_attempt"] and (game["revealed"] or game["kind"] != "race"):
            keep_best(player_id, [boards.deal_mark(result, game["seed"])])
        if game["date"]:
            keep_best(player_id, [boards.daily_mark(result, game["date"])])
        if game["kind"] == "ranked" and game["end_reason"] == "cleared":
            streaks[player_id, passes] += 1
            keep_best(player_id, boards.ranked_win_marks(result, streaks[player_id, passes]))
            for mark in boards.win_count_marks(result):
                old = entries.get((player_id, mark.board))
                keep_best(player_id, [mark._replace(score=mark.score + (old.score if old else 0))])
        elif game["kind"] == "ranked":
            streaks[player_id, passes] = 0
    for row in ratings:
        mark = boards.rating_mark(Passes(row["passes"]), row["rating"], row["rated_at"])
        keep_best(row["player_id"], [mark])
    return [(player_id, mark) for (player_id, _), mark in entries.items()]
