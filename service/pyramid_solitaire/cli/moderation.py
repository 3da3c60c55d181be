"""`games`, `races`, `reports`, `actions` and `leaderboards`."""

from typing import TYPE_CHECKING

import click

from pyramid_solitaire.cli.operator_command import (
    Done,
    Output,
    action_line,
    id_from_link,
    minute,
    operator_command,
    recorded_action,
    tab_separated,
)
from pyramid_solitaire.cli.status import describe_result, describe_timing

if TYPE_CHECKING:
    from pyramid_solitaire.moderation.operator import Operator
    from pyramid_solitaire.wire import FiledReport, PastGame

game_argument = click.argument("game_id", type=id_from_link)


@click.group()
def games() -> None:
    """Take single results off the leaderboards, or release held ones."""


@games.command()
@game_argument
@operator_command
async def show(operator: "Operator", game_id: str) -> Output:
    """Show an ended game's player, result and timing."""
    game = await operator.show_game(game_id)
    lines = [
        f"{game.player.name} ({game.player.id})",
        game_line(game),
        f"Gaps between moves, in ms: {' '.join(map(str, game.gaps_ms)) or 'none'}",
        f"Replay: /replay/{game.id}" if game.revealed else "No replay yet: its deal is secret.",
    ]
    return Output(game, lines)


@games.command()
@game_argument
@recorded_action
async def void(operator: "Operator", game_id: str) -> Done:
    """Take one ended game off every board, also through a rebuild. Ratings stay."""
    return await operator.void(game_id), f"Game {game_id} counts for no board"


@games.command()
@game_argument
@recorded_action
async def unvoid(operator: "Operator", game_id: str) -> Done:
    """Let a voided game count again."""
    return await operator.unvoid(game_id), f"Game {game_id} counts"


@games.command()
@game_argument
@recorded_action
async def release(operator: "Operator", game_id: str) -> Done:
    """Put a held game on the boards. `suspects` lists the held ones. Ratings stay."""
    action = await operator.release(game_id)
    return action, f"Game {game_id} is {'released' if action.number else 'not held'}"


@click.group()
def races() -> None:
    """Stop races. `status` lists the open ones."""


@races.command()
@click.argument("code", type=id_from_link)
@recorded_action
async def cancel(operator: "Operator", code: str) -> Done:
    """Cancel a race and remove its title. Games that have begun count for no board or rating.

    A race that has finished only loses its title.
    """
    action = await operator.cancel_race(code)
    if action.after["cancelled"]:
        return action, f"Race {action.subject_id} is cancelled"
    return action, f"Race {action.subject_id} had finished, so its results stand. It has no title"


@click.group()
def reports() -> None:
    """Read what players report."""


@reports.command("list")
@click.option("--all", "resolved_too", is_flag=True, help="Include resolved reports.")
@operator_command
async def list_reports(operator: "Operator", resolved_too: bool) -> Output:
    """List the newest open reports: id, time, player, their name, and the complaint."""
    found = await operator.reports(resolved_too)
    return Output(found, [report_line(report) for report in found] or ["No report is open."])


@reports.command()
@click.argument("report_id", type=str.strip)
@recorded_action
async def resolve(operator: "Operator", report_id: str) -> Done:
    """Mark a report as dealt with."""
    return await operator.resolve(report_id), f"Report {report_id} is resolved"


@click.group()
def actions() -> None:
    """List and undo operators' actions."""


@actions.command("list")
@operator_command
async def list_actions(operator: "Operator") -> Output:
    """List the newest actions: number, time, command, subject, changes, note and who."""
    found = await operator.actions()
    return Output(found, [action_line(action) for action in found] or ["Nothing has been done."])


@actions.command()
@click.argument("number", type=int)
@recorded_action
async def undo(operator: "Operator", number: int) -> Done:
    """Undo action NUMBER. The undo is recorded as an action too."""
    action = await operator.undo(number)
    return action, f"The {action.subject} {action.subject_id} is as it was before action {number}"


@click.group()
def leaderboards() -> None:
    """Maintain the leaderboards."""


@leaderboards.command()
@operator_command
async def rebuild(operator: "Operator") -> Output:
    """Recompute every entry from the games, while play goes on."""
    entries = await operator.rebuild_leaderboards()
    line = f"Rebuilt the leaderboards: {entries:,} {'entry' if entries == 1 else 'entries'}."
    return Output({"entry_count": entries}, [line])


def game_line(game: "PastGame") -> str:
    return tab_separated(
        game.id,
        minute(game.finished_at),
        f"{game.kind}/{game.passes}",
        f"{'voided' if game.voided else game.end_reason}: {describe_result(game)}",
        *([describe_timing(game.timing)] if game.timing else []),
        *(["held"] if game.held else []),
    )


def report_line(report: "FiledReport") -> str:
    renamed = f" (now {report.name_now})" if report.name_now != report.name else ""
    return tab_separated(
        report.id,
        minute(report.created_at),
        report.player_id,
        report.name + renamed,
        report.complaint,
        *([f"game {report.game_id}"] if report.game_id else []),
        *(["resolved"] if report.resolved else []),
    )
