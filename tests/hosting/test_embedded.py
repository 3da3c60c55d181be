import os
import shutil
import signal
import stat
import subprocess
import sys

import psutil
import pytest
import redis

from pyramid_solitaire.cli.embedded import programs
from pyramid_solitaire.cli.embedded.errors import EmbeddedError
from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis
from pyramid_solitaire.cli.embedded.stores import EmbeddedStores
from tests.support.serve import is_alive, wait_until
from tests.support.stores import sql


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """Too long for a socket's path, and with characters that mean something in a URL."""
    return tmp_path_factory.mktemp("embedded") / ("Zoë's games, 100% #1? " * 6).strip()


@pytest.fixture
def stores(data_dir):
    stores = EmbeddedStores(data_dir)
    with stores.running([stores.postgres, stores.redis]):
        yield stores


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty cache, a channel with no packages, and only what a test puts on the PATH."""
    monkeypatch.setenv("PYRAMID_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYRAMID_CONDA_CHANNEL", (tmp_path / "no-channel").as_uri())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "POSTGRES_PATHS", ())


@pytest.fixture(scope="module")
def real_programs():
    return programs.find_postgres(None), programs.find_redis(has_run=False)


def test_the_stores_are_durable_private_and_on_no_port(stores):
    settings = dict(sql(stores.postgres.url, "SELECT name, setting FROM pg_settings"))
    assert (settings["fsync"], settings["synchronous_commit"]) == ("on", "on")
    assert redis.from_url(stores.redis.url).ping()
    assert psutil.Process(stores.postgres.pid).uids().effective != 0
    for server in (stores.postgres, stores.redis):
        assert stat.S_IMODE(server.folder.stat().st_mode) == 0o700
        assert psutil.Process(server.pid).net_connections("inet") == []
    assert stat.S_IMODE(stores.data_dir.stat().st_mode) == 0o700


def test_the_last_user_to_leave_stops_the_stores(data_dir):
    first, second = EmbeddedStores(data_dir), EmbeddedStores(data_dir)
    leaving_first = first.running([first.postgres, first.redis])
    leaving_first.__enter__()
    pid = first.postgres.pid
    with second.running([second.postgres]):
        leaving_first.__exit__(None, None, None)
        assert second.postgres.pid == pid
        assert sql(second.postgres.url, "SELECT 1")[0][0] == 1
    assert (first.postgres.pid, first.redis.pid) == (None, None)


@pytest.mark.parametrize("adopted", [False, True])
def test_stop_waits_for_a_store_that_outlives_its_pid_file(stores, adopted):
    # Every store does, for a moment. Postgres archives as it shuts down, which draws that out.
    lingering = {"archive_mode": "on", "archive_command": "rm -f postmaster.pid; sleep 1"}
    stores.postgres.stop()
    with EmbeddedPostgres(stores.postgres.folder, lingering) as parent:
        sql(parent.url, "CREATE TEMPORARY TABLE something_to_archive ()")
        (stores.postgres if adopted else parent).stop()
        assert parent.pid is None
        assert parent.log.read_text().endswith("database system is shut down\n")


@pytest.mark.parametrize("adopted", [False, True])
def test_kill_waits_for_a_store_that_is_slow_to_give_its_memory_back(stores, adopted):
    killer = EmbeddedRedis(stores.redis.folder) if adopted else stores.redis
    with redis.from_url(stores.redis.url) as client:
        client.setrange("ballast", 200_000_000, "x")
        client.bitop("NOT", "ballast", "ballast")  # Pages count only once they are written to.
    killer.kill()
    assert stores.redis.pid is None


def test_kill_finds_every_process_of_a_store_that_has_lost_its_pid_file(stores):
    main = psutil.Process(stores.postgres.pid)
    family = [main, *main.children()]
    (stores.postgres.folder / stores.postgres.pid_file).unlink()
    EmbeddedPostgres(stores.postgres.folder).kill()
    assert not any(map(is_alive, family))


def test_a_crashed_postgres_comes_back_even_if_a_child_of_it_hangs(stores):
    sql(stores.postgres.url, "CREATE TABLE kept AS SELECT 13 AS n")
    crashed = psutil.Process(stores.postgres.pid)
    hanging = crashed.children()[0]
    hanging.suspend()
    crashed.kill()
    wait_until(lambda: stores.postgres.pid is None)
    stores.restart(stores.postgres)
    assert sql(stores.postgres.url, "SELECT n FROM kept")[0][0] == 13
    assert not is_alive(hanging)


def test_a_frozen_store_is_still_shut_down_cleanly(stores):
    os.kill(stores.postgres.pid, signal.SIGSTOP)
    stores.postgres.stop()
    assert stores.postgres.log.read_text().endswith("database system is shut down\n")


def test_a_stale_pid_file_never_gets_another_program_killed(stores):
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    for server in (stores.postgres, stores.redis):
        server.stop()
        (server.folder / server.pid_file).write_text(f"{bystander.pid}\n")
        server.start()
        assert server.pid != bystander.pid
    bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_a_copy_of_the_data_folder_starts(stores, tmp_path):
    sql(stores.postgres.url, "CREATE TABLE copied AS SELECT 52 AS n")
    stores.postgres.stop()
    shutil.copytree(stores.postgres.folder, tmp_path / "copy")
    with EmbeddedPostgres(tmp_path / "copy") as copy:
        assert sql(copy.url, "SELECT n FROM copied")[0][0] == 52


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres/notes.txt").write_text("mine")
    with pytest.raises(EmbeddedError, match="holds files, but no Postgres data"):
        EmbeddedPostgres(tmp_path / "postgres").start()
    assert (tmp_path / "postgres/notes.txt").read_text() == "mine"


def test_a_store_that_cannot_start_is_explained_by_its_own_log(stores):
    stores.postgres.stop()
    with pytest.raises(EmbeddedError, match='invalid value for parameter "work_mem"'):
        EmbeddedPostgres(stores.postgres.folder, {"work_mem": "plenty"}).start()


def test_without_a_download_the_systems_programs_are_used(real_programs, offline, tmp_path):
    for program in real_programs:
        (tmp_path / program.path.name).symlink_to(program.path)
    with EmbeddedPostgres(tmp_path / "pg") as postgres, EmbeddedRedis(tmp_path / "r") as cache:
        assert sql(postgres.url, "SELECT 1")[0][0] == 1
        assert redis.from_url(cache.url).ping()


def test_data_is_never_opened_by_another_major_version(real_programs, offline, tmp_path):
    postgres = real_programs[0]
    (tmp_path / "postgres").symlink_to(postgres.path)
    (tmp_path / "old").mkdir()
    (tmp_path / "old/PG_VERSION").write_text(f"{postgres.major - 1}\n")
    with pytest.raises(EmbeddedError, match=f"PostgreSQL {postgres.major - 1}, which wrote this"):
        EmbeddedPostgres(tmp_path / "old").start()


@pytest.mark.parametrize(
    ("store", "advice"),
    [(EmbeddedPostgres, "apt install postgresql"), (EmbeddedRedis, "apt install redis-server")],
)
def test_with_no_program_to_be_had_the_error_says_what_to_install(offline, tmp_path, store, advice):
    with pytest.raises(EmbeddedError, match=advice):
        store(tmp_path / "store").start()


@pytest.mark.skipif(sys.platform != "linux", reason="relies on Linux's Postgres lacking the method")
def test_on_macos_postgres_is_told_to_flush_the_drives_cache(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        postgres = EmbeddedPostgres(tmp_path / "postgres", {"fsync": "off"})
    with pytest.raises(EmbeddedError, match=r'"wal_sync_method": "fsync_writethrough"'):
        postgres.start()
