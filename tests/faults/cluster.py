"""A Postgres, a Redis and a two-worker `serve` of our own, and ways to harm them."""

import os
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import redis

from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis
from tests.faults.small_disk import on_a_small_disk
from tests.faults.wall_clocks import WallClocks
from tests.support.serve import Serve
from tests.support.stores import sql

MEDDLING = Path(__file__).with_name("meddling")


@contextmanager
def running_cluster(*, hasty=False, deal_stock=2, small_disk=False):
    """With `hasty`, the workers acknowledge moves before they are committed."""
    paths = [str(MEDDLING), *filter(None, [os.environ.get("PYTHONPATH")])]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pyramid-faults-")))
        postgres = stack.enter_context(EmbeddedPostgres(folder / "postgres"))
        disk = stack.enter_context(on_a_small_disk(postgres)) if small_disk else None
        clocks = WallClocks(postgres, folder)
        cache = stack.enter_context(EmbeddedRedis(folder / "redis"))
        serve = Serve(
            env={
                "PYTHONPATH": os.pathsep.join(paths),
                "WALL_CLOCKS": str(clocks.file),
                "ACKNOWLEDGE_EARLY": "yes" if hasty else "",
            },
            host="127.0.0.1",
            database_url=postgres.url,
            redis_url=cache.url,
            workers=2,
            rate_limits="off",
            log_level="warning",
            log_format="json",
            ranks_cached_from=0,
            bot_win_s=0,  # Everyone here is that fast, and some should count as people.
            deal_stock=deal_stock,
        )
        yield Cluster(postgres, cache, stack.enter_context(serve), clocks, disk)


@contextmanager
def killed(store):
    store.kill()
    try:
        yield
    finally:
        store.start()


@contextmanager
def frozen(store):
    main = psutil.Process(store.pid)
    main.suspend()  # First, so that it forks no child that would be missed.
    children = main.children()
    try:
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.suspend()
        yield
    finally:
        for process in [*main.children(), main]:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@contextmanager
def read_only(postgres):
    """Open sessions too, as when a host makes a database that is over its quota read-only."""

    def alter(change):
        sql(postgres.url, f"ALTER SYSTEM {change}")
        sql(postgres.url, "SELECT pg_reload_conf()")

    alter("SET default_transaction_read_only = on")
    try:
        yield
    finally:
        alter("RESET default_transaction_read_only")


class Cluster:
    silence_s = None
    """On loopback a socket is closed or answered, so its client never gives up on it."""

    def __init__(self, postgres, cache, serve, clocks, disk):
        self.postgres, self.redis, self.serve = postgres, cache, serve
        self.clocks, self.disk, self.database_url = clocks, disk, postgres.url
        self._dump = cache.folder / "dump.rdb"

    def client_ports(self):
        """For each worker, the ports of the clients connected to it."""
        ports = {}
        for pid in self.serve.worker_pids():
            with suppress(psutil.NoSuchProcess):
                connections = psutil.Process(pid).net_connections("tcp4")
                ports[pid] = {
                    connection.raddr.port for connection in connections if connection.raddr
                }
        return ports

    def serving_workers(self):
        return [pid for pid, ports in self.client_ports().items() if ports]

    def tell_redis(self, *command):
        with redis.from_url(self.redis.url) as connection:
            return connection.execute_command(*command)

    def snapshot_redis(self):
        self.tell_redis("SAVE")
        snapshot = self._dump.read_bytes()
        self._dump.unlink()
        return snapshot

    @contextmanager
    def redis_rewound(self, snapshot):
        with killed(self.redis):
            self._dump.write_bytes(snapshot)
            yield
        self._dump.unlink()
