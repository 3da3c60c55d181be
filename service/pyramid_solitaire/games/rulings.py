"""The operator's rulings on an ended game: voiding it, or releasing it if it is held."""

from sqlalchemy import select, update

from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Row, Transaction
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.wire.errors import NotAllowedError, NotFoundError

_LOCK = (
    select(*games.c["player_id", "voided", "held", "finished_at", "race_code", "revealed"])
    .where(*matches(games.c.id))
    .with_for_update(key_share=True)
)


async def lock_result(tx: Transaction, game_id: str) -> Row:
    """Locks a game that can be ruled on: it has ended, and so has its race if it has one."""
    game = is_id(game_id) and await tx.row(_LOCK, id=game_id)
    if not game:
        raise NotFoundError("There is no game with this id")
    if not game.finished_at:
        raise NotAllowedError("This game has not ended yet")
    if game.race_code and not game.revealed:
        raise NotAllowedError(f"This game's race, {game.race_code}, has not finished")
    return game


async def save_ruling(tx: Transaction, game_id: str, **flags: bool) -> None:
    """Raises `revision`, so that sockets that watch the game are told."""
    this_game = update(games).where(games.c.id == game_id)
    await tx.execute(this_game.values(revision=games.c.revision + 1, **flags))
