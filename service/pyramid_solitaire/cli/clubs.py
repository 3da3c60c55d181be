"""`clubs …`"""

from typing import TYPE_CHECKING

import click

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
    from pyramid_solitaire.wire import FoundClub

club_argument = click.argument("club_id", type=id_from_link)


@click.group()
def clubs() -> None:
    """Find and moderate clubs."""


@clubs.command()
@click.argument("name", type=str.strip, default="")
@operator_command
async def find(operator: "Operator", name: str) -> Output:
    """List the newest clubs, or those whose name contains NAME: id, size, name and flags."""
    found = await operator.find_clubs(name)
    return Output(found, list(map(_club_line, found)) or ["No club was found."])


@clubs.command()
@club_argument
@operator_command
async def show(operator: "Operator", club_id: str) -> Output:
    """Show a club's members, and operators' actions on it."""
    club = await operator.show_club(club_id)
    members = [tab_separated(each.player.id, each.role, each.player.name) for each in club.members]
    parts = {"Members": members, "Actions": list(map(action_line, club.actions))}
    return Output(club, [_club_line(club), *sections(parts)])


@clubs.command()
@club_argument
@click.argument("name")
@recorded_action
async def rename(operator: "Operator", club_id: str, name: str) -> Done:
    """Give a club a new NAME, which its admins cannot change until you unlock it."""
    action = await operator.rename_club(club_id, name)
    return action, f"Club {club_id} is renamed, and the name is locked"


@clubs.command()
@club_argument
@recorded_action
async def unlock(operator: "Operator", club_id: str) -> Done:
    """Let a renamed club's admins choose its name again."""
    return await operator.unlock_club(club_id), f"Club {club_id} can change its name"


@clubs.command()
@club_argument
@recorded_action
async def suspend(operator: "Operator", club_id: str) -> Done:
    """Stop anyone from joining a club, and its members from opening or joining its races."""
    return await operator.suspend_club(club_id), f"Club {club_id} is suspended"


@clubs.command()
@club_argument
@recorded_action
async def unsuspend(operator: "Operator", club_id: str) -> Done:
    """Let a suspended club take members and hold races again."""
    return await operator.unsuspend_club(club_id), f"Club {club_id} is not suspended"


@clubs.command()
@club_argument
@click.argument("player_id", type=id_from_link)
@recorded_action
async def hand_over(operator: "Operator", club_id: str, player_id: str) -> Done:
    """Make a member the club's owner. The old owner takes that member's role."""
    return await operator.hand_over_club(club_id, player_id), f"{player_id} owns club {club_id}"


def _club_line(club: "FoundClub") -> str:
    flags = [name for name in ("suspended", "name_locked") if getattr(club, name)]
    size = f"{club.member_count} {'member' if club.member_count == 1 else 'members'}"
    return tab_separated(club.id, size, club.name, *flags)
