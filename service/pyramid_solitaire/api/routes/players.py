"""Guests, their tokens, and what is known of them."""

from litestar import delete, get, patch, post
from litestar.di import NamedDependency
from litestar.params import FromPath

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.calls import Anonymous, Nothing, Signed
from pyramid_solitaire.games.history import game_page
from pyramid_solitaire.players.roster import change_player
from pyramid_solitaire.players.stats import read_stats
from pyramid_solitaire.wire.errors import LimitReachedError, NotFoundError


@post("/players", rate=limits.NEW_PLAYERS)
async def create_player(call: NamedDependency[Anonymous[wire.NewPlayer]]) -> wire.Registration:
    """Become a player.

    Keep the token: it is the only proof of who you are. A guest who never plays is deleted after
    30 days.
    """
    return await call.services.roster.register(call.form)


@get("/me")
async def get_me(call: NamedDependency[Signed[Nothing]]) -> wire.Player:
    """Read your player."""
    return call.me.player


@patch("/me")
async def update_me(call: NamedDependency[Signed[wire.PlayerChange]]) -> wire.Player:
    """Change your name, or declare yourself a bot."""
    form = call.form
    return await change_player(call.services.database, call.me.id, name=form.name, bot=form.bot)


@delete("/me")
async def delete_me(call: NamedDependency[Signed[Nothing]]) -> None:
    """Delete your player.

    Your name, tokens, statistics, board entries and solo games go. Rivals' races keep your id and
    result under a placeholder name.
    """
    await call.services.eraser.erase(call.me.id)


@get("/me/stats")
async def get_stats(call: NamedDependency[Signed[Nothing]]) -> wire.Stats:
    """Read your statistics for each pass mode."""
    return await read_stats(call.services.database, call.me.id, call.services.clock().date())


@get("/me/games")
async def list_games(call: NamedDependency[Signed[wire.GameQuery]]) -> wire.GamePage:
    """List your games, newest first."""
    return await game_page(call.services.database, call.me.id, call.form, call.services.clock())


@get("/me/races")
async def list_races(call: NamedDependency[Signed[wire.RaceQuery]]) -> wire.RacePage:
    """List your races, most recently joined first."""
    return await call.services.races.page(call.me.id, call.form, call.origin)


@get("/me/export", rate=limits.EXPORTS)
async def export_me(call: NamedDependency[Signed[Nothing]]) -> wire.Export:
    """Download everything stored about you, less what is not yet revealed."""
    return await call.services.exporter.export(call.me, call.origin)


@get("/me/tokens")
async def list_tokens(call: NamedDependency[Signed[wire.PageQuery]]) -> wire.TokenPage:
    """List your tokens, without their secrets."""
    return await call.services.tokens.page(call.me, call.form)


@post("/me/tokens", rate=limits.NEW_TOKENS, refusals=[LimitReachedError])
async def create_token(call: NamedDependency[Signed[wire.NewToken]]) -> wire.IssuedToken:
    """Make a token for another device, or to keep as a recovery key."""
    return await call.services.tokens.issue(call.me.id, call.form.label)


@delete("/me/tokens/{token_id:str}", refusals=[NotFoundError])
async def delete_token(call: NamedDependency[Signed[Nothing]], token_id: FromPath[str]) -> None:
    """Revoke a token.

    Sockets that use it are closed with code 4401.
    """
    await call.services.tokens.revoke(call.me.id, token_id)


ROUTES = [
    create_player,
    get_me,
    update_me,
    delete_me,
    get_stats,
    list_games,
    list_races,
    export_me,
    list_tokens,
    create_token,
    delete_token,
]
