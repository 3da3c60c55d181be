"""What an ended game counts for, written in the transaction that ends it."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace
from sqlalchemy import bindparam, func, select

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.leaderboards import boards
from pyramid_solitaire.leaderboards.entries import ADD, KEEP_BEST, Entrant, enter, reclassify
from pyramid_solitaire.metrics import GAMES_ENDED
from pyramid_solitaire.players.stats import count_game
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.store.statement import Statement, matches
from pyramid_solitaire.store.tables import games

# A deal that was only looked at is no attempt. One that was given a hint is.
_EARLIER_ATTEMPT = Statement(
    select(games.c.id)
    .where(
        *matches(games.c.player_id, games.c.seed),
        games.c.id != bindparam("id"),
        (games.c.kind != "practice") | (func.length(games.c.log) > 0) | games.c.assisted,
        (games.c.started_at < bindparam("started_at")) | games.c.first_attempt,
    )
    .limit(1)
)


class Results:
    def __init__(self, store: GameStore, bot_win_s: float) -> None:
        self._store = store
        self._bot_win_ms = bot_win_s * 1000

    async def record(self, tx: Transaction, game: Game, entrants: dict[str, Entrant]) -> Game:
        """Saves a game that has just ended. `entrants` is kept true if its player proves a bot."""
        game = replace(
            game,
            revealed=game.revealed or game.kind == "ranked",
            first_attempt=await _is_first_attempt(tx, game),
        )
        await self._store.save(tx, game)
        tx.after_commit(GAMES_ENDED.labels(game.kind, game.end_reason).inc)
        entrant = entrants[game.player_id]
        if game.unplayed or entrant.deleted:
            return game

        won, ranked, result = game.end_reason == "cleared", game.kind == "ranked", _result(game)
        if won and game.secret and game.elapsed_ms < self._bot_win_ms and not entrant.bot:
            entrant = entrants[entrant.id] = entrant._replace(bot=True)
            await reclassify(tx, entrant)
        streak = await count_game(
            tx,
            entrant.id,
            result,
            won=won,
            assisted=game.assisted,
            ranked=ranked,
            first_attempt=game.first_attempt,
        )
        # A race's games go on their deal's board when the race finishes.
        marks = [] if game.race_code else _deal_marks(game)
        if game.date:
            marks.append(boards.daily_mark(result, game.date))
        if won and ranked:
            marks += boards.ranked_win_marks(result, streak)
            await enter(tx, ADD, [(entrant, mark) for mark in boards.win_count_marks(result)])
        await enter(tx, KEEP_BEST, [(entrant, mark) for mark in marks])
        return game

    async def reveal(
        self, tx: Transaction, ended: Iterable[Game], entrants: Mapping[str, Entrant]
    ) -> list[Game]:
        """Makes a finished race's games public."""
        revealed = [game.revise(revealed=True) for game in ended]
        for game in revealed:
            await self._store.save(tx, game)
        marks = [
            (entrants[game.player_id], mark) for game in revealed for mark in _deal_marks(game)
        ]
        await enter(tx, KEEP_BEST, marks)
        return revealed


async def _is_first_attempt(tx: Transaction, game: Game) -> bool:
    if game.seed is None or game.assisted or game.unplayed:
        return False
    return game.secret or not await tx.row(
        _EARLIER_ATTEMPT,
        id=game.id,
        player_id=game.player_id,
        seed=game.seed,
        started_at=game.started_at,
    )


def _result(game: Game) -> boards.Result:
    assert game.finished_at
    return boards.Result(
        game.id, game.passes, game.position.cleared, game.moves, game.elapsed_ms, game.finished_at
    )


def _deal_marks(game: Game) -> list[boards.Mark]:
    return [boards.deal_mark(_result(game), game.seed)] if game.seed and game.first_attempt else []
