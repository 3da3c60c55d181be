"""Parses a hosting provider's Redis URL, which may be for another client than redis-py."""

import os
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from redis.asyncio.connection import parse_url, to_bool

from pyramid_solitaire.infra.url_hosts import login_and_hosts, split_url

_SCHEMES = {"valkey": "redis", "valkeys": "rediss"}

_SENTINEL_PORT = 26379

_STRICT = "VERIFY_X509_STRICT"
"""On by default from Python 3.13. It refuses many private authorities that `redis-cli` accepts."""

_COMMON_OPTIONS = {
    *("db", "username", "password", "client_name", "lib_name", "lib_version"),
    *("max_connections", "timeout", "health_check_interval", "retry_on_timeout"),
    *("socket_timeout", "socket_connect_timeout", "socket_read_size"),
}
_TCP_OPTIONS = {"host", "port", "socket_keepalive"}
_TLS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = {
    *_TLS_FILES,
    *("ssl_ca_data", "ssl_password", "ssl_cert_reqs", "ssl_check_hostname", "ssl_ciphers"),
    *("ssl_min_version", "ssl_include_verify_flags", "ssl_exclude_verify_flags"),
}
_OPTIONS = {
    "unix": _COMMON_OPTIONS | {"path"},
    "redis": _COMMON_OPTIONS | _TCP_OPTIONS,
    "rediss": _COMMON_OPTIONS | _TCP_OPTIONS | _TLS_OPTIONS,
}
_IGNORED = re.compile(
    # These would change the answers, or the errors, that the service counts on.
    r"decode_responses|encoding|encoding_errors|legacy_responses|protocol|retry_on_error"
    # Other clients' tuning: Node's, Go's and .NET's.
    r"|family|connectTimeout|maxRetriesPerRequest"
    r"|(dial|pool|read|write)_timeout|max_retries|pool_size|abortConnect"
)


class RedisUrlError(ValueError):
    """Names the option at fault, and never a password."""


class Sentinels(NamedTuple):
    addresses: list[tuple[str, int]]
    name: str
    """The Sentinels' name for the primary."""
    username: str | None
    password: str | None


def split_sentinels(url: str) -> tuple[Sentinels | None, str]:
    """Splits a `+sentinel` URL into its Sentinels, and a plain URL for the primary."""
    parts = split_url(url)
    scheme, uses_sentinel, _ = parts.scheme.partition("+sentinel")
    if not uses_sentinel:
        return None, url
    login, listed = login_and_hosts(parts)
    name, _, database = parts.path.strip("/").partition("/")
    hosts = [urlsplit(f"//{host}") for host in listed]
    addresses = [(host.hostname, host.port or _SENTINEL_PORT) for host in hosts if host.hostname]
    if not (name and addresses):
        raise RedisUrlError(f"it should be like {scheme}+sentinel://HOST:PORT,HOST:PORT/NAME")
    options = dict(parse_qsl(parts.query.replace("+", "%2B")))  # Keeps a password's +.
    for stray in options.keys() & {"host", "port"}:
        raise RedisUrlError(f"`{stray}` cannot be set, because the Sentinels choose it")
    credentials = options.pop("sentinel_username", None), options.pop("sentinel_password", None)
    plain = f"{scheme}://{login}primary/{database}?{urlencode(options)}"
    return Sentinels(addresses, unquote(name), *credentials), plain


def for_driver(url: str) -> str:
    """Checks and cleans the URL. redis-py would pass an unknown option on to a constructor."""
    parts = split_url(url)
    scheme = _SCHEMES.get(parts.scheme, parts.scheme)
    options = {
        name: value for name, value in parse_qsl(parts.query) if not _IGNORED.fullmatch(name)
    }
    asks_for_tls = [to_bool(options.pop(name, None)) for name in ("ssl", "tls")]
    if scheme == "redis" and any(asks_for_tls):
        scheme = "rediss"
    for name in options:
        if name in _TLS_OPTIONS and scheme != "rediss":
            raise RedisUrlError(f"`{name}` is for TLS, so the URL should start with rediss://")
        if name not in _OPTIONS[scheme]:
            known = ", ".join(sorted(_OPTIONS[scheme]))
            raise RedisUrlError(f"`{name}` is no option of a {scheme}:// URL. These are: {known}")
    if "ssl_cert_reqs" in options:  # Celery's spelling is CERT_NONE.
        options["ssl_cert_reqs"] = options["ssl_cert_reqs"].lower().removeprefix("cert_")
    if scheme == "rediss" and _STRICT not in options.get("ssl_include_verify_flags", ""):
        options.setdefault("ssl_exclude_verify_flags", _STRICT)
    _check_values(options)
    cleaned = f"{scheme}://{parts.netloc}{parts.path}?{urlencode(options)}"
    try:
        parse_url(cleaned)
    except ValueError as error:
        raise RedisUrlError(str(error)) from None
    return cleaned


def _check_values(options: dict[str, str]) -> None:
    """Checks the options that redis-py accepts unchecked, and then fails on at every call."""
    if options.get("ssl_cert_reqs") not in (None, "required", "optional", "none"):
        raise RedisUrlError("`ssl_cert_reqs` should be required, optional or none")
    if not re.fullmatch("[0-9]{1,5}", port := options.get("port", "0")) or int(port) > 65535:
        raise RedisUrlError("`port` should be a number up to 65535")
    if re.fullmatch("-.*|1", options.get("max_connections", "")):
        raise RedisUrlError("`max_connections` should be 2 or more, since one only listens")
    for name in _TLS_FILES:
        if name in options and not os.access(options[name], os.R_OK):
            raise RedisUrlError(f"cannot read {options[name]}, which `{name}` names")
