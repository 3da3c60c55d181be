"""A store that is up but refuses some calls is not taken for gone, and the log says why, once."""

import httpx
import redis
from structlog.testing import capture_logs

from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis
from pyramid_solitaire.infra.redis.cache import Script
from tests.support.serve import wait_until
from tests.support.stage import staged
from tests.support.stores import shared_postgres_url, sql


def readiness(stage):
    return httpx.get(f"{stage.url}/readyz", verify=False, timeout=60)


def warnings(logs):
    return [log for log in logs if log["log_level"] not in ("debug", "info")]


def test_a_read_only_postgres_serves_reads_and_is_not_ready_until_it_takes_writes_again():
    with staged() as stage, capture_logs() as logs:
        guest, name = stage.guest(), stage.sql("SELECT current_database()")[0][0]
        game = guest.deal(seed="1")
        server = shared_postgres_url()
        sql(server, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        stage.workers[0].services.database._pool.invalidate_all()
        wait_until(lambda: readiness(stage).status_code == 503)
        for _ in range(3):
            assert "read-only" in guest.move(game, "draw", "unavailable")["detail"]
            assert guest.game(game) == game
            assert "read-only" in readiness(stage).json()["detail"]
        sql(server, f"ALTER DATABASE {name} RESET default_transaction_read_only")
        wait_until(lambda: readiness(stage).status_code == 200)
        assert guest.move(game, "draw")["version"] == 1
        said = [log["event"] for log in warnings(logs)]
    assert said == ["store takes no writes", "store takes writes"]


def test_a_redis_that_allows_no_channel_or_fails_a_script_is_still_used_for_the_rest(tmp_path):
    with EmbeddedRedis(tmp_path / "redis") as server, redis.from_url(server.url) as direct:
        direct.execute_command("ACL", "SETUSER", "default", "resetchannels")
        direct.execute_command("ACL", "SETUSER", "other", "on", "nopass", "allchannels", "+@all")
        with (
            capture_logs() as logs,
            staged(redis_url=server.url) as stage,
            redis.from_url(server.url, username="other", password="any") as other,
            other.pubsub() as listener,  # With none, nothing would be published.
        ):
            guest, worker = stage.guest(), stage.workers[0]
            game, faulty = guest.deal(seed="1"), Script("return redis.call('NOTHING')")
            every_worker = worker.services.cache.key("feed2:")
            listener.subscribe(every_worker, every_worker + game["id"])
            assert listener.get_message(timeout=60)
            for _ in range(3):
                game = guest.move(game, "draw")
                assert worker.run(worker.services.cache.run(faulty, [], [])) is None
                assert readiness(stage).json()["redis"] == "up"
            wait_until(lambda: direct.keys("*:game3:*") and len(warnings(logs)) >= 3)
    assert {log["event"] for log in warnings(logs)} == {"store refused a call"}
    causes = sorted((log["call"].split()[0], "channel" in log["cause"]) for log in warnings(logs))
    assert causes == [("SUBSCRIBE", True), ("script", False), ("script", True)]
