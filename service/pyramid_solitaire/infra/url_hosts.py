"""Splits a Postgres or Redis URL, which may list several hosts."""

import re
from urllib.parse import SplitResult, quote, urlsplit

_LOGIN = re.compile(r"^([^/]*//)([^/?#]*)(?=@)")


def split_url(url: str) -> SplitResult:
    """Percent-encodes the login. `urlsplit` would take brackets there for an IPv6 address, and
    asyncpg would end the login at its first @."""
    encoded = _LOGIN.sub(lambda found: found[1] + quote(found[2], safe="%:"), url.strip())
    return urlsplit(encoded)


def split_list(listed: str) -> list[str]:
    return [each.strip() for each in listed.split(",")]


def login_and_hosts(url: SplitResult) -> tuple[str, list[str]]:
    """The login keeps its `@`, and each host its port."""
    login, at, listed = url.netloc.rpartition("@")
    return login + at, split_list(listed) if listed else []
