"""Checks Postgres's certificate against the system's authorities, which asyncpg never does."""

import os
import ssl
from collections.abc import Mapping
from functools import cache

from asyncpg import ClientConfigurationError

# As in libpq, an option that the URL leaves out comes from a variable, or else from a file.
_VARIABLES = {
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "sslcrl": "PGSSLCRL",
    "sslcert": "PGSSLCERT",
    "sslkey": "PGSSLKEY",
    "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
    "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
}
_FILES = {
    "sslrootcert": "~/.postgresql/root.crt",
    "sslcrl": "~/.postgresql/root.crl",
    "sslcert": "~/.postgresql/postgresql.crt",
    "sslkey": "~/.postgresql/postgresql.key",
}


def tls_context(in_url: Mapping[str, str]) -> ssl.SSLContext | None:
    """None if asyncpg builds the right context from the options by itself."""
    options = {**_defaults(), **in_url}
    mode, authority = options.get("sslmode"), options.get("sslrootcert")
    if mode not in ("require", "verify-ca", "verify-full"):
        return None
    for name in _FILES:  # OpenSSL's error would not name the missing file.
        path = options.get(name)
        if path and (name, path) != ("sslrootcert", "system") and not os.access(path, os.R_OK):
            raise ClientConfigurationError(f"cannot read {path}, which `{name}` names")
    # A libpq service file, which only asyncpg reads, may name an authority.
    no_authority_given = mode == "verify-full" and authority is None and "service" not in options
    if authority != "system" and not no_authority_given:
        return None
    context = _system_context(frozenset(options.items()))
    if certificate := options.get("sslcert"):  # Read each time, since it may have been renewed.
        context.load_cert_chain(certificate, options.get("sslkey"), options.get("sslpassword", ""))
    return context


def _defaults() -> dict[str, str]:
    # Unlike pathlib, this accepts a user with no home folder, as in many containers.
    files = {name: os.path.expanduser(path) for name, path in _FILES.items()}  # noqa: PTH111
    return {name: path for name, path in files.items() if os.access(path, os.F_OK)} | {
        name: value for name, variable in _VARIABLES.items() if (value := os.environ.get(variable))
    }


@cache  # Reading the system's authorities blocks the worker for tens of milliseconds.
def _system_context(given: frozenset[tuple[str, str]]) -> ssl.SSLContext:
    """Also checks the host name, because anyone can get a certificate from a public authority."""
    options = dict(given)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    context.set_alpn_protocols(["postgresql"])
    if revoked := options.get("sslcrl"):
        context.load_verify_locations(revoked)
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    context.minimum_version = _version(options.get("ssl_min_protocol_version", "TLSv1.2"))
    if newest := options.get("ssl_max_protocol_version"):
        context.maximum_version = _version(newest)
    return context


def _version(name: str) -> ssl.TLSVersion:
    try:
        return ssl.TLSVersion[name.replace(".", "_")]
    except KeyError:
        raise ClientConfigurationError(f"{name} is no version of TLS; TLSv1.3 is one") from None
