"""`games`, `races`, `reports`, `actions` and `leaderboards`."""

from typing import TYPE_CHECKING

import click

from pyramid_solitaire.cli.operator_command import (
    Output,
    action_line,
    id_from_link,
    operator_command,
    recorded_action,
    tab_separated,
)

if TYPE_CHECKING:
    from pyramid_solitaire.moderation.operator import Operator
    from pyramid_solitaire.moderation.reports import FiledReport

game_argument = click.argument("game_id", type=id_from_link)


@click.group()
def games() -> None:
    """Take single results off the leaderboards, or release held ones."""


@games.command()
@game_argument
@recorded_action
async def void(operator: "Operator", game_id: str) -> str:
    """Take one ended game off every board, also through a rebuild. Ratings stay."""
    await operator.void(game_id)
    return f"Game {game_id} counts for no board"


@games.command()
@game_argument
@recorded_action
async def unvoid(operator: "Operator", game_id: str) -> str:
    """Let a voided game count again."""
    await operator.unvoid(game_id)
    return f"Game {game_id} counts"


@games.command()
@game_argument
@recorded_action
async def release(operator: "Operator", game_id: str) -> str:
    """Put a held game on the boards. `suspects` lists the held ones. Ratings stay."""
    action = await operator.release(game_id)
    return f"Game {game_id} is released" if action.number else f"Game {game_id} is not held"


@click.group()
def races() -> None:
    """Stop races. `status` lists the open ones."""


@races.command()
@click.argument("code", type=id_from_link)
@recorded_action
async def cancel(operator: "Operator", code: str) -> str:
    """Cancel a race and remove its title. Games that have begun count for no board or rating.

    A race that has finished only loses its title.
    """
    action = await operator.cancel_race(code)
    if action.after["cancelled"]:
        return f"Race {action.subject_id} is cancelled"
    return f"Race {action.subject_id} had finished, so its results stand. It has no title"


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
async def resolve(operator: "Operator", report_id: str) -> str:
    """Mark a report as dealt with."""
    await operator.resolve(report_id)
    return f"Report {report_id} is resolved"


@click.group()
def actions() -> None:
    """List and undo operators' actions."""


@actions.command("list")
@operator_command
async def list_actions(operator: "Operator") -> Output:
    """List the newest actions: number, time, command, subject, changes and note."""
    found = await operator.actions()
    return Output(found, [action_line(action) for action in found] or ["Nothing has been done."])


@actions.command()
@click.argument("number", type=int)
@recorded_action
async def undo(operator: "Operator", number: int) -> str:
    """Undo action NUMBER. The undo is recorded as an action too."""
    action = await operator.undo(number)
    return f"The {action.subject} {action.subject_id} is as it was before action {number}"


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


def report_line(report: "FiledReport") -> str:
    renamed = f" (now {report.name_now})" if report.name_now != report.name else ""
    return tab_separated(
        report.id,
        report.created_at,
        report.player_id,
        report.name + renamed,
        report.complaint,
        *([f"game {report.game_id}"] if report.game_id else []),
        *(["resolved"] if report.resolved else []),
    )
