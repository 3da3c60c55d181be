"""PNG pictures of 1200 by 630, for shared links. Everyone gets what a stranger may see."""

from functools import partial
from typing import Any

from litestar import Request, Response

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.dependencies import Injected
from pyramid_solitaire.api.guards import anyone
from pyramid_solitaire.api.pictures.reading import PublicViews
from pyramid_solitaire.api.pictures.renderer import Renderer, fingerprint
from pyramid_solitaire.api.pictures.subjects import (
    Subject,
    deal_subject,
    game_subject,
    is_over,
    race_subject,
)
from pyramid_solitaire.api.route import get
from pyramid_solitaire.api.routes.paths import DealSeed, LinkedGameId, RaceCode
from pyramid_solitaire.wire.errors import NotFoundError, NotRevealedError

_OPEN_RACE_MAX_AGE_S = 10
_RESULT_MAX_AGE_S = 600
_DEAL_MAX_AGE_S = 86_400

_get_picture = partial(
    get,
    guard=anyone,
    rate=limits.PICTURES,
    media_type="image/png",
    response_description="The picture. With its `ETag` in `If-None-Match`, the status is 304.",
)


@_get_picture("/pictures/races/{code:str}", refusals=[NotFoundError])
async def get_race_picture(
    request: Request[Any, Any, Any],
    code: RaceCode,
    public_views: Injected[PublicViews],
    renderer: Injected[Renderer],
) -> Response[bytes]:
    """Get a picture of a race.

    The picture shows the lobby, the lanes or the podium, and never a name, a card or the seed.
    """
    race = await public_views.race(code)
    max_age_s = _RESULT_MAX_AGE_S if is_over(race) else _OPEN_RACE_MAX_AGE_S
    return await _send(request, renderer, race_subject(race), max_age_s)


@_get_picture("/pictures/games/{game_id:str}", refusals=[NotFoundError, NotRevealedError])
async def get_game_picture(
    request: Request[Any, Any, Any],
    game_id: LinkedGameId,
    public_views: Injected[PublicViews],
    renderer: Injected[Renderer],
) -> Response[bytes]:
    """Get a picture of a game.

    The picture shows the result and the cards that were left. The game's replay must be public.
    """
    game = await public_views.game(game_id)
    return await _send(request, renderer, game_subject(game), _RESULT_MAX_AGE_S)


@_get_picture("/pictures/deals/{seed:path}", refusals=[NotFoundError])
async def get_deal_picture(
    request: Request[Any, Any, Any], seed: DealSeed, renderer: Injected[Renderer]
) -> Response[bytes]:
    """Get a picture of a deal.

    The picture shows the pyramid that the seed deals. The seed may contain slashes.
    """
    return await _send(request, renderer, deal_subject(seed), _DEAL_MAX_AGE_S)


async def _send(
    request: Request[Any, Any, Any], renderer: Renderer, subject: Subject, max_age_s: int
) -> Response[bytes]:
    # The ETag is weak, because another version of resvg may encode the same picture in other bytes.
    tag = f'"{fingerprint(subject)}"'
    # `cache-control` replaces the router's `no-store` only if written in lower case.
    headers = {"etag": f"W/{tag}", "cache-control": f"public, max-age={max_age_s}"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(await renderer.picture(subject), headers=headers)
