"""Keeps the solver off secret deals that are still being played."""

from sqlalchemy import text

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.packing import pack_deck, pyramid_key
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.wire.errors import NotRevealedError

# A daily stays secret even if everyone who has seen it is deleted, and their games with them.
_LIVE_DECKS = text("""
    (SELECT deck FROM games WHERE pyramid_key = :key AND NOT revealed LIMIT 1)
    UNION ALL SELECT deck FROM dailies WHERE NOT revealed
""")


async def refuse_if_copied(queries: Queries, game: Game) -> None:
    """Refuses a game whose pyramid has the ranks of an unrevealed secret deal's.

    The stock plays no part, or a refusal would confirm a guess at it. A secret game is no copy.
    """
    if game.secret:
        return
    key = pyramid_key(pack_deck(game.deck))
    if any(pyramid_key(deck) == key for (deck,) in await queries.rows(_LIVE_DECKS, key=key)):
        raise NotRevealedError(
            "This pyramid is that of a ranked game, daily or race that is still being played, "
            "so there is no help with it until that is over"
        )
