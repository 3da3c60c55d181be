"""Turns the settings into flags, and flags and variables back into checked settings."""

import difflib
import functools
import ipaddress
import os
import re
from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin
from urllib.parse import unquote, urlsplit

import click
from pydantic import ValidationError

from pyramid_solitaire.infra.url_hosts import login_and_hosts, split_url
from pyramid_solitaire.settings import Settings

Command = Callable[..., None]

STORES = ("data_dir", "database_url", "redis_url")
_URL_SCHEMES = {
    "database_url": (
        "postgresql://",
        "postgres://",
        "postgresql+asyncpg://",
        "postgresql+psycopg://",
        "postgresql+psycopg2://",
    ),
    "redis_url": (
        "redis://",
        "rediss://",
        "unix://",
        "valkey://",
        "valkeys://",
        "redis+sentinel://",
        "rediss+sentinel://",
    ),
    "public_url": ("https://", "http://"),
}
_PUBLIC_URL = re.compile(r"https?://[^/?#\s]+(/(?!\.\.?(/|$))[\w.~@-]+)*/*")
_SITE = re.compile(r"https?://(\*\.)?[a-z0-9.-]+(:\d{1,5})?", re.IGNORECASE | re.ASCII)
_ENCODING_ADVICE = "in a password, percent-encode / ? # & and @"


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Adds a flag for each named setting, and passes the command one `settings` argument."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            flags = {name: value for name in names if (value := arguments.pop(name)) is not None}
            command(settings=_read_settings(flags), **arguments)

        for name in reversed(names):
            click.option(_flag(name), name, metavar=_metavar(name), help=_help(name))(run)
        return run

    return decorate


def _read_settings(flags: dict[str, Any]) -> Settings:
    _warn_of_misspelt_variables()
    try:
        settings = Settings(**flags)
    except ValidationError as error:
        problems = {str(problem["loc"][0]): problem["msg"] for problem in error.errors()}
    else:
        problems = _address_problems(settings)
        if not problems:
            return settings
    # The values are left out: a URL may hold a password.
    raise click.UsageError(
        "\n".join(
            f"{_flag(name) if name in flags else _variable(name)}: {problem}"
            for name, problem in problems.items()
        )
    )


def _address_problems(settings: Settings) -> dict[str, str]:
    problems = {}
    for name, schemes in _URL_SCHEMES.items():
        if (url := getattr(settings, name)) is None:
            continue
        if not url.startswith(schemes):
            problems[name] = f"should start with {' or '.join(schemes)}"
        elif not _has_readable_port(url):
            problems[name] = f"has a bad host or port; {_ENCODING_ADVICE}"
        elif name in STORES and _has_login_in_path(url):
            problems[name] = (
                f"has a login after its host; list hosts as user@a,b/name, and {_ENCODING_ADVICE}"
            )
        elif name == "public_url" and not _PUBLIC_URL.fullmatch(unquote(url)):
            problems[name] = (
                "should be a host and at most a path, such as https://example.org/pyramid; "
                "a path has letters, digits and - . _ ~ @"
            )
    for site in settings.framing_sites:
        if not _SITE.fullmatch(site):
            problems["frame_ancestors"] = (
                f"{site!r} is not a site without a path, such as https://example.org or "
                "https://*.example.org"
            )
    for proxy in settings.trusted_proxies.split(","):
        try:
            if proxy.strip() not in ("", "*"):
                ipaddress.ip_network(proxy.strip())
        except ValueError:
            problems["trusted_proxies"] = (
                f"{proxy.strip()!r} is not an address (10.0.0.2) or a network (10.0.0.0/24)"
            )
    return problems


def _has_readable_port(url: str) -> bool:
    try:
        for host in login_and_hosts(split_url(url))[1]:
            _ = urlsplit(f"//{host}").port
    except ValueError:
        return False
    return True


def _has_login_in_path(url: str) -> bool:
    """The store would take the login for a database's name, and quote the password in its error."""
    parts = split_url(url)
    return parts.scheme != "unix" and bool(re.search("@.*[/:]", parts.path))


def _warn_of_misspelt_variables() -> None:
    known = [name.upper() for name in Settings.model_fields] + ["CACHE_DIR", "CONDA_CHANNEL"]
    for variable in os.environ:
        name = variable.removeprefix("PYRAMID_").upper()
        if variable.startswith("PYRAMID_") and name not in known:
            for meant in difflib.get_close_matches(name, known, n=1, cutoff=0.75):
                click.echo(f"{variable} is not a setting. Did you mean PYRAMID_{meant}?", err=True)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _variable(name: str) -> str:
    return f"PYRAMID_{name.upper()}"


def _metavar(name: str) -> str:
    kind = Settings.model_fields[name].annotation
    if get_origin(kind) is Literal:
        return "|".join(get_args(kind))
    if kind is bool:
        return "on|off"
    if name == "word_list":
        return "FILE"
    return "N" if kind in (int, float) else name.rpartition("_")[2].upper()


def _help(name: str) -> str:
    field = Settings.model_fields[name]
    default = field.get_default(call_default_factory=True)
    if isinstance(default, bool):
        default = "on" if default else "off"
    return f"{field.description}" + ("" if default in (None, "") else f"  [default: {default}]")
