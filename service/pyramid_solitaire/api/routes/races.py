"""Racing friends on one deal."""

from typing import Any

from litestar import Response, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.calls import Nothing, Public, Signed, created
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.store import parse_race_code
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


async def _answer(call: Signed[Any], race: Race) -> wire.Race:
    return await call.services.races.answer(race, call.me.id, call.origin)


@post("/races", rate=limits.NEW_RACES)
async def create_race(call: NamedDependency[Signed[wire.NewRace]]) -> wire.Race:
    """Open a race, with you seated as its host."""
    return await _answer(call, await call.services.lobbies.create(call.me, call.form))


@get("/races/{code:str}", refusals=[NotFoundError])
async def get_race(call: NamedDependency[Public[Nothing]], code: FromPath[str]) -> wire.Race:
    """Read a race.

    Anyone with the code can watch, and reading takes no seat.
    """
    return await call.services.races.read(parse_race_code(code), call.viewer_id, call.origin)


@post("/races/{code:str}/join", status_code=200, refusals=_SEATING_REFUSALS)
async def join_race(call: NamedDependency[Signed[Nothing]], code: FromPath[str]) -> wire.Race:
    """Take a seat.

    Joining twice is joining once.
    """
    return await _answer(call, await call.services.lobbies.join(call.me, parse_race_code(code)))


@post("/races/{code:str}/leave", status_code=200, refusals=[NotFoundError])
async def leave_race(call: NamedDependency[Signed[Nothing]], code: FromPath[str]) -> wire.Race:
    """Give up your seat, or resign if your game has begun.

    A host who leaves hands over to whoever has been seated longest.
    """
    return await _answer(call, await call.services.lobbies.leave(call.me.id, parse_race_code(code)))


@post(
    "/races/{code:str}/ready",
    status_code=200,
    refusals=[NotFoundError, ForbiddenError, RaceOverError],
)
async def set_ready(
    call: NamedDependency[Signed[wire.Readiness]], code: FromPath[str]
) -> wire.Race:
    """Tell the host whether you are ready."""
    lobbies = call.services.lobbies
    race = await lobbies.set_ready(call.me.id, parse_race_code(code), ready=call.form.ready)
    return await _answer(call, race)


@post(
    "/races/{code:str}/start",
    status_code=200,
    refusals=[NotFoundError, ForbiddenError, NotHostError, RaceOverError, RematchWaitingError],
)
async def start_race(call: NamedDependency[Signed[Nothing]], code: FromPath[str]) -> wire.Race:
    """Start the race, or in an `anytime` race your own game.

    In a `together` race the host starts a 3-second countdown; anyone seated may once the host has
    been away for two minutes. Your game is `me.game_id`. Starting twice is starting once.
    """
    return await _answer(call, await call.services.lobbies.start(call.me.id, parse_race_code(code)))


@post(
    "/races/{code:str}/close",
    status_code=200,
    refusals=[NotFoundError, NotHostError, RaceStartedError, RaceOverError],
)
async def close_race(call: NamedDependency[Signed[Nothing]], code: FromPath[str]) -> wire.Race:
    """Cancel your lobby, or close your `anytime` race.

    Nobody joins or starts a closed race, and it finishes with its last open game.
    """
    return await _answer(call, await call.services.lobbies.close(call.me.id, parse_race_code(code)))


@post(
    "/races/{code:str}/rematch",
    rate=limits.NEW_RACES,
    refusals=[*_SEATING_REFUSALS, RaceNotOverError],
)
async def rematch_race(
    call: NamedDependency[Signed[Nothing]], code: FromPath[str]
) -> Response[wire.Race]:
    """Take a seat in the follow-up race, opening it if you are the first.

    It has the same settings and a fresh secret deal. A `together` rematch starts by itself once
    every previous racer who is still connected is seated, two at least. Its host can start it
    after 15 s.
    """
    race, new = await call.services.lobbies.rematch(call.me, parse_race_code(code))
    return created(await _answer(call, race), new=new)


ROUTES = [
    create_race,
    get_race,
    join_race,
    leave_race,
    set_ready,
    start_race,
    close_race,
    rematch_race,
]
