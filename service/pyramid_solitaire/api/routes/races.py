"""Racing friends on one deal."""

from litestar.params import JSONBody

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.dependencies import Me, Origin, Part, ViewerId
from pyramid_solitaire.api.guards import token_optional
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import Created, get, links, post
from pyramid_solitaire.api.routes.paths import RaceCode
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.reading import RaceReader
from pyramid_solitaire.wire.errors import (
    ForbiddenError,
    NotFoundError,
    NotHostError,
    RaceFullError,
    RaceNotOverError,
    RaceOverError,
    RaceStartedError,
    RematchWaitingError,
)

_SEATING_REFUSALS = [NotFoundError, RaceFullError, RaceStartedError, RaceOverError]


@post(
    "/races",
    rate=limits.NEW_RACES,
    links=links("get_race join_race leave_race set_ready start_race close_race", code="/code"),
    example_body={"passes": "3", "time_limit_s": 600},
    example=examples.OPENED,
)
async def create_race(
    me: Me,
    data: JSONBody[wire.NewRace],
    origin: Origin,
    lobbies: Part[Lobbies],
    races: Part[RaceReader],
) -> wire.Race:
    """Open a race, with you seated as its host."""
    return await races.answer(await lobbies.create(me, data), me.id, origin)


@get(
    "/races/{code:str}",
    guard=token_optional,
    refusals=[NotFoundError],
    links=links("rematch_race", code="/code"),
    example=examples.RUNNING,
)
async def get_race(
    viewer_id: ViewerId, code: RaceCode, origin: Origin, races: Part[RaceReader]
) -> wire.Race:
    """Read a race.

    Anyone with the code can watch, and reading takes no seat.
    """
    return await races.read(code, viewer_id, origin)


@post(
    "/races/{code:str}/join", status_code=200, refusals=_SEATING_REFUSALS, example=examples.JOINED
)
async def join_race(
    me: Me, code: RaceCode, origin: Origin, lobbies: Part[Lobbies], races: Part[RaceReader]
) -> wire.Race:
    """Take a seat.

    Joining twice is joining once.
    """
    return await races.answer(await lobbies.join(me, code), me.id, origin)


@post("/races/{code:str}/leave", status_code=200, refusals=[NotFoundError], example=examples.LEFT)
async def leave_race(
    me: Me, code: RaceCode, origin: Origin, lobbies: Part[Lobbies], races: Part[RaceReader]
) -> wire.Race:
    """Give up your seat, or resign if your game has begun.

    A host who leaves hands over to whoever has been seated longest.
    """
    return await races.answer(await lobbies.leave(me.id, code), me.id, origin)


@post(
    "/races/{code:str}/ready",
    status_code=200,
    refusals=[NotFoundError, ForbiddenError, RaceOverError],
    example_body={"ready": True},
    example=examples.READY,
)
async def set_ready(
    me: Me,
    code: RaceCode,
    data: JSONBody[wire.Readiness],
    origin: Origin,
    lobbies: Part[Lobbies],
    races: Part[RaceReader],
) -> wire.Race:
    """Tell the host whether you are ready."""
    return await races.answer(await lobbies.set_ready(me.id, code, ready=data.ready), me.id, origin)


@post(
    "/races/{code:str}/start",
    status_code=200,
    refusals=[NotFoundError, ForbiddenError, NotHostError, RaceOverError, RematchWaitingError],
    links=links("get_game play_move resign_game", game_id="/me/game_id"),
    example=examples.COUNTDOWN,
)
async def start_race(
    me: Me, code: RaceCode, origin: Origin, lobbies: Part[Lobbies], races: Part[RaceReader]
) -> wire.Race:
    """Start the race, or in an `anytime` race your own game.

    In a `together` race the host starts a 3-second countdown; anyone seated may once the host has
    been away for two minutes. Your game is `me.game_id`. Starting twice is starting once.
    """
    return await races.answer(await lobbies.start(me.id, code), me.id, origin)


@post(
    "/races/{code:str}/close",
    status_code=200,
    refusals=[NotFoundError, NotHostError, RaceStartedError, RaceOverError],
    example=examples.CANCELLED,
)
async def close_race(
    me: Me, code: RaceCode, origin: Origin, lobbies: Part[Lobbies], races: Part[RaceReader]
) -> wire.Race:
    """Cancel your lobby, or close your `anytime` race.

    Nobody joins or starts a closed race, and it finishes with its last open game.
    """
    return await races.answer(await lobbies.close(me.id, code), me.id, origin)


@post(
    "/races/{code:str}/rematch",
    rate=limits.NEW_RACES,
    refusals=[*_SEATING_REFUSALS, RaceNotOverError],
    links=links("get_race start_race", code="/code"),
    example=examples.REMATCH,
)
async def rematch_race(
    me: Me, code: RaceCode, origin: Origin, lobbies: Part[Lobbies], races: Part[RaceReader]
) -> Created[wire.Race]:
    """Take a seat in the follow-up race, opening it if you are the first.

    It has the same settings and a fresh secret deal. A `together` rematch starts by itself once
    every previous racer who is still connected is seated, two at least. Its host can start it
    after 15 s.
    """
    race, new = await lobbies.rematch(me, code)
    return Created(await races.answer(race, me.id, origin), new=new)
