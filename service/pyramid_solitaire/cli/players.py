"""`players …`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from pyramid_solitaire.cli.moderation import game_line, report_line
from pyramid_solitaire.cli.operator_command import (
    Done,
    Output,
    action_line,
    id_from_link,
    operator_command,
    recorded_action,
    sections,
    tab_separated,
)

if TYPE_CHECKING:
    from pyramid_solitaire.moderation.operator import Operator
    from pyramid_solitaire.wire import PlayerDetails

player_argument = click.argument("player_id", type=id_from_link)


@click.group()
def players() -> None:
    """Find and moderate players."""


@players.command()
@click.argument("name", type=str.strip)
@operator_command
async def find(operator: "Operator", name: str) -> Output:
    """List the newest players whose name contains NAME: id, person or bot, and name."""
    if not (found := await operator.find(name)):
        raise click.ClickException(f"No player's name contains {name!r}.")
    return Output(
        found, [tab_separated(one.id, "bot" if one.bot else "person", one.name) for one in found]
    )


@players.command()
@player_argument
@operator_command
async def show(operator: "Operator", player_id: str) -> Output:
    """Show a player's flags and latest games, the reports on them, and operators' actions."""
    details = await operator.show(player_id)
    return Output(details, _describe(details))


@players.command()
@player_argument
@recorded_action
async def hide(operator: "Operator", player_id: str) -> Done:
    """Take a player off every leaderboard. They can still play."""
    action = await operator.hide(player_id)
    return action, f"{await _who(operator, player_id)} is hidden from the leaderboards"


@players.command()
@player_argument
@recorded_action
async def unhide(operator: "Operator", player_id: str) -> Done:
    """Put a hidden player back on the leaderboards, with all their results."""
    action = await operator.unhide(player_id)
    return action, f"{await _who(operator, player_id)} is on the leaderboards"


@players.command()
@player_argument
@recorded_action
async def ban(operator: "Operator", player_id: str) -> Done:
    """Hide a player, take them out of lobbies, and refuse all but reading and leaving."""
    action = await operator.ban(player_id)
    return action, f"{await _who(operator, player_id)} is banned"


@players.command()
@player_argument
@recorded_action
async def unban(operator: "Operator", player_id: str) -> Done:
    """Let a banned player play again, with all their results."""
    action, player = await operator.unban(player_id), await operator.show(player_id)
    outcome = f"{player.name} ({player.id}) is not banned"
    return action, outcome + (", but stays hidden" if player.hidden else "")


@players.command()
@player_argument
@click.argument("name")
@recorded_action
async def rename(operator: "Operator", player_id: str, name: str) -> Done:
    """Give a player a new NAME, which they cannot change until you unlock it."""
    action = await operator.rename(player_id, name)
    return action, f"{await _who(operator, player_id)} is renamed, and the name is locked"


@players.command()
@player_argument
@recorded_action
async def unlock(operator: "Operator", player_id: str) -> Done:
    """Let a renamed player choose their name again."""
    action = await operator.unlock(player_id)
    return action, f"{await _who(operator, player_id)} can change their name"


@players.command()
@player_argument
@recorded_action
async def mark_bot(operator: "Operator", player_id: str) -> Done:
    """Move a player to the bots' leaderboards."""
    action = await operator.mark_bot(player_id)
    return action, f"{await _who(operator, player_id)} is marked as a bot"


@players.command()
@player_argument
@recorded_action
async def unmark_bot(operator: "Operator", player_id: str) -> Done:
    """Move a player back to the people's leaderboards."""
    action = await operator.unmark_bot(player_id)
    return action, f"{await _who(operator, player_id)} counts as a person"


@players.command()
@player_argument
@click.argument("factor", type=click.IntRange(1, 100))
@recorded_action
async def limits(operator: "Operator", player_id: str, factor: int) -> Done:
    """Give a player, such as a community's bot, FACTOR times the usual rate limits."""
    action, who = await operator.set_limits(player_id, factor), await _who(operator, player_id)
    return action, f"{who} has {'' if factor == 1 else f'{factor} times '}the usual rate limits"


async def _who(operator: "Operator", player_id: str) -> str:
    return f"{(await operator.show(player_id)).name} ({player_id})"


def _describe(player: "PlayerDetails") -> Iterator[str]:
    flags = [
        name for name in ("hidden", "banned", "name_locked", "private") if getattr(player, name)
    ]
    flags += [f"{player.rate_factor} times the rate limits"] * (player.rate_factor > 1)
    yield f"{player.name} ({player.id}): {', '.join(['bot' if player.bot else 'person', *flags])}"
    yield f"Here since {player.created_at[:10]}; games: {player.game_count:,}"
    yield from sections(
        {
            "Latest games": list(map(game_line, player.games)),
            "Reports": list(map(report_line, player.reports)),
            "Actions": list(map(action_line, player.actions)),
        }
    )
