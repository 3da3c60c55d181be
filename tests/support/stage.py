"""Real workers on real stores, run inside the test's process so that it can set their clock."""

import asyncio
import multiprocessing
import socket
import threading
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import count
from typing import ClassVar

import httpx
import uvicorn

from pyramid_solitaire import bootstrap, solver
from pyramid_solitaire.api.app import build_app
from pyramid_solitaire.api.catalogue import CATALOGUE
from pyramid_solitaire.games.deals import solver_pool
from pyramid_solitaire.infra.metrics import SOCKETS
from pyramid_solitaire.leaderboards.lapses import settle_due_entries
from pyramid_solitaire.moderation.operator import open_operator
from pyramid_solitaire.rules import Passes, Position, shuffle
from pyramid_solitaire.settings import Settings
from tests.support.chance import in_background, random_for_this_test
from tests.support.guest import Guest
from tests.support.recycling import LoopThread, recycled_database
from tests.support.serve import wait_until
from tests.support.stock import fill_stock
from tests.support.stores import fresh_database, shared_redis_url, sql

NOON = datetime(2027, 3, 10, 12, tzinfo=UTC)  # A Wednesday.

_CONNECTIONS = 5

WHOLE_POOL = {"database_connections": Settings.model_fields["database_connections"].default}
"""For a stage on which many requests wait at once."""


# The service spawns each solver process afresh, and its imports cost more than most tests do.
_FORK_SERVER = multiprocessing.get_context("forkserver")
_FORK_SERVER.set_forkserver_preload(["pytest", solver_pool.__name__, "pyramid_solitaire.bootstrap"])
solver_pool.ProcessPoolExecutor = lambda processes, _, **options: ProcessPoolExecutor(
    processes, _FORK_SERVER, **options
)


class SetClock:
    """Stands still, except that each reading is a microsecond later than the last."""

    def __init__(self, start=NOON):
        self._start = start
        self._ticks = count()
        self._stepped = timedelta()

    def __call__(self):
        return self.timer() + self._stepped

    def timer(self):
        return self._start + timedelta(microseconds=next(self._ticks))

    def jump(self, span):
        """This much time passes."""
        self._start += span

    def step(self, span):
        """The wall clock is set back or forward, and no time passes."""
        self._stepped += span


@cache
def solution(seed, passes="3"):
    found = solver.solve(Position.deal(shuffle(seed), Passes(passes)))
    assert found.verdict == "winnable"
    return list(found.moves)


def open_sockets():
    """The `pyramid_sockets` metric, of all the workers in this process."""
    [metric] = SOCKETS.collect()
    return metric.samples[0].value


class Remote:
    """Any running service, as a `Guest` needs it."""

    def __init__(self, url):
        self.url = url
        # Plain HTTP: loading certificates would only cost time.
        self.http = httpx.Client(base_url=f"{url}/api/v1", timeout=60, verify=False)


class _App:
    """Building one takes longer than most tests, so a worker that stops leaves its app to the next.

    All of a worker's state is in its services, which are opened afresh each time.
    """

    _idle: ClassVar = defaultdict(list)

    def __init__(self, catalogue, public_url):
        self._key = build_app, id(catalogue), public_url
        self._catalogue = catalogue  # Or its id could be used again.
        self.asgi = build_app(self._open, catalogue, public_url=public_url)

    @asynccontextmanager
    async def _open(self):
        async with self.open_services() as self.services:
            yield self.services

    @classmethod
    def take(cls, catalogue, public_url, open_services):
        idle = cls._idle[build_app, id(catalogue), public_url]
        app = idle.pop() if idle else cls(catalogue, public_url)
        app.open_services = open_services
        return app

    def give_back(self):
        self._idle[self._key].append(self)


class _Server(uvicorn.Server):
    """Starts and stops on an event, where uvicorn's own checks a flag ten times a second."""

    def __init__(self, config):
        super().__init__(config)
        self.serving, self.stopping = threading.Event(), asyncio.Event()

    async def main_loop(self):
        self.serving.set()
        await self.stopping.wait()


class Worker(Remote):
    def __init__(self, settings, clock, catalogue, recycled=None):
        self._listener = socket.create_server(("127.0.0.1", 0))
        super().__init__(f"http://127.0.0.1:{self._listener.getsockname()[1]}")
        timer, random = getattr(clock, "timer", None), random_for_this_test()
        database = recycled and recycled.database

        def open_services():
            in_background.set(True)
            return bootstrap.open_services(settings, clock, random, catalogue, timer, database)

        self._app = _App.take(catalogue, settings.public_url, open_services)
        options = bootstrap.uvicorn_options(settings) | {"timeout_graceful_shutdown": 5}
        self._server = _Server(uvicorn.Config(self._app.asgi, **options))
        self._recycled = recycled
        self._thread = recycled.thread if recycled else LoopThread()

    @property
    def services(self):
        return self._app.services

    def run(self, work):
        async def as_background_job():
            in_background.set(True)
            return await work

        return self._thread.run(as_background_job())

    def play(self, token, game, moves):
        """Makes moves without HTTP, which costs several times as much as a move does."""

        async def play():
            caller, referee = await self.services.tokens.identify(token), self.services.referee
            for version, move in enumerate(moves, game["version"]):
                await referee.move(caller.id, game["id"], move, version)

        self.run(play())
        return game | {"version": game["version"] + len(moves)}

    def __enter__(self):
        async def serve():
            try:
                await self._server.serve([self._listener])
            except SystemExit as error:  # It would end the event loop.
                raise RuntimeError("The worker did not start") from error
            finally:
                self._server.serving.set()

        self._served = self._thread.start(serve())
        assert self._server.serving.wait(60)
        assert self._server.started, self._served.result()
        return self

    def __exit__(self, *_):
        self._stop_serving()
        self._app.give_back()

    def stop(self):
        """Closes its connections to Postgres too, as a worker that exits does."""
        self._stop_serving()
        if self._recycled:
            self._recycled.disconnect_worker()

    def _stop_serving(self):
        if self.http.is_closed:
            return
        self.http.close()
        self._thread.loop.call_soon_threadsafe(self._server.stopping.set)
        self._served.result()
        if not self._recycled:
            self._thread.close()


class Stage:
    """A database, a clock, and as many workers as the test adds."""

    def __init__(self, stack, database_url, clock, settings, catalogue=CATALOGUE, recycled=None):
        self.catalogue = catalogue
        self._stack = stack
        self.database_url = database_url
        self.sql = recycled.sql if recycled else partial(sql, database_url)
        self.clock = clock
        self.settings = Settings(database_url=database_url, **settings)
        self.workers = [stack.enter_context(Worker(self.settings, clock, catalogue, recycled))]

    def add_worker(self, **settings):
        worker = Worker(self.settings.model_copy(update=settings), self.clock, self.catalogue)
        self.workers.append(self._stack.enter_context(worker))
        return worker

    @property
    def url(self):
        return self.workers[0].url

    @property
    def nobody(self):
        return Guest(self, self.workers[0])

    def guest(self, name=None, **form):
        made = self.nobody.post("/players", 201, name=name, **form)
        return Guest(self, self.workers[0], made["token"], made["player"]["id"])

    def guests(self, number):
        return [self.guest(f"Guest {index + 1}") for index in range(number)]

    def seed_of(self, game):
        return self.sql("SELECT seed FROM games WHERE id = $1", game["id"])[0]["seed"]

    def solution(self, game):
        return solution(game["seed"] or self.seed_of(game), game["passes"])

    def wait(self, seconds=0, **span):
        """Moves the clock on, and returns once all that fell due has been done."""
        self.clock.jump(timedelta(seconds=seconds, **span))
        for each in self.workers:
            each.run(each.services.presence.renew())
        worker = self.workers[0]
        services = worker.services
        # Another round may hold a claim, which puts the row off by a few seconds until it is met.
        pending = """
            SELECT FROM games WHERE finished_at IS NULL AND expires_at <= $1
                OR kind = 'practice' AND log = '' AND NOT assisted
                    AND started_at + interval '1 day' <= $1
            UNION ALL
            SELECT FROM races
            WHERE closed_at IS NULL AND starts_at IS NULL
                AND coalesce(countdown_at, ends_at, changed_at + interval '1 day') <= $1
        """

        def settled():
            worker.run(services.handle_deadlines())
            return not self.sql(pending, services.clock())

        wait_until(settled)
        # A claim looks like any other check of an idle race, so this takes its turn after one.
        idle = "SELECT code FROM races WHERE idle_from <= $1 AND due_at > $1"
        for (code,) in self.sql(idle, services.clock()):
            worker.run(services.lobbies.handle_deadline(code))
        worker.run(services.dailies.reveal_past())
        worker.run(settle_due_entries(services.database, services.clock))
        for each in self.workers:
            each.run(each.services.game_watches.reconcile())
            each.run(each.services.race_watches.reconcile())

    def operate(self, command, *arguments):
        async def run():
            kinds, boards = self.catalogue.kinds, self.catalogue.boards
            async with open_operator(self.database_url, kinds, boards, self.clock) as operator:
                operator.redis_url = self.settings.redis_url
                return await getattr(operator, command)(*arguments)

        return asyncio.run(run())

    def operator_link(self, name="Night shift"):
        worker = self.workers[0]
        return worker.run(worker.services.operator_access.grant(name))[1]

    def operator(self, name="Night shift"):
        """A signed-in device of an operator, with its grant's id."""
        signed_in = self.nobody.post("/operator-links/use", link=self.operator_link(name))
        return Guest(self, self.workers[0], signed_in["token"], signed_in["operator"]["id"])

    def empty_redis(self):
        """Of this stage's keys, that is: other tests share the server."""
        worker = self.workers[0]
        store = worker.services.cache
        for key in worker.run(store.call("KEYS", store.key("*"))):
            worker.run(store.call("DEL", key))


@contextmanager
def staged(clock=None, catalogue=CATALOGUE, database_url=None, **settings):
    """Rate limits and holding are off unless the test sets them."""
    usual = {"redis_url": shared_redis_url(), "rate_limits": False, "bot_win_s": 0, "deal_stock": 0}
    usual["database_connections"] = _CONNECTIONS
    with ExitStack() as stack:
        recycled = None
        if database_url or "database_connections" in settings:
            database_url = database_url or stack.enter_context(fresh_database())
            fill_stock(database_url)
        else:
            recycled = stack.enter_context(recycled_database(fill_stock, _CONNECTIONS))
            database_url = recycled.url
        stage = Stage(
            stack, database_url, clock or SetClock(), usual | settings, catalogue, recycled
        )
        # Otherwise the dailies and the test's first games would take from the stock in any order.
        dailies = "SELECT FROM dailies WHERE date = $1"
        today = stage.workers[0].services.clock().date()
        wait_until(lambda: len(stage.sql(dailies, today)) == len(Passes), pause=0.005)
        yield stage
