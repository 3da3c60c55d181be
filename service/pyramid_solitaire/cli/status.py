"""`status` and `suspects`, which change nothing."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import click

from pyramid_solitaire.cli.operator_command import Output, operator_command, tab_separated

if TYPE_CHECKING:
    from pyramid_solitaire.moderation.operator import Operator
    from pyramid_solitaire.wire import PastGame, ServiceStatus, Suspect, Timing


@click.command()
@operator_command
async def status(operator: "Operator") -> Output:
    """Show who is online, the open races, the stores, the deals in stock and the last backup."""
    found = await operator.status()
    return Output(found, _status_lines(found))


@click.command()
@operator_command
async def suspects(operator: "Operator") -> Output:
    """List held games, then top results, that were too quick or too even for a person.

    Watch a game at /replay/ID, then run `games release` or `games void`.
    """
    found = await operator.suspects()
    return Output(
        found,
        _suspect_lines(found) if found else ["No game is held, and no top result looks scripted."],
    )


def describe_result(game: "Suspect | PastGame") -> str:
    moves = f"{game.moves} {'move' if game.moves == 1 else 'moves'}"
    return f"{game.cleared} of 28 cards, {moves}, {game.elapsed_ms / 1000:.1f} s"


def describe_timing(timing: "Timing") -> str:
    measured = f"a move every {timing.mean_gap_ms / 1000:.2f} s, give or take {timing.spread:.0%}"
    faults = " and ".join(fault.replace("_", " ") for fault in timing.faults)
    return f"{measured}: {faults}" if faults else measured


def _suspect_lines(found: list["Suspect"]) -> Iterator[str]:
    for (player_id, name), games in groupby(found, lambda one: (one.player_id, one.name)):
        yield f"{name} ({player_id})"
        for game in games:
            yield "  " + tab_separated(
                f"game {game.game_id}",
                describe_result(game),
                describe_timing(game.timing) if game.timing else "too quick",
                "held" if game.held else f"#{game.rank} on {game.board}",
            )


def _status_lines(now: "ServiceStatus") -> Iterator[str]:
    online = "unknown without Redis" if now.online_count is None else f"{now.online_count:,}"
    postgres, redis = now.postgres, now.redis
    yield f"People online:  {online}"
    yield f"People racing:  {now.racing_count:,}"
    yield f"Open games:     {now.open_game_count:,}"
    yield f"Open races:     {_counts(now.race_counts, '{count:,} {name}') or 0}"
    yield f"Open reports:   {now.open_report_count:,}"
    yield f"Held games:     {now.held_game_count:,}"
    yield f"Deals in stock: {_counts(now.deals_in_stock, '{count:,} for passes={name}')}"
    yield (
        f"Postgres:       {postgres.version}, {postgres.size_bytes / 1e6:,.0f} MB, "
        f"connections: {postgres.connections}"
    )
    yield "Redis:          " + (
        f"{redis.version}, {redis.memory_bytes / 1e6:,.0f} MB" if redis else "not answering"
    )
    age_s = now.backup_age_s
    yield "Last backup:    " + ("never" if age_s is None else f"{age_s / 3600:,.1f} hours ago")
    if now.races:
        yield "\nOpen races, last changed first:"
    for race in now.races:
        visibility = "listed" if race.listed else "private"
        details = race.status, f"passes={race.passes}", f"{race.seated} seated", visibility
        yield tab_separated(race.code, *details, *filter(None, [race.title]))


def _counts(counts: dict[str, int], template: str) -> str:
    return ", ".join(template.format(name=name, count=count) for name, count in counts.items())
