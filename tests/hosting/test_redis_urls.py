"""Redis as hosts hand it out: URLs for other clients, TLS, and kinds of server that won't do."""

import asyncio
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, closing, contextmanager

import click
import pytest
import redis
from structlog.testing import capture_logs

from pyramid_solitaire.cli.embedded.programs import find_redis
from pyramid_solitaire.cli.redis_check import check_redis
from pyramid_solitaire.infra.redis.cache import Cache
from tests.hosting.certificates import Authority
from tests.hosting.proxy import DEPLOY, free_port
from tests.support.serve import Serve, wait_until
from tests.support.stores import empty_database, sql


@contextmanager
def redis_server(folder, port, configuration, *flags, cwd=None):
    (folder / "redis.conf").write_text(f'bind 127.0.0.1\nsave ""\n{configuration}\n')
    command = [find_redis(has_run=True).path, folder / "redis.conf", *flags]
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(command, cwd=cwd or folder, stdout=log, env={"LC_ALL": "C"})

    def listens():
        assert process.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listens)
        yield
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    """Of one Redis, for the blanks in a URL."""
    folder = tmp_path_factory.mktemp("redis")
    authority, plain, secure = Authority(folder), free_port(), free_port()
    certificate, key = authority.issue("localhost")
    configuration = f"""
        port {plain}
        tls-port {secure}
        tls-cert-file {certificate}
        tls-key-file {key}
        tls-auth-clients no
        requirepass hunter2
        user odd on >[a]b]@é ~* &* +@all
        user modest on >hunter2 ~* &* +@all -@dangerous
    """
    with redis_server(folder, secure, configuration):
        yield {
            "plain": f":hunter2@localhost:{plain}",
            "secure": f":hunter2@localhost:{secure}",
            "address": f"localhost:{plain}",
            "authority": authority.certificate,
        }


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    port = free_port()
    configuration = f"""
        port {port}
        cluster-enabled yes
        cluster-port {free_port()}
        user modest on >hunter2 ~* &* +@all -@dangerous
    """
    with redis_server(tmp_path_factory.mktemp("cluster"), port, configuration):
        yield f"127.0.0.1:{port}"


def refusal(url):
    with pytest.raises(click.ClickException) as raised:
        check_redis(url)
    assert "hunter2" not in raised.value.message
    return raised.value.message


def warnings_about(url):
    with capture_logs() as logs:
        check_redis(url)
    return [line["cause"] for line in logs]


@pytest.mark.parametrize(
    "url",
    [
        "redis://{plain}/3?family=0",
        "redis://modest{plain}",
        "redis://odd:[a]b]@é@{address}",
        "redis://odd:%5Ba%5Db]@é@{address}",
        "redis://{plain}?decode_responses=True&protocol=3",
        "redis://{plain}?dial_timeout=3&pool_size=10&ssl=false&",
        "redis://{plain}?max_connections=4&timeout=5&client_name=pyramid\n",
        "valkey://{plain}",
        "rediss://{secure}?ssl_ca_certs={authority}",
        "rediss://{secure}?ssl_cert_reqs=none",
        "rediss://{secure}?ssl_cert_reqs=CERT_NONE",
        "valkeys://{secure}?ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={authority}",
        "redis://{secure}?ssl=true&ssl_ca_certs={authority}",
        "redis://{secure}?tls=true&ssl_cert_reqs=none",
    ],
)
def test_a_url_for_any_client_passes_the_check_and_serves_a_worker(places, url):
    async def store_and_read():
        cache = Cache(url.format(**places), "test")
        await cache.call("HSET", "key", "field", b"\xff")
        answer = await cache.call("HMGET", "key", "field")
        await cache.close()
        return answer

    assert warnings_about(url.format(**places)) == []
    # A call gives up after 0.75 s, which on a busy machine can go on loading the certificates.
    wait_until(lambda: asyncio.run(store_and_read()) == [b"\xff"])


def test_a_certificate_is_checked_unless_the_url_says_not_to(places):
    (cause,) = warnings_about("redis://{secure}?ssl=true".format(**places))
    assert "certificate verify failed" in cause


def test_a_private_authority_is_accepted_where_python_is_strict(places, tmp_path, monkeypatch):
    def as_from_python_3_13():
        context = create_default_context()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    create_default_context = ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", as_from_python_3_13)
    authority = shutil.copy(places["authority"], tmp_path)  # redis-py caches a context by file.
    url = f"rediss://{places['secure']}?ssl_ca_certs={authority}"
    assert warnings_about(url) == []
    (cause,) = warnings_about(f"{url}&ssl_include_verify_flags=VERIFY_X509_STRICT")
    assert "certificate verify failed" in cause


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("redis://{plain}?colour=red", "`colour` is no option of a redis:// URL. These are: cli"),
        ("unix:///run/redis.sock?socket_keepalive=1", "`socket_keepalive` is no option of a unix"),
        ("redis://{plain}?retry=3", "`retry` is no option"),
        ("redis://{plain}?ssl_cert_reqs=none", "should start with rediss://"),
        ("rediss://{secure}?ssl_cert_reqs=never", "`ssl_cert_reqs` should be required, optional"),
        ("rediss://{secure}?ssl_ca_certs=/no/ca.pem", "cannot read /no/ca.pem"),
        ("redis://{plain}?socket_timeout=5s", "Invalid value for 'socket_timeout'"),
        ("redis://{plain}?max_connections=1", "`max_connections` should be 2 or more"),
        ("redis://localhost?port=99999", "`port` should be a number"),
    ],
)
def test_a_bad_option_is_named(places, url, complaint):
    assert complaint in refusal(url.format(**places))


@pytest.mark.parametrize("url", ["redis://{}", "redis://{}/2", "redis://modest:hunter2@{}"])
def test_a_cluster_is_refused_by_name(cluster, url):
    assert "it is a Redis Cluster" in refusal(url.format(cluster))


def test_a_sentinel_is_refused_by_name(tmp_path):
    port = free_port()
    with redis_server(tmp_path, port, f"port {port}", "--sentinel"):
        assert "it is a Redis Sentinel" in refusal(f"redis://127.0.0.1:{port}")


def test_serve_ends_at_a_cluster_before_it_touches_the_database(cluster):
    with empty_database() as url:
        with closing(Serve(database_url=url, redis_url=f"redis://{cluster}").launch()) as service:
            assert service.process.wait(90) == 1
        assert sql(url, "SELECT to_regclass('games')")[0][0] is None
    assert f"Cannot use Redis at redis://{cluster}: it is a Redis Cluster" in service.log
    assert "Traceback" not in service.log


def test_the_failover_configuration_replicates_from_any_working_folder(tmp_path_factory):
    def started(port):
        folder = tmp_path_factory.mktemp("store")
        configuration = shipped.replace("/var/lib/redis", str(folder))
        gone = tmp_path_factory.mktemp("gone")
        stack.enter_context(redis_server(folder, port, f"{configuration}port {port}", cwd=gone))
        gone.rmdir()  # Now not even root can write there.
        return stack.enter_context(redis.Redis("127.0.0.1", port, password="REDIS_PASSWORD"))

    shipped, primary_port = (DEPLOY / "failover/redis.conf").read_text(), free_port()
    with ExitStack() as stack:
        started(primary_port).set("key", "value")
        replica = started(free_port())
        replica.replicaof("127.0.0.1", primary_port)
        wait_until(lambda: replica.info("replication")["master_link_status"] == "up")
        assert replica.get("key") == b"value"
