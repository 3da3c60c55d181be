"""Replicas upgrade: the schema does not change under a worker that cannot run on the new one."""

import subprocess

from tests.released.releases import COMMITS
from tests.released.trees import command_of
from tests.support.guest import Guest
from tests.support.serve import COMMAND, Serve
from tests.support.stage import Remote
from tests.support.stores import empty_database, shared_redis_url


def test_migrate_and_serve_refuse_until_the_worker_of_1_1_has_stopped():
    with empty_database() as url:
        stores = {"database_url": url, "redis_url": shared_redis_url(), "deal_stock": 0}
        with Serve(command=command_of(COMMITS["1.1"]), **stores) as old:

            def run_todays(command):
                env = old.environment | {"PYRAMID_PORT": "0"}
                return subprocess.run(
                    [*COMMAND, command], env=env, capture_output=True, text=True, timeout=120
                )

            remote = Remote(old.url)
            host = Guest(None, remote, Guest(None, remote).post("/players", 201)["token"])
            for command in ("migrate", "serve"):
                refused = run_todays(command)
                assert refused.returncode == 1
                assert "a worker of another release is connected" in refused.stderr
            race = host.post("/races", 201, seed="pizza night")

            assert old.stop() == 0
            assert "Migrated the database from schema 0008" in run_todays("migrate").stdout
            with Serve(port=old.port, **stores):
                assert host.race(race, "start")["status"] == "countdown"
