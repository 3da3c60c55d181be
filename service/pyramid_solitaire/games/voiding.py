"""The operator can void a game: it leaves the leaderboards but stays in its player's statistics."""

from sqlalchemy import select, update

from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Queries, Row, Transaction
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.wire.errors import NotAllowedError, NotFoundError

_VOIDED = select(games.c.voided).where(*matches(games.c.id))
_RESULT = select(*games.c["player_id", "voided", "finished_at", "race_code", "revealed"]).where(
    *matches(games.c.id)
)


async def is_voided(queries: Queries, game_id: str) -> bool:
    return bool(await queries.value(_VOIDED, id=game_id))


async def lock_result(tx: Transaction, game_id: str) -> Row:
    """Locks a game that can be voided: it has ended, and so has its race if it has one."""
    game = is_id(game_id) and await tx.row(_RESULT.with_for_update(key_share=True), id=game_id)
    if not game:
        raise NotFoundError("There is no game with this id")
    if not game.finished_at:
        raise NotAllowedError("This game has not ended yet")
    if game.race_code and not game.revealed:
        raise NotAllowedError(f"This game's race, {game.race_code}, has not finished")
    return game


async def set_voided(tx: Transaction, game_id: str, *, voided: bool) -> None:
    await tx.execute(update(games).where(games.c.id == game_id).values(voided=voided))
