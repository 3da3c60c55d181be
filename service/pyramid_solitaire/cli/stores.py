"""Gives a command its two store URLs, and turns the stores' failures into plain messages."""

import asyncio
import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

import click

from pyramid_solitaire.cli.embedded.errors import EmbeddedError
from pyramid_solitaire.cli.embedded.server import EmbeddedServer
from pyramid_solitaire.cli.embedded.stores import EmbeddedStores
from pyramid_solitaire.settings import Settings

# Maps a pattern in an error of Postgres, PgBouncer or OpenSSL to what the operator can do.
_ADVICE = {
    "unrecognized configuration parameter|unsupported startup parameter": (
        "If that is an option of the URL, check its spelling, or leave it out."
    ),
    "unable to get local issuer|self.signed certificate": (
        "If the host has a certificate authority of its own, give its file as sslrootcert=FILE."
    ),
}


class Stores:
    def __init__(self, settings: Settings, *, redis: bool = True) -> None:
        self._settings = settings
        self.embedded = EmbeddedStores(settings.data_dir)
        self.servers: list[EmbeddedServer] = []
        if not settings.database_url:
            self.servers.append(self.embedded.postgres)
        if redis and not settings.redis_url:
            self.servers.append(self.embedded.redis)

    def require_data(self) -> None:
        """A mistyped folder must not yield a backup of nothing."""
        if not self._settings.database_url and self.embedded.postgres.major is None:
            raise click.ClickException(
                f"There is no data in {self.embedded.data_dir}. "
                "Give the --data-dir or PYRAMID_DATABASE_URL that `serve` has."
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        if not self.servers:
            yield
            return
        with _embedded_errors_explained(), self.embedded.claimed():
            yield

    @contextmanager
    def running(self) -> Iterator[Settings]:
        """Starts any embedded stores, and yields the settings with both URLs filled in."""
        if not self.servers:
            yield self._settings
            return
        with _embedded_errors_explained(), self.embedded.running(self.servers):
            yield self._settings.model_copy(
                update={
                    "database_url": self._settings.database_url or self.embedded.postgres.url,
                    "redis_url": self._settings.redis_url or self.embedded.redis.url,
                }
            )


@contextmanager
def _embedded_errors_explained() -> Iterator[None]:
    try:
        yield
    except EmbeddedError as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def checked_postgres(settings: Settings) -> Iterator[str]:
    """Yields Postgres's URL. An error of Postgres inside the block ends the command."""
    import asyncpg
    from sqlalchemy.exc import DBAPIError

    from pyramid_solitaire.infra.postgres.pooler_check import (
        SharedSessionsError,
        require_own_sessions,
    )
    from pyramid_solitaire.infra.postgres.revisions import MigrationRefusedError

    assert settings.database_url
    try:
        asyncio.run(require_own_sessions(settings.database_url))
        yield settings.database_url
    except MigrationRefusedError as error:
        raise click.ClickException(str(error)) from error
    except (
        OSError,
        DBAPIError,
        SharedSessionsError,
        asyncpg.PostgresError,
        asyncpg.InterfaceError,
    ) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise  # The backup file's disk is full, not Postgres's.
        cause = str(error.orig if isinstance(error, DBAPIError) else error) or "no answer in time"
        advice = "".join(
            f"\n{line}" for pattern, line in _ADVICE.items() if re.search(pattern, cause)
        )
        raise click.ClickException(
            f"Cannot use Postgres at {hide_password(settings.database_url)}: {cause}{advice}"
        ) from error


def hide_password(url: str) -> str:
    url = re.sub(r"^([\w+]+://[^:/@]*):.*@", r"\1:***@", url)
    return re.sub(r"(password=)[^&]*", r"\1***", url)
