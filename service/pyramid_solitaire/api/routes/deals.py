"""Deals by seed, fair deals and the daily deal."""

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.dependencies import Injected, Query, ViewerId
from pyramid_solitaire.api.guards import token_optional
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import get
from pyramid_solitaire.api.routes.paths import DealSeed, PassMode
from pyramid_solitaire.games.daily.dailies import Dailies
from pyramid_solitaire.games.deals.supply import DealSupply
from pyramid_solitaire.games.deals.verdicts import Verdicts
from pyramid_solitaire.rules import shuffle
from pyramid_solitaire.wire.errors import NotFoundError


@get(
    "/deals/{seed:path}",
    guard=token_optional,
    rate=limits.SOLVER,
    refusals=[NotFoundError],
    example=examples.DEAL,
)
async def get_deal(
    seed: DealSeed, params: Query[wire.DealQuery], verdicts: Injected[Verdicts]
) -> wire.Deal:
    """See a seed's cards, and whether they can be won in each pass mode.

    The seed may contain slashes.
    """
    return await verdicts.deal(seed, graded=params.grade)


@get("/fair-deals", guard=token_optional, rate=limits.FAIR_DEALS, example=examples.FAIR_DEALS)
async def get_fair_deals(
    viewer_id: ViewerId, params: Query[wire.FairDealQuery], supply: Injected[DealSupply]
) -> wire.FairDeals:
    """Get some fair deals to play offline.

    Each call returns new deals, which the server gives to nobody else.
    """
    seeds = await supply.take_some(params.passes, params.limit, viewer_id or "")
    deals = [wire.FairDeal(seed, shuffle(seed), difficulty) for seed, difficulty in seeds]
    return wire.FairDeals(params.passes, deals)


@get("/daily/{passes:str}", guard=token_optional, refusals=[NotFoundError], example=examples.DAILY)
async def get_daily(
    viewer_id: ViewerId,
    passes: PassMode,
    params: Query[wire.DailyQuery],
    dailies: Injected[Dailies],
) -> wire.Daily:
    """Read the daily deal of a date.

    To play today's, create a game of kind `daily`. A future date returns 404.
    """
    return await dailies.read(passes, params.date, viewer_id)
