"""Splits the list of hosts in a Postgres or Redis Sentinel URL."""

from urllib.parse import SplitResult


def split_list(listed: str) -> list[str]:
    return [each.strip() for each in listed.split(",")]


def login_and_hosts(url: SplitResult) -> tuple[str, list[str]]:
    """The login keeps its `@`, and each host its port."""
    login, at, listed = url.netloc.rpartition("@")
    return login + at, split_list(listed) if listed else []
