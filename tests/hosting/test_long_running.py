"""What happens to a `serve` that runs for months: workers freeze, and /tmp is cleaned."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from pyramid_solitaire.cli.embedded.sockets import socket_folder
from pyramid_solitaire.cli.embedded.stores import EmbeddedStores
from pyramid_solitaire.cli.freeze_detector import CHECK_INTERVAL_S, FreezeDetector
from pyramid_solitaire.cli.private_folders import make_private_folder
from tests.hosting.client import SEED, Guest, get, metric
from tests.support.serve import Serve, is_alive, wait_until

FROZEN_S = 2
SPIN, SLEEP = "for _ in range(10**9): pass", "import time; time.sleep(120)"


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def service(tmp_path_factory, temporary):
    """Its data folder has a space, as a Mac's has, so the stores are reached through links."""
    env = {"TMPDIR": str(temporary), "PYTHONPATH": str(Path(__file__).with_name("freezing"))}
    data_dir = tmp_path_factory.mktemp("mishaps") / "Application Support"
    with Serve(env=env, data_dir=data_dir, deal_stock=0, frozen_worker_s=FROZEN_S) as service:
        yield service


def worker_of(service):
    get(f"{service.url}/healthz").raise_for_status()
    (pid,) = service.worker_pids()
    return psutil.Process(pid)


def clean(service, temporary):
    """Only what is this service's: other tests keep their links in the same folder."""
    stores = EmbeddedStores(service.data_dir)
    for link in [socket_folder(server.folder) for server in (stores.postgres, stores.redis)]:
        link.unlink()
    (metrics,) = temporary.iterdir()
    shutil.rmtree(metrics.rename(temporary / "rubbish"))


def test_metrics_keep_their_counts_when_the_temporary_folder_is_cleaned(service, temporary):
    guest = Guest(service.url)
    game = guest.move(guest.post("/games", seed=SEED), "draw")
    with guest.socket():
        moves = metric(service, "pyramid_moves_total")
        clean(service, temporary)
        guest.move(game, "draw")
        wait_until(lambda: len(list(temporary.glob("*/*.db"))) == 4)
        assert metric(service, "pyramid_moves_total") == moves + 1
        assert metric(service, "pyramid_sockets") == 1

        # A cleaner that goes by age takes some files and leaves others.
        (counters,) = temporary.glob("*/counter_*.db")
        counters.unlink()
        wait_until(counters.exists)
        guest.move(guest.get(f"/games/{game['id']}"), "draw")
        assert metric(service, "pyramid_moves_total") == moves + 2
        assert metric(service, "pyramid_sockets") == 1
    wait_until(lambda: metric(service, "pyramid_sockets") == 0)


def test_a_new_worker_starts_and_finds_the_stores_after_a_cleaning(service, temporary):
    worker = worker_of(service)
    worker.suspend()  # So that it puts nothing back for the next one.
    clean(service, temporary)
    worker.kill()
    assert get(f"{service.url}/readyz").json()["redis"] == "up"
    Guest(service.url).get(f"/deals/{SEED}")  # Starts a solver process, too.
    assert '"status": 1,' not in service.log


def test_a_folder_that_others_can_write_to_is_never_taken_for_ours(tmp_path):
    (tmp_path / "open").mkdir()
    (tmp_path / "open").chmod(0o777)
    make_private_folder(tmp_path / "ours")
    (tmp_path / "link").symlink_to(tmp_path / "ours")
    for name in ("open", "link"):
        with pytest.raises(PermissionError, match="not private"):
            make_private_folder(tmp_path / name)


def test_a_worker_is_left_alone_after_the_machine_was_suspended(service):
    serve, worker = psutil.Process(service.pid), worker_of(service)
    with ExitStack() as stack:
        stack.callback(worker.resume)
        stack.callback(time.sleep, 2 * CHECK_INTERVAL_S)  # At worst, `serve` is the first to wake.
        stack.callback(serve.resume)
        serve.suspend()
        worker.suspend()
        time.sleep(FROZEN_S + 0.5)
    assert worker_of(service) == worker


@pytest.mark.parametrize("freeze", [signal.SIGSTOP, signal.SIGUSR1], ids=["stopped", "spinning"])
def test_a_frozen_worker_is_replaced_and_its_games_go_on(service, freeze):
    guest, frozen = Guest(service.url), worker_of(service)
    game = guest.move(guest.post("/games", seed=SEED), "draw")
    family = [frozen, *frozen.children()]
    for process in family if freeze == signal.SIGSTOP else [frozen]:
        process.send_signal(freeze)
    wait_until(lambda: not any(map(is_alive, family)))
    assert Guest(service.url, token=guest.token).move(game, "draw")["version"] == 2
    assert f'"pid": {frozen.pid}, "event": "worker froze' in service.log


def test_sleeping_counts_as_being_frozen_and_waiting_for_a_core_hardly_does():
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("only Linux holds a process to one core")
    with ExitStack() as stack:
        pids = []
        for program in (SLEEP, SPIN, SPIN):
            child = stack.enter_context(subprocess.Popen([sys.executable, "-c", program]))
            stack.callback(child.kill)
            os.sched_setaffinity(child.pid, [min(os.sched_getaffinity(0))])
            pids.append(child.pid)
        os.setpriority(os.PRIO_PROCESS, pids[2], 19)
        asleep, starved = FreezeDetector(pids[0]), FreezeDetector(pids[2])
        for heartbeat in (True, False, False, False):
            time.sleep(CHECK_INTERVAL_S)
            wait_until(lambda: psutil.Process(pids[0]).status() == psutil.STATUS_SLEEPING)
            asleep.check(heartbeat=heartbeat)
            starved.check(heartbeat=heartbeat)
    assert asleep.frozen_s == pytest.approx(3 * CHECK_INTERVAL_S)
    assert 0 < starved.frozen_s < asleep.frozen_s / 2
