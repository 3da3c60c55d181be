"""The life of `serve`: starting, stopping, crashing, and looking after its children."""

import json
import os
import resource
import signal
import socket
import sys
from contextlib import ExitStack

import httpx
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from pyramid_solitaire.cli.embedded.stores import EmbeddedStores
from tests.hosting.client import SEED, Guest, Load, get, metric, operate, turn_stock
from tests.support.serve import INTERRUPTS_A_FINALISER, Serve, is_alive, wait_until

FEW_FILES = ("sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh")


@pytest.fixture(scope="module")
def running():
    command = (*FEW_FILES, sys.executable, "-m", "pyramid_solitaire")
    options = {"command": command, "popen": {"start_new_session": True}}
    with Serve("--workers", 2, rate_limits="off", deal_stock=0, **options) as service:
        yield service


@pytest.fixture
def service(running):
    return running if running.process.poll() is None else running.start()


def guest_of_each_worker(service, stack):
    """Each with an open socket and an open HTTP connection, made while the other worker sleeps."""
    guests = []
    for other in map(psutil.Process, service.worker_pids()):
        other.suspend()
        try:
            guests.append(Guest(service.url))
            stack.enter_context(guests[-1].socket())
        finally:
            other.resume()
    return guests


def test_a_second_serve_on_the_same_folder_is_refused(service):
    with ExitStack() as stack:
        second = Serve(data_dir=service.data_dir).launch()
        stack.callback(second.close)
        assert second.process.wait(60) == 1
        assert f"Another `serve` (process {service.pid}) is using" in second.log
    assert get(f"{service.url}/readyz").status_code == 200


def test_workers_may_open_as_many_files_as_the_system_allows(service):
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux shows another process's limits")
    soft, hard = resource.prlimit(service.worker_pids()[0], resource.RLIMIT_NOFILE)
    assert soft == min(hard, 1_048_576)


def test_metrics_add_up_over_workers_and_outlive_one_that_is_replaced(service):
    before = metric(service, "pyramid_moves_total")
    with ExitStack() as stack:
        for guest in guest_of_each_worker(service, stack):
            game = guest.post("/games", seed=SEED)
            for _ in range(5):
                game = guest.move(game, "draw")
        for _ in range(4):
            assert metric(service, "pyramid_moves_total") == before + 10
            assert metric(service, "pyramid_sockets") == 2

        dead, survivor = service.worker_pids()
        os.kill(dead, signal.SIGKILL)
        wait_until(lambda: len(set(service.worker_pids()) - {dead}) == 2)
        assert metric(service, "pyramid_moves_total") == before + 10
        assert metric(service, "pyramid_sockets") == 1

        psutil.Process(survivor).suspend()
        stack.callback(psutil.Process(survivor).resume)
        assert get(f"{service.url}/healthz").status_code == 200


def test_log_lines_are_json_with_the_request_id_and_no_token(service):
    guest = Guest(service.url)
    answer = get(f"{service.url}/api/v1/me", headers={"Authorization": f"Bearer {guest.token}"})
    request_id = answer.headers["X-Request-Id"]
    (line,) = wait_until(lambda: [x for x in service.log.splitlines() if request_id in x])
    assert json.loads(line)["request_id"] == request_id
    assert guest.token not in service.log


def test_an_embedded_store_that_dies_is_started_again(service):
    guest = Guest(service.url)
    game = guest.move(guest.post("/games", seed=SEED), "draw")
    stores = EmbeddedStores(service.data_dir)
    dead = {stores.postgres.pid, stores.redis.pid}
    for pid in dead:
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not {stores.postgres.pid, stores.redis.pid} & {None, *dead})
    headers = {"Authorization": f"Bearer {guest.token}"}
    url = f"{service.url}/api/v1/games/{game['id']}"
    found = wait_until(lambda: (answer := get(url, headers=headers)).is_success and answer)
    assert found.json() == game
    wait_until(lambda: all(get(f"{service.url}/readyz").is_success for _ in range(10)))


def test_after_kill_9_nothing_lingers_and_every_acknowledged_move_is_there(service):
    Guest(service.url).get(f"/deals/{SEED}")  # Starts a solver process.
    stores = EmbeddedStores(service.data_dir)
    adopted = stores.postgres.pid, stores.redis.pid
    workers = [psutil.Process(pid) for pid in service.worker_pids()]
    solvers = [child for worker in workers for child in worker.children(recursive=True)]
    assert solvers
    with Load(service.url) as load:
        wait_until(lambda: load.fewest_moves >= 30)
        service.kill()
    wait_until(lambda: not any(map(is_alive, workers + solvers)))

    service.start()
    assert (stores.postgres.pid, stores.redis.pid) == adopted
    for guest, acknowledged in zip(load.guests, load.acknowledged, strict=True):
        stored = guest.get(f"/games/{acknowledged['id']}")
        assert stored["version"] - acknowledged["version"] in (0, 1)
        resent = guest.move(acknowledged, turn_stock(acknowledged))
        assert resent["version"] == acknowledged["version"] + 1
        assert guest.move(resent, turn_stock(resent))["version"] == resent["version"] + 1


def test_ctrl_c_finishes_a_move_under_way_then_closes_sockets_and_stores(service):
    guest = Guest(service.url)
    game = guest.post("/games", seed=SEED)
    stores = EmbeddedStores(service.data_dir)
    store_pids = {stores.postgres.pid, stores.redis.pid}
    family = psutil.Process(service.pid).children(True) + list(map(psutil.Process, store_pids))
    body = b'{"move": "draw", "version": 0}'
    with guest.socket() as watcher, socket.create_connection(("127.0.0.1", service.port)) as slow:
        slow.sendall(
            f"POST /api/v1/games/{game['id']}/moves HTTP/1.1\r\nHost: localhost"
            f"\r\nAuthorization: Bearer {guest.token}\r\nContent-Length: {len(body)}\r\n"
            "Expect: 100-continue\r\n\r\n".encode()
        )
        assert slow.recv(100).startswith(b"HTTP/1.1 100")
        os.killpg(service.pid, signal.SIGINT)  # As a terminal does.
        service.process.terminate()  # As a wrapper does, that passes signals on.
        with pytest.raises(ConnectionClosed) as closed:
            watcher.recv(60)
        assert closed.value.rcvd.code == 1012
        slow.sendall(body)
        assert slow.recv(100).startswith(b"HTTP/1.1 200")

    assert service.process.wait(60) == 0
    wait_until(lambda: not any(map(is_alive, family)))
    assert stores.postgres.log.read_text().endswith("database system is shut down\n")
    with pytest.raises(httpx.ConnectError):
        get(f"{service.url}/healthz")


def test_operators_commands_start_the_stores_when_serve_is_down_and_stop_them_again(running):
    running.stop()
    assert operate("leaderboards", "rebuild", "--data-dir", running.data_dir).exit_code == 0
    stores = EmbeddedStores(running.data_dir)
    assert (stores.postgres.pid, stores.redis.pid) == (None, None)


def test_an_interrupt_that_lands_in_a_finaliser_is_not_lost(database_url, redis_url):
    stores = {"database_url": database_url, "redis_url": redis_url}
    with Serve(env=INTERRUPTS_A_FINALISER, deal_stock=0, **stores) as service:
        assert service.stop(signal.SIGUSR1) == 0
        assert "Exception ignored" not in service.log
