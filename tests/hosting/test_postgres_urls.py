"""URLs as hosts hand them out, on a real Postgres whose certificate is from our own authority."""

import asyncio
import os
import shutil
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from sqlalchemy import text

from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.infra.postgres import tls
from pyramid_solitaire.infra.postgres.database import Database
from tests.hosting.certificates import Authority
from tests.hosting.client import operate
from tests.hosting.proxy import free_port
from tests.support.stores import sql

PASSWORD = "hunter2"
RULES = """
local   all all       trust
hostssl all certified 127.0.0.1/32 cert
host    all all       127.0.0.1/32 password
"""
IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """It takes plain connections too, so a test sees which kind a URL leads to."""
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    authority, stranger = Authority(folder), Authority(tmp_path_factory.mktemp("stranger"))
    options = {"fsync": "off", "listen_addresses": "127.0.0.1", "port": str(port)}
    with EmbeddedPostgres(folder / "postgres", options) as postgres:
        local = postgres.url.replace("port=5432", f"port={port}")
        sql(local, f"CREATE ROLE me LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
        sql(local, "CREATE ROLE certified LOGIN")
        sql(local, """CREATE ROLE "me@server" LOGIN PASSWORD 'p@ss:w+rd'""")
        sql(local, "CREATE ROLE odd LOGIN SUPERUSER PASSWORD '[a]b]'")
        sql(local, "ALTER SYSTEM SET ssl = on")
        owner = postgres.folder.stat()
        for file in authority.issue("localhost"):
            copy = shutil.copy(file, postgres.folder / f"server{file.suffix}")
            os.chown(copy, owner.st_uid, owner.st_gid)
        shutil.copy(authority.certificate, postgres.folder / "root.crt")
        sql(local, "ALTER SYSTEM SET ssl_ca_file = 'root.crt'")
        (postgres.folder / "pg_hba.conf").write_text(RULES)
        postgres.stop()
        postgres.start()
        yield SimpleNamespace(
            address=f"localhost:{port}/postgres",
            url=f"postgres://me:{PASSWORD}@localhost:{port}/postgres",
            authority=authority,
            stranger=stranger,
        )


@pytest.fixture(autouse=True)
def system_trusts(host, monkeypatch, tmp_path):
    """At first the system trusts the host's authority, and the user has set nothing."""

    def trust(authority):
        monkeypatch.setenv("SSL_CERT_FILE", str(authority.certificate))
        tls._system_context.cache_clear()

    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    trust(host.authority)
    return trust


def ask(url, statement=IS_ENCRYPTED):
    """As a worker does."""

    async def run():
        async with Database(url, 2, deadline_s=60) as database:
            return await database.value(text(statement))

    return asyncio.run(run())


def refusal(url):
    result = operate("migrate", database_url=url)
    assert result.exit_code == 1
    assert PASSWORD not in result.output
    return result.output


CHECKED = [
    "sslmode=verify-full",
    "sslrootcert=system",
    "sslmode=verify-full&sslrootcert=system",
    "sslmode=require&sslrootcert=system",
    "sslmode=verify-ca&sslrootcert=system",
    "sslmode=verify-full&sslrootcert=system&sslnegotiation=direct",
    "sslmode=verify-full&ssl_min_protocol_version=TLSv1.3&channel_binding=require",
    "ssl=true&sslmode=verify-full",
    "ssl=verify-full",
    "sslmode=VERIFY_FULL",
    "sslaccept=strict",
]


@pytest.mark.parametrize("query", CHECKED)
def test_a_server_that_the_system_trusts_is_used(host, query):
    assert ask(f"{host.url}?{query}") is True


@pytest.mark.parametrize("query", CHECKED)
def test_a_server_of_another_name_or_authority_is_refused(host, query, system_trusts):
    assert "mismatch" in refusal(f"{host.url}?{query}".replace("localhost", "127.0.0.1"))
    system_trusts(host.stranger)
    assert "give its file as sslrootcert=FILE" in refusal(f"{host.url}?{query}")


@pytest.mark.parametrize(
    ("query", "encrypted"),
    [
        ("ssl=true", True),
        ("ssl=1", True),
        ("ssl=require", True),
        ("requiressl=1", True),
        ("sslmode=no-verify", True),
        ("sslmode=require&sslaccept=accept_invalid_certs", True),
        ("sslmode=require&ssl=false", True),
        ("ssl=false", False),
        ("sslmode=disable&sslrootcert=system", False),
    ],
)
def test_each_drivers_word_for_tls_is_understood(host, query, encrypted, system_trusts):
    system_trusts(host.stranger)
    assert ask(f"{host.url}?{query}") is encrypted


@pytest.mark.parametrize("query", ["ssl=true", "requiressl=1", "sslrootcert=system"])
def test_a_url_that_asks_for_tls_never_does_without(query):
    async def refuse_tls(reader, writer):
        await reader.readexactly(8)
        writer.write(b"N")
        heard.append(await reader.read(1000))
        writer.close()

    async def run():
        async with await asyncio.start_server(refuse_tls, "127.0.0.1", 0) as server:
            port = server.sockets[0].getsockname()[1]
            return await asyncio.to_thread(refusal, f"postgres://me@127.0.0.1:{port}/x?{query}")

    heard = []
    assert "rejected SSL upgrade" in asyncio.run(run())
    assert not any(heard)


@pytest.mark.parametrize("place", ["url", "variable", "home"])
def test_an_authority_that_is_named_is_the_only_one_trusted(host, place, monkeypatch, tmp_path):
    file, url = tmp_path / "authority.crt", f"{host.url}?sslmode=verify-full"
    if place == "url":
        url += f"&sslrootcert={quote(str(file))}"
    elif place == "variable":
        monkeypatch.setenv("PGSSLROOTCERT", str(file))
    else:
        file = tmp_path / ".postgresql/root.crt"
        file.parent.mkdir()
    shutil.copy(host.stranger.certificate, file)
    assert "certificate verify failed" in refusal(url)
    shutil.copy(host.authority.certificate, file)
    assert ask(url) is True


def test_libpqs_variables_may_ask_for_the_systems_authorities(host, monkeypatch, system_trusts):
    monkeypatch.setenv("PGSSLMODE", "verify-full")
    monkeypatch.setenv("PGSSLROOTCERT", "system")
    assert ask(host.url) is True
    system_trusts(host.stranger)
    assert "certificate verify failed" in refusal(host.url)


def test_a_clients_certificate_goes_with_the_systems_authorities(host):
    certificate, key = host.authority.issue("certified")
    url = f"postgres://certified@{host.address}?sslmode=verify-full"
    assert "requires a valid client certificate" in refusal(url)
    assert ask(f"{url}&sslcert={certificate}&sslkey={key}", "SELECT user") == "certified"


@pytest.mark.parametrize(
    "query",
    [
        "connection_limit=1",
        "pgbouncer=true&connection_limit=1&pool_timeout=0&schema=public&socket_timeout=5",
        "sslmode=require&supa=base-pooler.x&uselibpqcompat=true",
        "ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory&prepareThreshold=0",
        "pool_max_conns=10&default_query_exec_mode=simple_protocol",
        "pool=5&encoding=unicode&prepared_statements=false",
        "sslmode=require&",
        "&sslmode=&pgbouncer",
        "sslmode=require\n",
    ],
)
def test_what_is_meant_for_other_drivers_is_passed_over(host, query):
    assert ask(f"{host.url}?{query}") is True


@pytest.mark.parametrize("query", ["search_path=a+b", "options=-c%20search_path%3Da%5C%20b"])
def test_a_setting_in_the_url_still_reaches_the_server(host, query):
    url = f"{host.url}?connection_limit=1&{query}".replace("search_path", "pyramid.words")
    assert ask(url, "SHOW pyramid.words") == "a b"


@pytest.mark.parametrize("login", ["me@server:p@ss:w+rd", "me%40server:p%40ss%3Aw%2Brd"])
def test_a_name_or_password_may_hold_an_at_sign(host, login):
    assert ask(f"postgres://{login}@{host.address}", "SELECT user") == "me@server"


@pytest.mark.parametrize("scheme", ["postgresql", "postgresql+asyncpg", "postgresql+psycopg2"])
def test_the_commands_take_such_a_url_too(host, scheme):
    url = f"{host.url}?sslmode=verify-full&connection_limit=1".replace("postgres", scheme, 1)
    assert operate("migrate", database_url=url).output == "The schema is up to date.\n"


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("sslmod=verify-full", '"sslmod"\nIf that is an option of the URL, check its spelling'),
        ("sslmode=always", "`sslmode` should be one of disable, allow"),
        ("ssl=perhaps", "`ssl` should be one of"),
        ("sslaccept=strictly", "`sslaccept` should be strict"),
        ("sslmode=verify-full&sslrootcert=/no/ca.pem", "cannot read /no/ca.pem, which `sslrootc"),
        ("sslmode=require&sslcert=/no/me.pem", "cannot read /no/me.pem, which `sslcert`"),
        ("sslmode=verify-ca", 'root.crt" does not exist'),
        ("sslrootcert=system&ssl_min_protocol_version=1.2", "1.2 is no version of TLS"),
        ("port=five", "`port` should be a number"),
    ],
)
def test_a_bad_option_is_named(host, query, complaint):
    assert complaint in refusal(f"{host.url}?{query}")


@pytest.mark.parametrize("login", ["odd:[a]b]@", "odd:%5Ba%5Db]@", "odd:[a]b]@127.0.0.1:{closed},"])
def test_a_password_may_hold_square_brackets(host, login):
    url = f"postgres://{login.format(closed=free_port())}{host.address}"
    assert ask(url, "SELECT current_user") == "odd"
    assert operate("migrate", database_url=url).exit_code == 0
