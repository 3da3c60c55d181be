"""Dealing, playing and looking back on a game."""

from litestar import Response, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.calls import Nothing, Public, Signed, created
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.wire.errors import (
    AgainstTheRulesError,
    GameOverError,
    LimitReachedError,
    NotAllowedError,
    NotFoundError,
    NotRevealedError,
    NotStartedError,
    StaleVersionError,
)

MOVE_REFUSALS = [
    NotFoundError,
    NotAllowedError,
    StaleVersionError,
    NotStartedError,
    GameOverError,
    LimitReachedError,
    AgainstTheRulesError,
]


@post("/games", rate=limits.NEW_GAMES)
async def create_game(call: NamedDependency[Signed[wire.NewGame]]) -> Response[wire.Game]:
    """Deal a game.

    You have at most one open ranked game for each pass mode, and one daily a day. Asking again
    answers that game with 200; a daily even after it has ended.
    """
    game, new = await call.services.dealer.deal(call.me.id, call.form)
    return created(game_view(game, call.services.clock()), new=new)


@get("/games/{game_id:str}", refusals=[NotFoundError])
async def get_game(call: NamedDependency[Signed[Nothing]], game_id: FromPath[str]) -> wire.Game:
    """Read one of your games."""
    game = await call.services.games.read_own(call.me.id, game_id)
    return game_view(game, call.services.clock())


@post("/games/{game_id:str}/moves", status_code=200, rate=limits.MOVES, refusals=MOVE_REFUSALS)
async def play_move(
    call: NamedDependency[Signed[wire.NewMove]], game_id: FromPath[str]
) -> wire.Game:
    """Make a move.

    The answer comes once the move is committed. If the same move was already accepted on that
    `version`, nothing is applied twice and the answer is the game as it is now.
    """
    services, form = call.services, call.form
    game = await services.referee.move(call.me.id, game_id, form.move, form.version)
    if game.race_code:
        services.presence.heard_from(game.race_code, call.me.id)
    return game_view(game, services.clock())


@post("/games/{game_id:str}/resign", status_code=200, refusals=[NotFoundError])
async def resign_game(call: NamedDependency[Signed[Nothing]], game_id: FromPath[str]) -> wire.Game:
    """Give a game up.

    A game that has already ended stays as it is.
    """
    game = await call.services.referee.resign(call.me.id, game_id)
    return game_view(game, call.services.clock())


@post(
    "/games/{game_id:str}/hint",
    status_code=200,
    rate=limits.SOLVER,
    refusals=[NotFoundError, NotAllowedError, GameOverError],
)
async def get_hint(call: NamedDependency[Signed[Nothing]], game_id: FromPath[str]) -> wire.Hint:
    """Ask for a hint in practice.

    Following hints never throws a win away. The game is `assisted` from then on.
    """
    return await call.services.hints.hint(call.me.id, game_id)


@get("/games/{game_id:str}/replay", refusals=[NotFoundError, NotRevealedError])
async def get_replay(call: NamedDependency[Public[Nothing]], game_id: FromPath[str]) -> wire.Replay:
    """Read anyone's ended and revealed game, move by move."""
    return await call.services.replays.replay(game_id)


@get("/games/{game_id:str}/review", rate=limits.SOLVER, refusals=[NotFoundError, NotRevealedError])
async def get_review(call: NamedDependency[Public[Nothing]], game_id: FromPath[str]) -> wire.Review:
    """Find the move that lost an ended and revealed game."""
    return await call.services.replays.review(game_id)


ROUTES = [create_game, get_game, play_move, resign_game, get_hint, get_replay, get_review]
