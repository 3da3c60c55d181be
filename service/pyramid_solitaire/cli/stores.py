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

# What to do about a failure, by the words of Postgres, PgBouncer or OpenSSL.
ADVICE = {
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
        with embedded_errors_explained(), self.embedded.claimed():
            yield

    @contextmanager
    def running(self) -> Iterator[Settings]:
        """The settings with both URLs set."""
        if not self.servers:
            yield self._settings
            return
        with embedded_errors_explained(), self.embedded.running(self.servers):
            yield self._settings.model_copy(
                update={
                    "database_url": self._settings.database_url or self.embedded.postgres.url,
                    "redis_url": self._settings.redis_url or self.embedded.redis.url,
                }
            )


@contextmanager
def embedded_errors_explained() -> Iterator[None]:
    try:
        yield
    except EmbeddedError as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def database(settings: Settings) -> Iterator[str]:
    """The URL of Postgres, for work whose failure should end the command."""
    import asyncpg
    from sqlalchemy.exc import DBAPIError

    from pyramid_solitaire.infra.fitness import UnfitStoreError, check_postgres
    from pyramid_solitaire.infra.postgres.migrations import MigrationRefusedError

    assert settings.database_url
    try:
        asyncio.run(check_postgres(settings.database_url))
        yield settings.database_url
    except MigrationRefusedError as error:
        raise click.ClickException(str(error)) from error
    except (
        OSError,
        DBAPIError,
        UnfitStoreError,
        asyncpg.PostgresError,
        asyncpg.InterfaceError,
    ) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise  # That is the backup's disk.
        cause = str(error.orig if isinstance(error, DBAPIError) else error) or "no answer in time"
        advice = "".join(f"\n{line}" for sign, line in ADVICE.items() if re.search(sign, cause))
        raise click.ClickException(
            f"Cannot use Postgres at {without_secrets(settings.database_url)}: {cause}{advice}"
        ) from error


def without_secrets(url: str) -> str:
    url = re.sub(r"^([\w+]+://[^:/@]*):.*@", r"\1:***@", url)
    return re.sub(r"(password=)[^&]*", r"\1***", url)
