"""Just enough of a player, and of an operator, to see that a hosted service works."""

import asyncio
import json
import threading
from contextlib import contextmanager, suppress
from functools import cache

import asyncpg
import httpx
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from pyramid_solitaire.cli.main import main
from pyramid_solitaire.rules import Passes, Position, parse_seed, shuffle
from pyramid_solitaire.solver import solve


def http(url, verify=False, **options):
    """`verify` is for TLS; without it, no certificates are loaded, which takes a while."""
    return httpx.Client(base_url=url, timeout=60, trust_env=False, verify=verify, **options)


def get(url, **options):
    with http(url) as client:
        return client.get(url, **options)


def metric(service, name):
    families = text_string_to_metric_families(get(f"{service.url}/metrics").text)
    return sum(s.value for family in families for s in family.samples if s.name == name)


def operate(*arguments, stdin=None, **settings):
    """Runs a command in this process. Keywords are settings."""
    env = {f"PYRAMID_{name.upper()}": str(value) for name, value in settings.items()}
    words = list(map(str, arguments))
    return CliRunner().invoke(main, words, input=stdin, env=env, catch_exceptions=False)


@contextmanager
def connected_as(database_url, application_name):
    """An idle connection to Postgres."""
    named = {"application_name": application_name}
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(database_url, server_settings=named))
        try:
            runner.run(connection.execute("SELECT 1"))  # A pooler lends no session before that.
            yield
        finally:
            runner.run(connection.close())


@cache
def winning_moves(seed):
    return solve(Position.deal(shuffle(parse_seed(seed)), Passes.THREE)).moves


SEED = next(seed for seed in (f"hosting-{n}" for n in range(100)) if winning_moves(seed))


class Guest:
    def __init__(self, url, name=None, token=None, tls=None):
        self._url, self._tls = url, tls
        self._http = http(f"{url}/api/v1", verify=tls or False)
        if not token:
            registration = self.post("/players", name=name)
            self.id, token = registration["player"]["id"], registration["token"]
        self.token = token
        self._http.headers["Authorization"] = f"Bearer {token}"

    def get(self, path, **query):
        return _answer(self._http.get(path, params=query))

    def post(self, path, **body):
        return _answer(self._http.post(path, json=body))

    def move(self, game, move):
        return self.post(f"/games/{game['id']}/moves", move=move, version=game["version"])

    def win(self, seed=SEED):
        game = self.post("/games", seed=seed)
        for move in winning_moves(seed):
            game = self.move(game, move)
        assert game["status"] == "won"
        return game

    def board(self, **query):
        """The names on the deal's board."""
        page = self.get("/leaderboards/3", board="deal", seed=SEED, **query)
        return [entry["player"]["name"] for entry in page["items"]]

    @contextmanager
    def socket(self):
        address = f"{self._url.replace('http', 'ws', 1)}/api/v1/ws"
        with connect(address, ssl=self._tls, proxy=None, open_timeout=60) as socket:
            assert ask(socket, type="hello", token=self.token)["type"] == "welcome"
            yield socket


def ask(socket, **message):
    """The reply, less any pushes that come before it."""
    socket.send(json.dumps({"id": 1, **message}))
    while "reply_to" not in (reply := json.loads(socket.recv(60))):
        pass
    return reply


def turn_stock(game):
    """A move that is always legal with unlimited passes."""
    return "draw" if game["stock"] else "recycle"


class Load:
    """Guests who move as fast as they are answered, until the service goes or the block ends."""

    MOST_MOVES = 4000

    def __init__(self, url, guests=3):
        self.guests = [Guest(url) for _ in range(guests)]
        self.acknowledged = [g.post("/games", seed=SEED, passes="unlimited") for g in self.guests]
        self.faults = []
        self._done = threading.Event()
        self._threads = [threading.Thread(target=self._play, args=[n]) for n in range(guests)]

    @property
    def fewest_moves(self):
        return min(game["version"] for game in self.acknowledged)

    def _play(self, n):
        try:
            with suppress(httpx.TransportError):
                while not self._done.wait(0.005):
                    if (game := self.acknowledged[n])["version"] < self.MOST_MOVES:
                        self.acknowledged[n] = self.guests[n].move(game, turn_stock(game))
        except AssertionError as fault:
            self.faults.append(fault)

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        for thread in self._threads:
            thread.join()


def _answer(response):
    assert response.is_success, response.text
    return response.json()
