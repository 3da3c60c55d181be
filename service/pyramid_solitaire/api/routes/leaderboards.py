"""Who is best, for each pass mode."""

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromPath

from pyramid_solitaire import wire
from pyramid_solitaire.api.calls import Public
from pyramid_solitaire.api.forms import read_field
from pyramid_solitaire.wire.errors import NotFoundError


@get("/leaderboards/{passes:str}", refusals=[NotFoundError])
async def get_leaderboard(
    call: NamedDependency[Public[wire.BoardQuery]], passes: FromPath[str]
) -> wire.Leaderboard:
    """Read a page of a board.

    `fastest` and `fewest_moves` rank each player's best ranked win, `wins` counts ranked wins,
    `streak` is the longest run of them, `rating` comes from races, `daily` is one day's deal, and
    `deal` ranks first attempts on one `seed`. A result is on its boards by the time its last move
    is acknowledged.
    """
    mode = read_field("passes", passes)
    return await call.services.leaderboards.page(mode, call.form, call.viewer_id)


ROUTES = [get_leaderboard]
