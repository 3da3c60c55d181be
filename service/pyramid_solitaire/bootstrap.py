"""The one place where the parts are wired together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random, SystemRandom
from typing import Any

from pyramid_solitaire.api.app import build_app
from pyramid_solitaire.api.forms import MAX_BYTES
from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.api.request_log import RequestLog
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.framing import Framing
from pyramid_solitaire.api.upgrades import DecliningUpgrades
from pyramid_solitaire.background import Background
from pyramid_solitaire.clock import Clock, system_clock
from pyramid_solitaire.daily.dailies import Dailies
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.deals.stock import DealStock
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.games.appends import Appends
from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.replays import Replays
from pyramid_solitaire.games.results import Results
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.leaderboards.rank_cache import RankCache
from pyramid_solitaire.leaderboards.reading import Leaderboards
from pyramid_solitaire.mint import Mint
from pyramid_solitaire.moderation import Operator
from pyramid_solitaire.play.dealer import Dealer
from pyramid_solitaire.play.hints import Hints
from pyramid_solitaire.play.referee import Referee
from pyramid_solitaire.players.roster import Roster
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.privacy.erasure import Eraser
from pyramid_solitaire.privacy.export import Exporter
from pyramid_solitaire.races.course import Course
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.reading import RaceReader
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.settings import Settings
from pyramid_solitaire.store.allowances import Allowances
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.store.statement import Statement
from pyramid_solitaire.upkeep import Upkeep
from pyramid_solitaire.watching.games import GameWatches
from pyramid_solitaire.watching.races import RaceWatches
from pyramid_solitaire.watching.tokens import TokenWatches
from pyramid_solitaire.wire.errors import UnavailableError

__all__ = ["Operator", "create_app", "open_services", "operator", "uvicorn_options"]

_DATABASE_DEADLINE_S = 3
_OPERATOR_DEADLINE_S = 300
_CACHE_KEY = Statement("SELECT cache_key FROM installation")


def create_app(settings: Settings) -> RequestLog:
    return build_app(lambda: open_services(settings, system_clock, SystemRandom()))


def uvicorn_options(settings: Settings) -> dict[str, Any]:
    return {
        "loop": "uvloop",
        "http": DecliningUpgrades,
        "ws": Framing,
        "ws_max_size": MAX_BYTES,
        "ws_per_message_deflate": False,  # It would nearly triple the memory of an idle socket.
        "lifespan": "on",
        "proxy_headers": bool(settings.trusted_proxies),
        "forwarded_allow_ips": settings.trusted_proxies,
        "timeout_keep_alive": 130,  # Longer than proxies keep idle connections.
        "server_header": False,
        "access_log": False,
        "log_config": None,
    }


@asynccontextmanager
async def operator(settings: Settings) -> AsyncIterator[Operator]:
    assert settings.database_url
    async with Database(settings.database_url, 1, _OPERATOR_DEADLINE_S) as database:
        yield Operator(database)


@asynccontextmanager
async def open_services(
    settings: Settings, clock: Clock, random: Random
) -> AsyncIterator[Services]:
    assert settings.database_url
    assert settings.redis_url
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(
            Database(settings.database_url, settings.database_connections, _DATABASE_DEADLINE_S)
        )
        cache = Cache(settings.redis_url, await _cache_key(database))
        pool = SolverPool(settings.solver_processes, settings.solver_queue)
        background = Background()
        for opened in (cache, pool, background):
            stack.push_async_callback(opened.close)
        yield _wire(settings, clock, Mint(random), database, cache, pool, background)


async def _cache_key(database: Database) -> str:
    """A worker that starts while Postgres is away waits for it."""
    while True:
        try:
            return str(await database.value(_CACHE_KEY))
        except UnavailableError:
            await asyncio.sleep(0.25)


def _wire(
    settings: Settings,
    clock: Clock,
    mint: Mint,
    database: Database,
    cache: Cache,
    pool: SolverPool,
    background: Background,
) -> Services:
    worker_id = mint.id()
    feed = Feed(cache, worker_id)
    allowances = Allowances(cache, clock)
    tokens = Tokens(database, feed, mint, clock)
    stock = DealStock(database, pool, mint, settings.deal_stock)
    verdicts = Verdicts(pool)

    sessions = Sessions(cache, feed)
    appends = Appends(database, sessions)
    games = GameStore(database, sessions)
    results = Results(games, settings.bot_win_s)
    endings = Endings(database, games, results)
    dailies = Dailies(database, games, stock, mint, clock)

    race_store = RaceStore(database, feed)
    presence = Presence(cache, clock, worker_id)
    course = Course(games, results, mint)
    lobbies = Lobbies(database, race_store, course, presence, stock, verdicts, mint, clock)
    races = RaceReader(database, race_store, presence, clock)

    referee = Referee(
        database, games, sessions, appends, endings, results, race_store, course, clock
    )
    ranks = RankCache(database, cache, background, worker_id)
    eraser = Eraser(database, tokens, games, races, lobbies, clock)
    upkeep = Upkeep(database, referee, lobbies, clock)
    game_watches = GameWatches(games, sessions, feed, clock)
    race_watches = RaceWatches(race_store, presence, feed, clock)
    token_watches = TokenWatches(tokens, feed)

    background.start(appends.batches.run())
    background.start(endings.batches.run())
    for work, pause_s in (
        (feed.send, 0.02),
        (sessions.share, 0.1),
        (feed.listen, 0.5),
        (game_watches.refresher.follow_marks, 0),
        (race_watches.push, 0.027),
        (race_watches.refresher.follow_marks, 0),
        (race_watches.comings_and_goings.follow_marks, 0),
        (game_watches.reconcile, 2),
        (race_watches.reconcile, 2),
        (token_watches.reconcile, 2),
        (upkeep.meet_deadlines, 0.25),
        (upkeep.reveal_dailies, 1),
        (stock.refill, 0.25),
        (dailies.deal_today, 60),
        (eraser.sweep, 60),
        (allowances.forget_full, 60),
    ):
        background.repeat(work, pause_s)

    return Services(
        public_url=settings.public_url,
        clock=clock,
        database=database,
        cache=cache,
        limiter=Limiter(allowances, enabled=settings.rate_limits),
        roster=Roster(database, tokens, mint, clock),
        tokens=tokens,
        exporter=Exporter(database, tokens, races, clock),
        eraser=eraser,
        games=games,
        dealer=Dealer(database, games, stock, dailies, referee, mint, clock),
        referee=referee,
        hints=Hints(games, referee, pool, clock),
        replays=Replays(database, games, pool),
        verdicts=verdicts,
        dailies=dailies,
        lobbies=lobbies,
        races=races,
        presence=presence,
        leaderboards=Leaderboards(database, ranks, clock, settings.ranks_cached_from),
        game_watches=game_watches,
        race_watches=race_watches,
        token_watches=token_watches,
        upkeep=upkeep,
    )
