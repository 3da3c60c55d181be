"""A real Postgres and Redis for the tests, started when first asked for.

They come from PYRAMID_DATABASE_URL and PYRAMID_REDIS_URL if those are set, else from
testcontainers where a Docker engine answers, else they are the embedded ones. Tests make
databases of their own on that Postgres and never write to the one that its URL names.
"""

import asyncio
import atexit
import os
import re
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import asyncpg

from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.cli.embedded.programs import POSTGRES_MAJOR, REDIS_MAJOR
from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis

GIVEN_POSTGRES = os.environ.get("PYRAMID_DATABASE_URL")
GIVEN_REDIS = os.environ.get("PYRAMID_REDIS_URL")

_running = ExitStack()
stop_stores = _running.close
before_stopping = _running.callback
atexit.register(stop_stores)


@cache
def shared_postgres_url():
    """May create databases. Shared by all tests of this process, so never stop or freeze it."""
    if GIVEN_POSTGRES:
        return GIVEN_POSTGRES
    if _docker_answers():
        from testcontainers.community.postgres import PostgresContainer

        container = PostgresContainer(f"postgres:{POSTGRES_MAJOR}-alpine", driver=None)
        container.with_command("postgres -c max_connections=300")
        return _running.enter_context(container).get_connection_url()
    # Tests that crash Postgres run one of their own, with fsync on.
    postgres = EmbeddedPostgres(
        _scratch() / "postgres", {"fsync": "off", "full_page_writes": "off", "autovacuum": "off"}
    )
    return _running.enter_context(postgres).url


@cache
def shared_redis_url():
    if GIVEN_REDIS:
        return GIVEN_REDIS
    if _docker_answers():
        from testcontainers.community.redis import RedisContainer

        container = _running.enter_context(RedisContainer(f"redis:{REDIS_MAJOR}-alpine"))
        return f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"
    return _running.enter_context(EmbeddedRedis(_scratch() / "redis")).url


@contextmanager
def fresh_database():
    """The URL of a new, migrated database, with a Redis key prefix of its own."""
    from pyramid_solitaire.infra.postgres.migrations import invalidate_caches

    with _database(_template()) as name:
        url = _url_of(name)
        _connected(url, invalidate_caches)
        yield url


@contextmanager
def empty_database():
    """The URL of a new database with no tables."""
    with _database("template0") as name:
        yield _url_of(name)


def sql(url, statement, *arguments):
    """The rows that one statement returns."""
    return _connected(url, lambda connection: connection.fetch(statement, *arguments))


def _connected(url, use):
    async def run():
        connection = await asyncpg.connect(url)
        try:
            return await use(connection)
        finally:
            await connection.close()

    return asyncio.run(run())


@cache
def _template():
    from pyramid_solitaire.infra.postgres.migrations import migrate

    name = _running.enter_context(_database("template0"))
    migrate(_url_of(name))
    return name


@contextmanager
def _database(template):
    name = f"pyramid_test_{uuid.uuid4().hex}"
    sql(shared_postgres_url(), f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
    try:
        yield name
    finally:
        sql(shared_postgres_url(), f"DROP DATABASE {name} WITH (FORCE)")


def _url_of(database):
    return re.sub(r"^(\w+://[^/?]*)[^?]*", rf"\1/{database}", shared_postgres_url())


@cache
def _scratch():
    return Path(_running.enter_context(tempfile.TemporaryDirectory(prefix="pyramid-tests-")))


@cache
def _docker_answers():
    if not os.environ.get("DOCKER_HOST") and not Path("/var/run/docker.sock").exists():
        return False
    import docker

    try:
        return docker.from_env(timeout=3).ping()
    except (docker.errors.DockerException, OSError):
        return False
