"""Lists the features, and opens the stores under them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from random import Random, SystemRandom
from typing import Any, TypeVar

from sqlalchemy import select

from pyramid_solitaire import upkeep
from pyramid_solitaire.api import feature as api
from pyramid_solitaire.api.app import build_app
from pyramid_solitaire.api.bad_requests import explain
from pyramid_solitaire.api.forms import MAX_BYTES
from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.api.request_log import RequestLog
from pyramid_solitaire.api.sub_path import sub_path_of
from pyramid_solitaire.background import Background
from pyramid_solitaire.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.clock import Clock, ServiceClock, host_timer, timer_of
from pyramid_solitaire.clubs import feature as clubs
from pyramid_solitaire.daily import feature as daily
from pyramid_solitaire.deals import feature as deals
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.events import feature as events
from pyramid_solitaire.friends import feature as friends
from pyramid_solitaire.games import feature as games
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.leaderboards import feature as leaderboards
from pyramid_solitaire.leaderboards.board import Boards
from pyramid_solitaire.moderation import feature as moderation
from pyramid_solitaire.moderation.operator import Operator
from pyramid_solitaire.outages import feature as outages
from pyramid_solitaire.pictures import feature as pictures
from pyramid_solitaire.play import feature as play
from pyramid_solitaire.players import feature as players
from pyramid_solitaire.profiles import feature as profiles
from pyramid_solitaire.races import feature as races
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.settings import Settings
from pyramid_solitaire.stats import feature as stats
from pyramid_solitaire.store.allowances import Allowances
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.store.tables import installation
from pyramid_solitaire.store.upgrade_gate import UpgradeGate
from pyramid_solitaire.timekeeping import feature as timekeeping
from pyramid_solitaire.timekeeping.keeper import Timekeeper
from pyramid_solitaire.transport.http import HttpProtocol
from pyramid_solitaire.transport.websocket import WebSocketProtocol
from pyramid_solitaire.watching import feature as watching
from pyramid_solitaire.wire.errors import UnavailableError
from pyramid_solitaire.wiring import Feature, Job, Services, Wiring

__all__ = ["Operator", "create_app", "open_services", "operator", "uvicorn_options"]

FEATURES: list[Wiring] = [
    players.wire,
    deals.wire,
    outages.wire,
    games.wire,
    stats.wire,  # GameEnded: totals and streaks.
    events.wire,
    friends.wire,
    clubs.wire,
    daily.wire,
    races.wire,  # RaceFinished: ratings.
    play.wire,
    leaderboards.wire,  # GameEnded and RaceFinished: entries, from those streaks and ratings too.
    profiles.wire,  # GameEnded: a win too quick for a person.
    moderation.wire,
    pictures.wire,
    watching.wire,
    upkeep.wire,
    timekeeping.wire,
    api.wire,
]
"""Each may use the parts of those before it. Handlers and deadlines run in this order too."""

_Answer = TypeVar("_Answer")

_DATABASE_DEADLINE_S = 3
_OPERATOR_DEADLINE_S = 300


def create_app(settings: Settings) -> RequestLog:
    return build_app(
        lambda: open_services(settings, None, SystemRandom()),
        public_url=settings.public_url,
    )


def uvicorn_options(settings: Settings) -> dict[str, Any]:
    sub_path = sub_path_of(settings.public_url)
    return {
        "loop": "uvloop",
        "http": partial(HttpProtocol, explain=partial(explain, sub_path=sub_path)),
        "ws": WebSocketProtocol,
        "ws_max_size": MAX_BYTES,
        "ws_per_message_deflate": False,  # It would nearly triple the memory of an idle socket.
        "lifespan": "on",
        "proxy_headers": bool(settings.trusted_proxies),
        "forwarded_allow_ips": settings.trusted_proxies,
        "timeout_keep_alive": 130,  # Longer than proxies keep idle connections.
        "server_header": False,
        "date_header": False,  # The app gives it, by the service's clock.
        "access_log": False,
        "log_config": None,
    }


@asynccontextmanager
async def operator(
    settings: Settings, catalogue: Catalogue = CATALOGUE, clock: Clock | None = None
) -> AsyncIterator[Operator]:
    """`clock` is the wall clock, or None for Postgres's."""
    assert settings.database_url
    async with Database(settings.database_url, 2, _OPERATOR_DEADLINE_S) as database:
        yield Operator(database, catalogue, clock, redis_url=settings.redis_url)


@asynccontextmanager
async def open_services(
    settings: Settings,
    clock: Clock | None,
    random: Random,
    catalogue: Catalogue = CATALOGUE,
    timer: Clock | None = None,
) -> AsyncIterator[Services]:
    """`clock` is the wall clock, or None for Postgres's. `timer` is one that never steps."""
    assert settings.database_url
    assert settings.redis_url
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(
            Database(settings.database_url, settings.database_connections, _DATABASE_DEADLINE_S)
        )
        cache_key = await _with_postgres(lambda: database.value(select(installation.c.cache_key)))
        time = ServiceClock(timer or (timer_of(clock) if clock else host_timer()))
        timekeeper = Timekeeper(database.urgent, time, clock)
        await _with_postgres(timekeeper.join)
        cache = Cache(settings.redis_url, cache_key)
        pool = SolverPool(settings.solver_processes, settings.solver_queue)
        background = Background()
        for opened in (cache, pool):
            stack.push_async_callback(opened.close)
        ids = RandomIds(random)
        services = Services(settings, time, database, worker_id=ids.id())
        feed, allowances = Feed(cache, services.worker_id), Allowances(cache, time.steady)
        base = Feature(
            parts={
                "kinds": Kinds(catalogue.kinds),
                "boards": Boards(catalogue.boards),
                "ids": ids,
                "timekeeper": timekeeper,
                "cache": cache,
                "feed": feed,
                "upgrade_gate": UpgradeGate(database),
                "solver_pool": pool,
                "background": background,
                "limiter": Limiter(allowances, enabled=settings.rate_limits),
            },
            jobs=[
                Job(feed.send, 0.02),
                Job(feed.subscriptions.listen, 0.5),
                Job(allowances.forget_full, 60),
            ],
        )
        services.add(base)
        for wire in FEATURES:
            services.add(wire(services))
        for close in filter(None, [*(each.close for each in services.features), background.close]):
            stack.push_async_callback(close)
        for feature in services.features:
            for work, pause_s in feature.jobs:
                background.repeat(work, pause_s)
        yield services


async def _with_postgres(ask: Callable[[], Awaitable[_Answer]]) -> _Answer:
    """A worker that starts while Postgres is away waits for it."""
    while True:
        try:
            return await ask()
        except UnavailableError:
            await asyncio.sleep(0.25)
