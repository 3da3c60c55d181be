"""Finds the primary among the hosts of a Postgres URL."""

import asyncio
from typing import Any, TypeAlias

import asyncpg
from asyncpg.exceptions import TargetServerAttributeNotMatched

from pyramid_solitaire.infra.postgres.application_names import COMMAND
from pyramid_solitaire.infra.postgres.url import connect_arguments, url_of_each_host

DriverConnection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

_HOST_UNAVAILABLE = (OSError, asyncpg.CannotConnectNowError, TargetServerAttributeNotMatched)


async def connect_to_primary(
    url: str, application_name: str = COMMAND, **options: Any
) -> DriverConnection:
    """Tries all hosts at once. asyncpg would try them in turn, and hang on a silent host."""
    options["server_settings"] = {"application_name": application_name}
    urls = url_of_each_host(url)
    if len(urls) == 1:
        return await _connect(url, **options)
    attempts = {
        host: asyncio.create_task(_connect(host_url, target_session_attrs="primary", **options))
        for host, host_url in urls.items()
    }
    primary = None
    try:
        for attempt in asyncio.as_completed(attempts.values()):
            try:
                primary = await attempt
            except Exception:
                continue
            return primary
    finally:
        for task in attempts.values():
            if not (task.cancel() or task.exception() or task.result() is primary):
                task.result().terminate()
    raise _best_error({host: task.exception() for host, task in attempts.items()})


async def _connect(url: str, **options: Any) -> DriverConnection:
    connection: DriverConnection = await asyncpg.connect(**connect_arguments(url), **options)
    return connection


def _best_error(errors: dict[str, BaseException | None]) -> BaseException:
    """Prefers a refusal, such as of a wrong password, to the errors of hosts that are down."""
    for error in errors.values():
        if error and not isinstance(error, _HOST_UNAVAILABLE):
            return error
    causes = (f"{host}: {_describe(error)}" for host, error in errors.items())
    return ConnectionError(f"no host is the primary ({'; '.join(causes)})")


def _describe(error: BaseException | None) -> str:
    if isinstance(error, TargetServerAttributeNotMatched):
        return "it is a standby"
    return str(error) or "no answer in time"
