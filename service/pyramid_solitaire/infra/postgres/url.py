"""Parses a hosting provider's Postgres URL, which may be for libpq, Prisma, Node, JDBC or Go."""

import re
from itertools import cycle
from typing import Any
from urllib.parse import parse_qsl, urlencode

from asyncpg import ClientConfigurationError

from pyramid_solitaire.infra.postgres.tls import tls_context
from pyramid_solitaire.infra.url_hosts import login_and_hosts, split_list, split_url

# asyncpg sends unknown options to the server as settings, and the server would refuse these. Only
# listed options are dropped: ignoring a typo such as `sslmod=verify-full` would turn checks off.
_OTHER_DRIVERS_OPTIONS = re.compile(
    # libpq
    r"channel_binding|connect_timeout|fallback_application_name|gssencmode|keepalives\w*"
    r"|load_balance_hosts|sslcompression|sslsni|tcp_user_timeout"
    # Prisma, and Supabase
    r"|connection_limit|max_(idle_)?connection_lifetime|pgbouncer|pool_timeout|schema"
    r"|socket_timeout|statement_cache_size|supa|workaround"
    # Node's drivers
    r"|idle_timeout|max|prepare|query_timeout|uselibpqcompat"
    # JDBC
    r"|ApplicationName|channelBinding|connectTimeout|currentSchema|loginTimeout|prepareThreshold"
    r"|reWriteBatchedInserts|socketTimeout|sslfactory|tcpKeepAlive"
    r"|hostRecheckSeconds|loadBalanceHosts|targetServerType"
    # Go's drivers
    r"|binary_parameters|default_query_exec_mode|pool_\w+|statement_cache_capacity"
    # SQLAlchemy and Rails
    r"|charset|command_timeout|encoding|pool|prepared_statement_cache_size|prepared_statements"
    r"|reconnect|timeout"
)

_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SSL_MODE_ALIASES = {
    **dict.fromkeys(("true", "1", "on", "yes", "required", "no-verify"), "require"),
    **dict.fromkeys(("false", "0", "off", "no", "disabled"), "disable"),
}


def connect_arguments(url: str) -> dict[str, Any]:
    """For `asyncpg.connect`."""
    parts = split_url(url)
    options = {
        name: value
        for name, value in parse_qsl(parts.query)
        if not _OTHER_DRIVERS_OPTIONS.fullmatch(name)
    }
    if not re.fullmatch(r"[0-9]{1,5}(,[0-9]{1,5})*", options.get("port", "0")):
        raise ClientConfigurationError("`port` should be a number")
    if mode := _pop_ssl_mode(options):
        options["sslmode"] = mode
    dsn = f"postgresql://{parts.netloc}{parts.path}?{urlencode(options)}"
    return {"dsn": dsn, "ssl": tls_context(options)}


def url_of_each_host(url: str) -> dict[str, str]:
    """Maps each host to a URL of its own. As in libpq: `a:1,b:2`, or `?host=a,b&port=1,2`."""
    parts = split_url(url)
    login, listed = login_and_hosts(parts)
    if listed:
        return {host: f"postgresql://{login}{host}{parts.path}?{parts.query}" for host in listed}
    options = dict(parse_qsl(parts.query))
    hosts, ports = (split_list(options.get(name, "")) for name in ("host", "port"))
    if len(ports) not in (1, len(hosts)):
        raise ClientConfigurationError("give one `port`, or one for each `host`")
    return {
        f"{host}:{port}".removesuffix(":"): f"postgresql://{parts.netloc}{parts.path}?"
        + urlencode(options | {"host": host, "port": port})
        for host, port in zip(hosts, cycle(ports))
    }


def _pop_ssl_mode(options: dict[str, str]) -> str | None:
    """Removes every driver's TLS options, and returns the equivalent libpq `sslmode`."""
    given = {name: options.pop(name) for name in ("sslmode", "ssl") if name in options}
    mode = None
    if given:
        name, word = next(iter(given.items()))
        word = word.lower().replace("_", "-")
        mode = _SSL_MODE_ALIASES.get(word, word)
        if mode not in _SSL_MODES:
            raise ClientConfigurationError(f"`{name}` should be one of {', '.join(_SSL_MODES)}")
    if options.pop("requiressl", None) == "1":
        mode = mode or "require"
    accepted = options.pop("sslaccept", None)  # Prisma's.
    if accepted not in (None, "strict", "accept_invalid_certs"):
        raise ClientConfigurationError("`sslaccept` should be strict or accept_invalid_certs")
    if mode != "disable" and (accepted == "strict" or options.get("sslrootcert") == "system"):
        return "verify-full"
    return mode
