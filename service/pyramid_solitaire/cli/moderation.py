"""`players …` and `leaderboards rebuild`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import click

from pyramid_solitaire.cli.options import STORES, with_settings
from pyramid_solitaire.cli.stores import Stores, database
from pyramid_solitaire.settings import Settings

if TYPE_CHECKING:
    from pyramid_solitaire.bootstrap import Operator
    from pyramid_solitaire.wire import Player

Answer = TypeVar("Answer")

player_argument = click.argument("player_id", type=str.strip)


@click.group()
def players() -> None:
    """Find and moderate players."""


@players.command()
@click.argument("name", type=str.strip)
@with_settings(*STORES)
def find(settings: Settings, name: str) -> None:
    """List the newest players whose name holds NAME: id, person or bot, and name."""
    found = _operate(settings, lambda operator: operator.find(name))
    if not found:
        raise click.ClickException(f"No player's name holds {name!r}.")
    for player in found:
        click.echo(f"{player.id}\t{'bot' if player.bot else 'person'}\t{player.name}")


@players.command()
@player_argument
@with_settings(*STORES)
def hide(settings: Settings, player_id: str) -> None:
    """Take a player off every leaderboard. They can still play."""
    player = _operate(settings, lambda operator: operator.hide(player_id))
    _report(player, "is hidden from the leaderboards")


@players.command()
@player_argument
@with_settings(*STORES)
def unhide(settings: Settings, player_id: str) -> None:
    """Put a hidden player back on the leaderboards, with all their results."""
    player = _operate(settings, lambda operator: operator.unhide(player_id))
    _report(player, "is on the leaderboards")


@players.command()
@player_argument
@click.argument("name")
@with_settings(*STORES)
def rename(settings: Settings, player_id: str, name: str) -> None:
    """Give a player a new NAME."""
    player = _operate(settings, lambda operator: operator.rename(player_id, name))
    _report(player, "is renamed")


@players.command()
@player_argument
@with_settings(*STORES)
def mark_bot(settings: Settings, player_id: str) -> None:
    """Move a player to the bots' leaderboards, for good."""
    player = _operate(settings, lambda operator: operator.mark_bot(player_id))
    _report(player, "is marked as a bot")


@click.group()
def leaderboards() -> None:
    """Look after the leaderboards."""


@leaderboards.command()
@with_settings(*STORES)
def rebuild(settings: Settings) -> None:
    """Work out every entry again from the games, while play goes on."""
    entries = _operate(settings, lambda operator: operator.rebuild_leaderboards())
    click.echo(f"Rebuilt the leaderboards: {entries:,} {'entry' if entries == 1 else 'entries'}.")


def _report(player: "Player", outcome: str) -> None:
    click.echo(f"{player.name} ({player.id}) {outcome}.")


def _operate(settings: Settings, act: Callable[["Operator"], Awaitable[Answer]]) -> Answer:
    from pyramid_solitaire import bootstrap
    from pyramid_solitaire.wire.errors import RefusalError

    async def run(settings: Settings) -> Answer:
        async with bootstrap.operator(settings) as operator:
            return await act(operator)

    stores = Stores(settings, redis=False)
    stores.require_data()
    with stores.running() as running, database(running) as url:
        asyncio.run(_require_current_schema(url))
        try:
            return asyncio.run(run(running))
        except RefusalError as error:
            raise click.ClickException(f"{error}.") from error


async def _require_current_schema(database_url: str) -> None:
    """Migrating unasked could pull the tables from under a service that is running."""
    from alembic.script import ScriptDirectory

    from pyramid_solitaire.store.backup import schema_revision
    from pyramid_solitaire.store.connections import connect
    from pyramid_solitaire.store.schema import alembic_config

    connection = await connect(database_url)
    try:
        found = await schema_revision(connection)
    finally:
        await connection.close()
    wanted = ScriptDirectory.from_config(alembic_config()).get_current_head()
    if found != wanted:
        raise click.ClickException(
            f"The database is at schema {found or 'none'} and this release at {wanted}. "
            "Use the release that serves it, or run `pyramid-solitaire migrate` first."
        )
