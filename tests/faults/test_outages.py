"""What clients get while one store is dead or frozen, and once it is back."""

import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest

from pyramid_solitaire.games.packing import unpack_deck
from pyramid_solitaire.rules import Passes, Position
from pyramid_solitaire.solver import solve
from tests.faults.cluster import frozen, killed, running_cluster
from tests.support.guest import Guest
from tests.support.serve import wait_until
from tests.support.stores import sql

dead_or_frozen = pytest.mark.parametrize("harm", [killed, frozen])


@pytest.fixture(scope="module")
def cluster():
    with running_cluster(deal_stock=0) as cluster:
        yield cluster


@pytest.fixture
def sign_up(cluster):
    url, workers = cluster.serve.url, cluster.serve.worker_pids()
    with httpx.Client(base_url=f"{url}/api/v1", timeout=60, trust_env=False) as http:
        service = SimpleNamespace(http=http, url=url)

        def sign_up():
            wait_until(lambda: ask(cluster, "/readyz").is_success)
            answer = wait_until(lambda: http.post("/players").json().get("token"))
            guest = Guest(None, service, answer)
            guest.id = guest.get("/me")["id"]
            return guest

        yield sign_up
    assert cluster.serve.worker_pids() == workers


def ask(cluster, path):
    return httpx.get(cluster.serve.url + path, timeout=60, trust_env=False)


@contextmanager
def socket_on_each_worker(cluster, guest):
    """Whichever worker takes a move, one of these can only hear of it from the other."""
    with ExitStack() as stack:
        sockets = {}

        def open_another():
            socket = stack.enter_context(guest.socket(hello=False))
            port = socket.connection.local_address[1]
            worker = next(pid for pid, ports in cluster.client_ports().items() if port in ports)
            if sockets.setdefault(worker, socket) is socket:
                wait_until(lambda: socket.ask("hello", token=guest.token)["type"] == "welcome")
            return len(sockets) == 2

        wait_until(open_another, pause=0)
        yield list(sockets.values())


def solution(cluster, game):
    [(deck,)] = sql(cluster.postgres.url, "SELECT deck FROM games WHERE id = $1", game["id"])
    return solve(Position.deal(unpack_deck(deck), Passes(game["passes"]))).moves


def ranks(page):
    return [(entry["rank"], entry["player"]["id"]) for entry in page["items"]], page["total"]


@dead_or_frozen
def test_without_redis_moves_races_and_boards_work_and_watchers_catch_up(cluster, sign_up, harm):
    ann, ben = sign_up(), sign_up()
    with socket_on_each_worker(cluster, ann) as sockets:
        with harm(cluster.redis):
            assert ask(cluster, "/readyz").json()["redis"] == "down"
            race = ann.post("/races", 201, passes="unlimited")
            ben.race(race, "join")
            ann.race(race, "start")
            game = ann.race_game(race)
            for socket in sockets:
                socket.ask("watch", race_code=race["code"])
                socket.ask("watch", game_id=game["id"])
            wait_until(lambda: ann.game(game)["status"] == "playing", pause=0.2)
            *moves, last = solution(cluster, game)
            for turn, move in enumerate(moves):
                game = sockets[turn % 2].move(game, move)["game"]
            assert ann.move(game, last)["status"] == "won"
            ben.resign(ben.move(ben.race_game(race), "draw"))

            for socket in sockets:
                socket.pushed("game", lambda game: game["status"] == "won" and game["revealed"])
                result = socket.pushed("race", lambda race: race["status"] == "finished")
                assert result["me"]["rating_change"] > 0
            board = ben.board("unlimited", board="deal", seed=result["seed"], around="me")
            assert ranks(board) == ([(1, ann.id), (2, ben.id)], 2)

        wait_until(lambda: ask(cluster, "/readyz").json()["redis"] == "up")
        wait_until(
            lambda: len(cluster.tell_redis("CLIENT", "LIST", "TYPE", "pubsub").splitlines()) == 2
        )


def test_an_old_redis_snapshot_brings_back_no_old_position_or_rank(cluster, sign_up):
    ann, ben, deal = sign_up(), sign_up(), {"board": "deal", "seed": "rewound", "around": "me"}
    ann.resign(ann.play(ann.deal(seed="rewound"), ["draw", "draw"]))
    wait_until(lambda: ann.board(**deal) and cluster.tell_redis("KEYS", "*:ranks1:*"))

    def deal_with_a_session():  # A worker leaves Redis alone for a moment after an outage.
        game = ben.deal(seed="rewound")
        time.sleep(0.3)
        return cluster.tell_redis("KEYS", f"*{game['id']}") and game

    game = wait_until(deal_with_a_session)
    snapshot = cluster.snapshot_redis()
    ben.resign(ben.move(game, "draw"))
    assert ann.board(**deal)["my_entry"]["rank"] == 2

    with cluster.redis_rewound(snapshot):
        pass
    assert cluster.tell_redis("KEYS", f"*{game['id']}")
    with socket_on_each_worker(cluster, ben) as sockets:
        for socket in sockets:
            assert socket.move(game, "draw")["game"]["end_reason"] == "resigned"
    wait_until(lambda: ann.worker.http.get(f"{ann.worker.url}/readyz").json()["redis"] == "up")
    assert ranks(ann.board(**deal)) == ([(1, ben.id), (2, ann.id)], 2)


@dead_or_frozen
def test_without_postgres_writes_answer_503_and_then_resume(cluster, sign_up, harm):
    ann = sign_up()
    game = ann.deal(seed="outage")
    with ann.socket() as socket:
        with harm(cluster.postgres):
            asked = socket.send("move", game_id=game["id"], move="draw", version=0)
            for path, form in [
                (f"/games/{game['id']}/moves", {"move": "draw", "version": 0}),
                (f"/games/{game['id']}/resign", {}),
                ("/games", {"seed": "outage"}),
                ("/races", {}),
                ("/players", {}),
            ]:
                response = ann.request("POST", path, json=form)
                assert (response.status_code, response.json()["code"]) == (503, "unavailable")
                assert int(response.headers["Retry-After"]) >= 1
            problem = socket.reply(asked)["error"]
            assert (problem["status"], problem["code"]) == (503, "unavailable")
            assert problem["retry_after_s"] >= 1
            assert ask(cluster, "/readyz").status_code == 503
            assert ask(cluster, "/healthz").status_code == 200

        resent = wait_until(lambda: socket.move(game, "draw").get("game"))
        assert (resent["version"], resent["stock"], resent["status"]) == (1, 23, "playing")
    wait_until(lambda: ask(cluster, "/readyz").is_success)
