"""PNG pictures of 1200 by 630, for shared links. Everyone gets what a stranger may see."""

from functools import partial
from typing import Any

from litestar import Request, Response

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.dependencies import Part
from pyramid_solitaire.api.guards import anyone
from pyramid_solitaire.api.pictures.gallery import Gallery, fingerprint
from pyramid_solitaire.api.pictures.reading import Subjects
from pyramid_solitaire.api.pictures.subjects import Subject
from pyramid_solitaire.api.route import get
from pyramid_solitaire.api.routes.paths import DealSeed, LinkedGameId, RaceCode
from pyramid_solitaire.wire.errors import NotFoundError, NotRevealedError

_CHANGING_S = 10
_ENDED_S = 600
"""A result stays, but its player may yet be renamed, hidden or deleted."""
_FIXED_S = 86_400

_get_picture = partial(
    get,
    guard=anyone,
    rate=limits.PICTURES,
    media_type="image/png",
    response_description="The picture. With its `ETag` in `If-None-Match`, the answer is 304.",
)


@_get_picture("/pictures/races/{code:str}", refusals=[NotFoundError])
async def get_race_picture(
    request: Request[Any, Any, Any],
    code: RaceCode,
    subjects: Part[Subjects],
    gallery: Part[Gallery],
) -> Response[bytes]:
    """Get a picture of a race: its invitation, its lanes or its podium.

    It never shows a card or the seed.
    """
    race = await subjects.race(code)
    return await _send(request, gallery, race, _ENDED_S if race.over else _CHANGING_S)


@_get_picture("/pictures/games/{game_id:str}", refusals=[NotFoundError, NotRevealedError])
async def get_game_picture(
    request: Request[Any, Any, Any],
    game_id: LinkedGameId,
    subjects: Part[Subjects],
    gallery: Part[Gallery],
) -> Response[bytes]:
    """Get a picture of an ended and revealed game: its result, and the pyramid as it was left."""
    return await _send(request, gallery, await subjects.game(game_id), _ENDED_S)


@_get_picture("/pictures/deals/{seed:path}", refusals=[NotFoundError])
async def get_deal_picture(
    request: Request[Any, Any, Any], seed: DealSeed, gallery: Part[Gallery]
) -> Response[bytes]:
    """Get a picture of the pyramid that a seed deals.

    The seed may hold slashes.
    """
    return await _send(request, gallery, Subjects.deal(seed), _FIXED_S)


async def _send(
    request: Request[Any, Any, Any], gallery: Gallery, subject: Subject, fresh_s: int
) -> Response[bytes]:
    # Weak, since another version of a library may give the same picture in other bytes.
    tag = f'"{fingerprint(subject)}"'
    # Only in lower case does it replace the `no-store` of all other routes.
    headers = {"etag": f"W/{tag}", "cache-control": f"public, max-age={fresh_s}"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(await gallery.picture(subject), headers=headers)
