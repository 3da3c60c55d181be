"""The host's tools. They take any round's code, and act on the current round."""

from litestar.params import JSONBody
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.dependencies import Injected, Me, Origin
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import Created, delete, get, links, patch, post
from pyramid_solitaire.api.routes.paths import PlayerId, RaceCode
from pyramid_solitaire.api.storage import RIVALS, SEAT, Storage
from pyramid_solitaire.races.lobby.host_tools import HostTools
from pyramid_solitaire.races.lobby.rounds import Rounds
from pyramid_solitaire.races.views.reading import RaceReader
from pyramid_solitaire.races.views.series import SeriesReader
from pyramid_solitaire.wire.errors import (
    LimitReachedError,
    NotFoundError,
    NotHostError,
    RaceFullError,
    RaceNotOverError,
    RaceOverError,
    RaceStartedError,
)

_REFUSALS = [NotFoundError, NotHostError]


@patch(
    "/races/{code:str}",
    scope="play",
    rate=limits.RACE_CHANGES,
    stores=RIVALS,
    refusals=[*_REFUSALS, RaceStartedError, RaceOverError, RaceFullError],
    example_body={"title": examples.TITLED.title, "locked": True},
    example=examples.TITLED,
)
async def update_race(
    me: Me,
    code: RaceCode,
    data: JSONBody[wire.RaceChange],
    origin: Origin,
    host_tools: Injected[HostTools],
    races: Injected[RaceReader],
) -> wire.Race:
    """Change your race, or hand it over.

    Later rounds inherit the settings. Even a change of nothing puts a party's `takeover_at` off.
    """
    return await races.show(await host_tools.change(me, code, data), me.id, origin)


@delete(
    "/races/{code:str}/players/{player_id:str}",
    scope="play",
    refusals=[*_REFUSALS, LimitReachedError, RaceStartedError, RaceOverError],
)
async def remove_player(
    me: Me, code: RaceCode, player_id: PlayerId, host_tools: Injected[HostTools]
) -> None:
    """Remove a player, and bar them from later rounds.

    A racer who has a game plays it out, and its result, rating and club points stand. Their name
    is no longer shown in any round, and they leave the standings. A new guest costs nothing, so
    lock the race too if they may come back. A recording can be removed until the race begins.
    """
    await host_tools.remove(me.id, code, player_id)


@get("/races/{code:str}/bars", refusals=_REFUSALS, example=wire.PlayerPage([examples.FRIEND], None))
async def list_bars(me: Me, code: RaceCode, host_tools: Injected[HostTools]) -> wire.PlayerPage:
    """List the players whom the host has removed, the latest first.

    Only the host sees their names. There are 100 at most, so there is never a next page.
    """
    return await host_tools.list_barred(me.id, code)


@delete("/races/{code:str}/bars/{player_id:str}", scope="play", refusals=_REFUSALS)
async def lift_bar(
    me: Me, code: RaceCode, player_id: PlayerId, host_tools: Injected[HostTools]
) -> None:
    """Let a player whom you removed join again."""
    await host_tools.lift_bar(me.id, code, player_id)


@post(
    "/races/{code:str}/next",
    stores=SEAT,
    scope="play",
    rate=limits.NEW_RACES,
    refusals=[*_REFUSALS, RaceNotOverError, RaceOverError, RaceFullError],
    links=links("get_race get_series", code="/code"),
    example=examples.NEXT_ROUND,
)
async def next_round(
    me: Me,
    code: RaceCode,
    origin: Origin,
    rounds: Injected[Rounds],
    races: Injected[RaceReader],
    storage: Injected[Storage],
) -> Created[wire.Race]:
    """Open the round after this one, seat its racers who are still there, and start.

    Asking again with the same code returns the same round. If nobody is there, it stays a lobby.
    To let newcomers in first, open it with `rematch`, and call this when they have their seats.
    """
    race, new = await rounds.next(me, code)
    if new:
        await storage.owe_for_opening(race)
    await storage.owe_for_others(SEAT * len(race.entries))
    return Created(await races.show(race, me.id, origin), new=new)


@post(
    "/series/{code:str}/close",
    scope="play",
    despite_ban=True,
    status_code=200,
    refusals=_REFUSALS,
    example=replace(examples.SERIES, finished=True),
)
async def close_series(
    me: Me, code: RaceCode, host_tools: Injected[HostTools], series: Injected[SeriesReader]
) -> wire.Series:
    """Finish your series.

    A round that is under way is played out and counts. A lobby is cancelled.
    """
    await host_tools.close_series(me.id, code)
    return await series.read(code)
