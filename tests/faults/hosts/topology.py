"""deploy/failover/ as it is written: Caddy, two app hosts and three store hosts."""

import asyncio
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import yaml
from redis.asyncio import Redis

from pyramid_solitaire.cli.embedded import conda
from pyramid_solitaire.cli.embedded.programs import POSTGRES_MAJOR, REDIS_MAJOR
from pyramid_solitaire.infra.redis.pool import open_pool
from tests.faults.hosts.network import Host, build_bridge
from tests.hosting.proxy import DEPLOY
from tests.support.serve import COMMAND, Serve, wait_until
from tests.support.stores import sql

FAILOVER = DEPLOY / "failover"
PROXY = "10.0.0.2"
_VERSIONS = {"postgresql": POSTGRES_MAJOR, "redis-server": REDIS_MAJOR, "etcd": 3, "caddy": 2}
_AS_NOBODY = ["unshare", "--map-user=nobody", "--map-group=nogroup"]  # Postgres refuses root.
_RESTARTED = ["sh", "-c", 'until "$@"; do sleep 1; done', "sh"]


def install_programs():
    """Each one's `bin` folder."""
    return {package: conda.install(package, version) for package, version in _VERSIONS.items()}


def _variables(text):
    return dict(line.split("=", 1) for line in text.splitlines() if not line.startswith("#"))


def _start(folder, name, command, env=None):
    with (folder / f"{name}.log").open("ab") as log:
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LC_ALL": "C.UTF-8"} | (env or {})
        return subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)


class StoreHost(Host):
    def __init__(self, number, folder, *, synchronous):
        super().__init__(f"store{number}", f"10.0.0.1{number}")
        self._folder, self._programs = folder / self.name, install_programs()
        self._folder.mkdir()
        self._started = []
        patroni = yaml.safe_load((FAILOVER / "patroni.yml").read_text())
        if not synchronous:
            patroni["bootstrap"]["dcs"] |= {"synchronous_mode": False}
        patroni["postgresql"]["parameters"] = {"unix_socket_directories": ""}
        replica = "replicaof 10.0.0.11 6379\n" * (number > 1)
        (self._folder / "patroni.yml").write_text(yaml.safe_dump(patroni))
        redis = (FAILOVER / "redis.conf").read_text().replace("/var/lib/redis", str(self._folder))
        (self._folder / "redis.conf").write_text(redis + replica)
        (self._folder / "sentinel.conf").write_text((FAILOVER / "sentinel.conf").read_text())

    def start(self):
        etcd = _variables((FAILOVER / "etcd.env").read_text())
        for name in etcd.keys() - {"ETCD_INITIAL_CLUSTER"}:
            etcd[name] = etcd[name].replace("store1", self.name).replace("10.0.0.11", self.address)
        self._start("etcd", [self._programs["etcd"] / "etcd"], etcd | {"ETCD_DATA_DIR": "etcd"})
        patroni = {
            "NAME": self.name,
            "RESTAPI_LISTEN": f"{self.address}:8008",
            "RESTAPI_CONNECT_ADDRESS": f"{self.address}:8008",
            "POSTGRESQL_LISTEN": f"{self.address}:5432",
            "POSTGRESQL_CONNECT_ADDRESS": f"{self.address}:5432",
            "POSTGRESQL_DATA_DIR": str(self._folder / "postgres"),
            "POSTGRESQL_BIN_DIR": str(self._programs["postgresql"]),
            "SUPERUSER_PASSWORD": "superuser",
            "REPLICATION_PASSWORD": "replication",
        }
        program = Path(sys.executable).with_name("patroni")
        command = [*_RESTARTED, *_AS_NOBODY, program, "patroni.yml"]
        self._start("patroni", command, {f"PATRONI_{k}": value for k, value in patroni.items()})
        self._start("sentinel", [self._redis_server, "sentinel.conf", "--sentinel"])
        self.start_redis()

    def start_redis(self):
        self.redis = self._start("redis", [self._redis_server, "redis.conf"])

    @property
    def _redis_server(self):
        return self._programs["redis-server"] / "redis-server"

    def _start(self, name, command, env=None):
        self._started = [one for one in self._started if one.poll() is None]
        self._started.append(_start(self._folder, name, [*self.enter, *command], env))
        return self._started[-1]

    @contextmanager
    def crashed(self):
        with self.cut_off():
            self.kill()
            yield
        self.start()


class AppHost(Host):
    def __init__(self, number):
        super().__init__(f"app{number}", f"10.0.0.2{number}")
        self.serve = Serve(
            command=(*self.enter, *COMMAND),
            env=_variables((FAILOVER / "app.env").read_text()),
            port=8000,
            rate_limits="off",
            log_level="warning",
            log_format="json",
            ranks_cached_from=0,
            bot_win_s=0,
            deal_stock=10,
        )


class Front(NamedTuple):
    """What the clients take for `serve`."""

    apps: list[AppHost]
    url: str = f"http://{PROXY}:8080"
    socket_url: str = f"ws://{PROXY}:8080/api/v1/ws"

    @property
    def log(self):
        return "".join(app.serve.log for app in self.apps)


class Topology:
    silence_s = 12
    """After which a client gives up on its socket, about as the web client does."""

    def __init__(self, stores, apps, *, synchronous):
        self._synchronous = synchronous
        self.stores, self.apps, self.serve = stores, apps, Front(apps)
        settings = _variables((FAILOVER / "app.env").read_text())
        self.database_url = settings["PYRAMID_DATABASE_URL"]
        self._http = httpx.Client(trust_env=False, timeout=1, headers={"Connection": "close"})
        self._redis_url = settings["PYRAMID_REDIS_URL"]

    def primary_among(self, hosts, standbys=0):
        """The one that is the primary, if that many standbys follow it."""
        for host in hosts:
            with suppress(httpx.TransportError):
                state = self._http.get(f"http://{host.address}:8008/patroni").json()
                following = [
                    one for one in state.get("replication", ()) if one["state"] == "streaming"
                ]
                if state.get("role") == "primary" and len(following) >= standbys:
                    return host
        return None

    def primary_if_whole(self):
        """Until a new primary has named its quorum, Patroni would promote nobody in its place."""
        primary = self.primary_among(self.stores, standbys=2)
        if not (primary and self._synchronous):
            return primary
        with suppress(httpx.TransportError):
            answer = self._http.get(f"http://{primary.address}:8008/cluster")
            members = answer.json()["members"] if answer.is_success else []
            if sum(one["role"] == "quorum_standby" for one in members) == 2:
                return primary
        return None

    def serving_workers(self):
        serving = []
        for app in self.apps:
            with suppress(httpx.TransportError):
                self._http.get(f"http://{app.address}:8000/healthz")
                serving += app.serve.worker_pids()
        return serving

    def tell_redis(self, *command):
        async def tell():
            async with asyncio.timeout(2), Redis.from_pool(open_pool(self._redis_url)) as redis:
                return await redis.execute_command(*command)

        return asyncio.run(tell())


@contextmanager
def running_topology(folder, *, synchronous=True):
    build_bridge(PROXY)
    stores = [StoreHost(number, folder, synchronous=synchronous) for number in (1, 2, 3)]
    topology = Topology(stores, [AppHost(1), AppHost(2)], synchronous=synchronous)
    for host in stores:
        host.start()
    primary = wait_until(topology.primary_if_whole, timeout=60, pause=0.5)
    url = f"postgresql://postgres:superuser@{primary.address}/postgres"
    sql(url, "CREATE ROLE pyramid LOGIN PASSWORD 'POSTGRES_PASSWORD'")
    sql(url, "CREATE DATABASE pyramid OWNER pyramid")
    env = {
        "DOMAIN": topology.serve.url,
        "REPLICAS": " ".join(f"{app.address}:8000" for app in topology.apps),
    }
    caddy = [install_programs()["caddy"] / "caddy", "run", "--config", DEPLOY / "Caddyfile"]
    with ExitStack() as stack:
        for app in topology.apps:
            stack.enter_context(app.serve)
        stack.callback(lambda: (folder / "apps.log").write_text(topology.serve.log))
        stack.callback(_start(folder, "caddy", caddy, env).kill)
        yield topology
