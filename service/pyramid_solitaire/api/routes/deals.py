"""What a seed deals, and the deal of the day."""

from litestar import get
from litestar.di import NamedDependency
from litestar.params import FromPath

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.calls import Nothing, Public
from pyramid_solitaire.api.forms import read_field
from pyramid_solitaire.wire.errors import NotFoundError


@get("/deals/{seed:path}", rate=limits.SOLVER, refusals=[NotFoundError])
async def get_deal(call: NamedDependency[Public[Nothing]], seed: FromPath[str]) -> wire.Deal:
    """See a seed's cards, and whether they can be won in each pass mode.

    The seed may hold slashes.
    """
    return await call.services.verdicts.deal(read_field("seed", seed))


@get("/daily/{passes:str}", refusals=[NotFoundError])
async def get_daily(
    call: NamedDependency[Public[wire.DailyQuery]], passes: FromPath[str]
) -> wire.Daily:
    """Read about a day's deal.

    To play today's, create a game of kind `daily`. A future date is 404.
    """
    mode = read_field("passes", passes)
    return await call.services.dailies.read(mode, call.form.date, call.viewer_id)


ROUTES = [get_deal, get_daily]
