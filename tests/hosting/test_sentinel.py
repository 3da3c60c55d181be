"""Redis through Sentinel."""

import asyncio
import socket
from contextlib import ExitStack

import pytest
import redis

from pyramid_solitaire.infra.redis.cache import Cache
from tests.hosting.certificates import Authority
from tests.hosting.proxy import free_port
from tests.hosting.test_redis_urls import redis_server, refusal, warnings_about
from tests.support.serve import wait_until


def running(folder, port, configuration, *flags):
    (folder := folder / str(port)).mkdir()
    return redis_server(folder, port, configuration, *flags)


def watching(primary):
    return f"""
        requirepass watch+word/=
        sentinel monitor cards 127.0.0.1 {primary} 1
        sentinel auth-pass cards hunter2
        sentinel down-after-milliseconds cards 500
        sentinel failover-timeout cards 2000
    """


def test_calls_follow_a_failover_past_a_silent_sentinel(tmp_path):
    primary, replica, sentinel = (free_port() for _ in range(3))
    common = "requirepass hunter2\nmasterauth hunter2\nrepl-diskless-sync-delay 0\n"

    async def reaches(cache, port):
        async with asyncio.timeout(60):
            while (await cache.call("INFO", "server") or {}).get("tcp_port") != port:  # noqa: ASYNC110
                await asyncio.sleep(0.1)

    async def fail_over(url, stop_primary):
        cache = Cache(url, "test")
        await reaches(cache, primary)
        await cache.call("SET", "key", "kept")
        await cache.call("WAIT", 1, 500)
        stop_primary()
        await reaches(cache, replica)
        assert await cache.call("GET", "key") == b"kept"
        await cache.close()

    with ExitStack() as stack, ExitStack() as first:
        silent = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        first.enter_context(running(tmp_path, primary, f"{common}port {primary}"))
        following = f"{common}port {replica}\nreplicaof 127.0.0.1 {primary}"
        stack.enter_context(running(tmp_path, replica, following))
        with redis.Redis("127.0.0.1", replica, password="hunter2") as asked:
            wait_until(lambda: asked.info()["master_link_status"] == "up")
        watcher = f"port {sentinel}\n{watching(primary)}"
        stack.enter_context(running(tmp_path, sentinel, watcher, "--sentinel"))
        url = f"redis+sentinel://:hunter2@127.0.0.1:{silent}, 127.0.0.1:{sentinel}/cards/2"
        [cause] = warnings_about(f"{url}?sentinel_password=mistaken")
        assert f"named cards (127.0.0.1:{silent}: Timeout" in cause
        assert f"{sentinel}: invalid username-password pair" in cause
        url += "?sentinel_password=watch+word/="
        [cause] = warnings_about(url.replace("cards", "dice"))
        assert f"{sentinel}: it knows no such name" in cause
        asyncio.run(fail_over(url, first.close))


def test_tls_goes_to_the_sentinels_and_to_the_primary(tmp_path):
    authority, primary, sentinel = Authority(tmp_path), free_port(), free_port()
    certificate, key = authority.issue("localhost")
    tls = f"""
        port 0
        tls-cert-file {certificate}
        tls-key-file {key}
        tls-ca-cert-file {authority.certificate}
        tls-auth-clients no
        tls-replication yes
    """
    with (
        running(tmp_path, primary, f"{tls}\ntls-port {primary}\nrequirepass hunter2"),
        running(
            tmp_path, sentinel, f"{tls}\ntls-port {sentinel}\n{watching(primary)}", "--sentinel"
        ),
    ):
        url = f"rediss+sentinel://:hunter2@localhost:{sentinel}/cards"
        url += "?sentinel_password=watch%2Bword%2F%3D"
        trusted = f"{url}&ssl_ca_certs={authority.certificate}&ssl_check_hostname=false"
        wait_until(lambda: not warnings_about(trusted))
        assert warnings_about(url)


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("redis+sentinel://:hunter2@127.0.0.1:1", "HOST:PORT/NAME"),
        ("redis+sentinel:///cards", "HOST:PORT/NAME"),
        ("redis+sentinel://127.0.0.1:1/cards?port=2", "`port` cannot be set"),
        (
            "redis+sentinel://127.0.0.1:1/cards?sentinel_password=hunter2&nap=1",
            "`nap` is no option",
        ),
    ],
)
def test_a_url_that_cannot_work_is_refused_by_name(url, words):
    assert words in refusal(url)
