"""What `serve` asks of Redis before it starts. Postgres is checked by `stores.database`."""

import asyncio

import click
import structlog
from redis.exceptions import RedisError

from pyramid_solitaire.cli.stores import without_secrets
from pyramid_solitaire.infra import fitness
from pyramid_solitaire.infra.redis.url import RedisUrlError


def check_redis(url: str) -> None:
    """One that is away may come back, but one of the wrong kind will never do."""
    try:
        asyncio.run(fitness.check_redis(url))
    except (RedisUrlError, fitness.UnfitStoreError) as error:
        raise click.ClickException(
            f"Cannot use Redis at {without_secrets(url)}: {error}"
        ) from error
    except (RedisError, OSError) as error:
        structlog.get_logger().warning(
            "Redis does not answer; the service is slower until it does",
            url=without_secrets(url),
            cause=str(error) or "no answer in time",
        )
