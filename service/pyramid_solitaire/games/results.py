"""What an ended game counts for, written in the transaction that ends it."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.leaderboards import boards
from pyramid_solitaire.leaderboards.entries import ADD, KEEP_BEST, Entrant, enter, reclassify
from pyramid_solitaire.metrics import GAMES_ENDED
from pyramid_solitaire.players.stats import Ending, count_games
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.store.statement import Statement

# A deal that was only looked at is no attempt. One that was given a hint is.
_TRIED_BEFORE = Statement("""
    SELECT ended.id FROM unnest(
        CAST(:ids AS text[]), CAST(:player_ids AS text[]), CAST(:seeds AS text[]),
        CAST(:started_at AS timestamptz[])
    ) AS ended (id, player_id, seed, started_at), LATERAL (
        SELECT FROM games
        WHERE player_id = ended.player_id AND seed = ended.seed AND id <> ended.id
          AND (kind <> 'practice' OR length(log) > 0 OR assisted)
          AND (started_at < ended.started_at OR first_attempt)
        LIMIT 1
    ) AS earlier
""")


class Results:
    def __init__(self, store: GameStore, bot_win_s: float) -> None:
        self._store = store
        self._bot_win_ms = bot_win_s * 1000

    async def record(
        self, tx: Transaction, ended: Sequence[Game], entrants: dict[str, Entrant]
    ) -> list[Game]:
        """Saves games that have just ended, at most one for each player.

        `entrants` is kept true if a player proves a bot.
        """
        first = await _first_attempts(tx, ended)
        games = [
            replace(
                game,
                revealed=game.revealed or game.kind == "ranked",
                first_attempt=game.id in first,
            )
            for game in ended
        ]
        await self._store.save(tx, *games)
        for game in games:
            tx.after_commit(GAMES_ENDED.labels(game.kind, game.end_reason).inc)
        counted = [g for g in games if not (g.unplayed or entrants[g.player_id].deleted)]
        for game in counted:
            if self._is_too_quick(game) and not (entrant := entrants[game.player_id]).bot:
                entrants[entrant.id] = entrant._replace(bot=True)
                await reclassify(tx, entrants[entrant.id])
        await _count(tx, counted, entrants)
        return games

    async def reveal(
        self, tx: Transaction, ended: Iterable[Game], entrants: Mapping[str, Entrant]
    ) -> list[Game]:
        """Makes a finished race's games public."""
        revealed = [game.revise(revealed=True) for game in ended]
        await self._store.save(tx, *revealed)
        marks = [
            (entrants[game.player_id], mark) for game in revealed for mark in _deal_marks(game)
        ]
        await enter(tx, KEEP_BEST, marks)
        return revealed

    def _is_too_quick(self, game: Game) -> bool:
        return game.position.won and game.secret and game.elapsed_ms < self._bot_win_ms


async def _first_attempts(tx: Transaction, ended: Sequence[Game]) -> set[str]:
    unaided = [game for game in ended if game.seed and not (game.assisted or game.unplayed)]
    first = {game.id for game in unaided}
    if public := [game for game in unaided if not game.secret]:
        rows = await tx.rows(
            _TRIED_BEFORE,
            ids=[game.id for game in public],
            player_ids=[game.player_id for game in public],
            seeds=[game.seed for game in public],
            started_at=[game.started_at for game in public],
        )
        first -= {row[0] for row in rows}
    return first


async def _count(tx: Transaction, games: Sequence[Game], entrants: Mapping[str, Entrant]) -> None:
    endings = [
        Ending(
            game.player_id,
            _result(game),
            won=game.position.won,
            assisted=game.assisted,
            ranked=game.kind == "ranked",
            first_attempt=game.first_attempt,
        )
        for game in games
    ]
    streaks = await count_games(tx, endings)
    added: list[tuple[Entrant, boards.Mark]] = []
    best: list[tuple[Entrant, boards.Mark]] = []
    for game, ending in zip(games, endings, strict=True):
        entrant, result = entrants[game.player_id], ending.result
        # A race's games go on their deal's board when the race finishes.
        marks = [] if game.race_code else _deal_marks(game)
        if game.date:
            marks.append(boards.daily_mark(result, game.date))
        if ending.won and ending.ranked:
            marks += boards.ranked_win_marks(result, streaks[entrant.id])
            added += [(entrant, mark) for mark in boards.win_count_marks(result)]
        best += [(entrant, mark) for mark in marks]
    await enter(tx, ADD, added)
    await enter(tx, KEEP_BEST, best)


def _result(game: Game) -> boards.Result:
    assert game.finished_at
    return boards.Result(
        game.id, game.passes, game.position.cleared, game.moves, game.elapsed_ms, game.finished_at
    )


def _deal_marks(game: Game) -> list[boards.Mark]:
    return [boards.deal_mark(_result(game), game.seed)] if game.seed and game.first_attempt else []
