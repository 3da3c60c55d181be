"""The topology of deploy/compose.yaml, as plain processes: Caddy, two replicas, shared stores."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.client import SEED, Guest, ask, http, winning_moves
from tests.hosting.proxy import caddy
from tests.support.serve import Serve, wait_until
from tests.support.stores import empty_database, sql

pytestmark = pytest.mark.installs

MOVES = winning_moves(SEED)
PROXY, STRANGER = "127.0.0.1", "127.0.0.9"


@pytest.fixture(scope="module")
def site(tmp_path_factory, redis_url):
    with ExitStack() as stack:
        database_url = stack.enter_context(empty_database())
        settings = {"database_url": database_url, "redis_url": redis_url, "deal_stock": 0}
        replicas = [
            stack.enter_context(closing(Serve(**settings, trusted_proxies=PROXY).launch()))
            for _ in range(2)
        ]
        ports = [replica.wait_until_ready().port for replica in replicas]
        url, tls = stack.enter_context(caddy(tmp_path_factory.mktemp("caddy"), ports))
        yield SimpleNamespace(url=url, tls=tls, replicas=replicas, database_url=database_url)


def client_at(address, url, tls=False):
    transport = httpx.HTTPTransport(local_address=address, verify=tls)
    return http(url, transport=transport)


def logged_client(site, answer):
    def line():
        logs = "".join(replica.log for replica in site.replicas)
        return next((x for x in logs.splitlines() if answer.headers["X-Request-Id"] in x), None)

    return json.loads(wait_until(line))["client"]


class Racer:
    """Plays the winning line. It holds the last move back, and turns no card twice."""

    def __init__(self, guest, code):
        self.guest, self.code = guest, code
        self.allowed = 0
        self.game = guest.get(f"/games/{guest.get(f'/races/{code}')['me']['game_id']}")
        self.close_codes = []

    def _wants_to_move(self, pause):
        return not pause.wait(0.2) and self.game["version"] < self.allowed

    def play_over_rest(self, over):
        """With no retries of its own: the proxy has to hide every restart."""
        while not over.is_set() and self.game["status"] != "won":
            if self._wants_to_move(over):
                self.game = self.guest.move(self.game, MOVES[self.game["version"]])
            self.guest.get(f"/races/{self.code}")

    def play_over_sockets(self, over):
        while not over.is_set() and self.game["status"] != "won":
            try:
                with self.guest.socket() as socket:
                    self._play_on(socket, over)
            except ConnectionClosed as closed:
                self.close_codes.append(closed.rcvd and closed.rcvd.code)

    def _play_on(self, socket, over):
        ask(socket, type="watch", race_code=self.code)
        while not over.is_set() and self.game["status"] != "won":
            if self._wants_to_move(over):
                version = self.game["version"]
                move = {"game_id": self.game["id"], "move": MOVES[version], "version": version}
                self.game = ask(socket, type="move", **move)["game"]
                assert self.game["version"] == version + 1
            ask(socket, type="ping")


def test_replicas_that_start_together_migrate_once(site):
    assert len(sql(site.database_url, "SELECT * FROM alembic_version")) == 1
    assert len(sql(site.database_url, "SELECT * FROM installation")) == 1
    assert not any("Traceback" in replica.log for replica in site.replicas)


def test_race_links_name_the_public_site_and_metrics_stay_behind_the_proxy(site):
    race = Guest(site.url, tls=site.tls).post("/races", seed=SEED)
    assert race["url"] == f"{site.url}/race/{race['code']}"
    with http(site.url, site.tls) as public, http(site.replicas[0].url) as private:
        assert public.get("/metrics").status_code == 404
        assert private.get("/metrics").status_code == 200


def test_a_clients_address_is_believed_only_from_the_named_proxy(site):
    claim = {"X-Forwarded-For": "127.0.0.77"}
    direct = site.replicas[0].url
    for sender, url, believed in [
        (STRANGER, site.url, STRANGER),
        (STRANGER, direct, STRANGER),
        (PROXY, direct, "127.0.0.77"),
    ]:
        with client_at(sender, url, site.tls) as client:
            assert logged_client(site, client.post("/api/v1/players", headers=claim)) == believed


def test_restarting_the_replicas_one_by_one_loses_no_move_and_no_racer(site):
    guests = [Guest(site.url, tls=site.tls) for _ in range(4)]
    code = guests[0].post("/races", seed=SEED)["code"]
    for guest in guests:
        guest.post(f"/races/{code}/join")
    guests[0].post(f"/races/{code}/start")
    wait_until(lambda: guests[0].get(f"/races/{code}")["status"] == "running", pause=0.3)
    racers = [Racer(guest, code) for guest in guests]

    over = threading.Event()
    with ThreadPoolExecutor(len(racers)) as pool, ExitStack() as stack:
        stack.callback(over.set)
        playing = [pool.submit(racer.play_over_sockets, over) for racer in racers[:2]]
        playing += [pool.submit(racer.play_over_rest, over) for racer in racers[2:]]
        for turn, replica in enumerate(site.replicas, start=1):
            done = min(racer.game["version"] for racer in racers)
            for racer in racers:
                racer.allowed = (len(MOVES) - 1) * turn // 2
            wait_until(
                lambda done=done: (
                    all(racer.game["version"] > done for racer in racers)
                    or any(play.done() for play in playing)
                )
            )
            assert replica.stop() == 0
            replica.start()
        for racer in racers:
            racer.allowed = len(MOVES)
        for play in playing:
            play.result(90)

    race = guests[0].get(f"/races/{code}")
    assert race["status"] == "finished"
    assert sorted(seat["id"] for seat in race["players"]) == sorted(guest.id for guest in guests)
    for seat in race["players"]:
        log = guests[0].get(f"/games/{seat['game_id']}/replay")["log"]
        assert tuple(entry["move"] for entry in log) == MOVES
    assert [set(racer.close_codes) for racer in racers[:2]] == [{1012}, {1012}]


def test_with_every_replica_down_the_proxy_answers_as_the_api_would(site):
    for replica in site.replicas:
        replica.stop()
    with http(site.url, site.tls) as client:
        answer = client.post("/api/v1/players")
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert answer.headers["Retry-After"] == "2"
