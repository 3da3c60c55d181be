"""Checks Redis before `serve` starts. Postgres is checked by `stores.checked_postgres`."""

import asyncio

import click
import structlog
from redis.exceptions import RedisError

from pyramid_solitaire.cli.stores import hide_password
from pyramid_solitaire.infra.redis.mode_check import UnsupportedModeError, require_standalone
from pyramid_solitaire.infra.redis.url import RedisUrlError


def check_redis(url: str) -> None:
    """A Redis that is down only gets a warning. A bad URL or a cluster ends the command."""
    try:
        asyncio.run(require_standalone(url))
    except (RedisUrlError, UnsupportedModeError) as error:
        raise click.ClickException(f"Cannot use Redis at {hide_password(url)}: {error}") from error
    except (RedisError, OSError) as error:
        structlog.get_logger().warning(
            "Redis does not answer; the service is slower until it does",
            url=hide_password(url),
            cause=str(error) or "no answer in time",
        )
