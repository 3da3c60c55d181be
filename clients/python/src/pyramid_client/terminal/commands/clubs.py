"""`club`: founding, joining, running and leaving one."""

import argparse
from collections.abc import Iterable

from pyramid_client import Club, Player, PyramidError
from pyramid_client._keys import invite_of
from pyramid_client.terminal.commands import club_lists
from pyramid_client.terminal.commands.parsing import CLUB_HELP, Commands, Parser, Run, Words, choice
from pyramid_client.terminal.links import club_link
from pyramid_client.terminal.naming import pick
from pyramid_client.terminal.text import counted, say
from pyramid_client.terminal.visit import LARGEST_PAGE, Visit

_ROLES = {"member": "a member", "admin": "an admin", "owner": "the owner"}


def add_to(commands: Commands) -> None:
    parser = commands.add("club", club_lists.clubs, "list, join and run clubs", ["clubs"])
    parser.epilog = "To race in one: pyramid-play race --club CLUB. Its boards: board --club CLUB."
    actions = Commands(parser)

    def on_club(name: str, run: Run, help: str) -> Parser:
        action = actions.add(name, run, help)
        action.add_argument(
            "club", nargs="*", action=Words, help=f"{CLUB_HELP}, if you have several"
        )
        return action

    def on_player(name: str, run: Run, help: str) -> Parser:
        action = actions.add(name, run, help)
        action.add_argument("club", help=CLUB_HELP)
        action.add_argument("player", help="a name or an id")
        return action

    actions.add("list", club_lists.clubs, "list your clubs")
    create = actions.add("create", _create, "found a club")
    create.add_argument("title", nargs="+", action=Words, help="its name")
    actions.add("join", _join, "join a club").add_argument(
        "invite", help="an invitation or its link"
    )
    on_club("show", club_lists.overview, "show its first members and races")
    on_club("members", club_lists.members, "list its members")
    on_club("races", club_lists.races, "list its races, open ones first")
    leave = on_club("leave", _leave, "leave it")
    leave.add_argument("--yes", action="store_true", help="even as the last one, which closes it")
    invite = on_club("invite", _invite, "show its invitation (admins)")
    invite.add_argument("--replace", action="store_true", help="make a new one, and end the old")
    on_player("remove", _remove, "remove and bar a member (admins)")
    on_club("bars", club_lists.bars, "list those who were removed (admins)")
    on_player("unbar", _unbar, "let a removed player join again (admins)")
    role = on_player("role", _set_role, "give a member a role (the owner)")
    role.add_argument("role", type=choice, choices=_ROLES, help="`owner` hands the club over")
    rename = actions.add("rename", _rename, "rename it (admins)")
    rename.add_argument("club", help=CLUB_HELP)
    rename.add_argument("title", nargs="+", action=Words, help="its new name")
    close = on_club("close", _close, "close it for good (the owner)")
    close.add_argument("--yes", action="store_true", help="needed, since it cannot be undone")


def _create(visit: Visit, given: argparse.Namespace) -> None:
    me = visit.enrol()
    club = visit.client.clubs.create(given.title)
    say(f"You founded {club.name}, as {me.name}.", _invitation(visit, club))
    say(club_lists.how_to_race(visit, club))


def _join(visit: Visit, given: argparse.Namespace) -> None:
    if not invite_of(given.invite):
        raise PyramidError("Give the club's invitation, or its link")
    # First, so that a dead link makes no player.
    invitation = visit.client.clubs.invitation(given.invite)
    me = visit.enrol()
    club = visit.client.clubs.join(given.invite)
    did = "are already in" if invitation.club_id else "joined"
    say(f"You {did} {club.name}, as {me.name}. It has {counted(club.member_count, 'member')}.")
    say(f"See it: {visit.command('club', 'show', club.id)}")


def _leave(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    last = club.member_count == 1
    if last and not given.yes:
        raise PyramidError(
            f"You are the last in {club.name}, so it would close for good; add --yes"
        )
    visit.client.club_members.delete(club, visit.me())
    say(f"You left {club.name}{', and it is closed' * last}.")


def _invite(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    if given.replace:
        club = visit.client.clubs.replace_invite(club)
        say("The old invitation no longer works.")
    say(_invitation(visit, club))


def _invitation(visit: Visit, club: Club) -> str:
    if link := club_link(club, visit.client.url):
        return f"Anyone with this link can join: {link}"
    if club.role == "member":
        raise PyramidError("Only the club's owner and admins can see its invitation")
    raise PyramidError("It takes a token with the `manage` scope to see the invitation")


def _remove(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    player = _one_of(visit.members(club), given.player, f"a member of {club.name}")
    if player == visit.me():
        raise PyramidError(f"That is you; to leave: {visit.command('club', 'leave', club.id)}")
    visit.client.club_members.delete(club, player)
    say(f"{player.name} is removed from {club.name}, and barred.")
    replacing = visit.command("club", "invite", club.id, "--replace")
    say(f"They could use the link as a new player. To replace it: {replacing}")


def _unbar(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    barred = visit.client.club_bars.all(club, limit=LARGEST_PAGE)
    player = _one_of(barred, given.player, f"barred from {club.name}")
    visit.client.club_bars.delete(club, player)
    say(f"{player.name} can join {club.name} again, with its invitation.")


def _set_role(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    typed = visit.me().id if choice(given.player) == "me" else given.player
    player = _one_of(visit.members(club), typed, f"a member of {club.name}")
    visit.client.club_members.update(club, player, role=given.role)
    say(f"{player.name} is {_ROLES[given.role]} of {club.name}.")
    if given.role == "owner" and player != visit.me():
        say("You are now an admin.")


def _rename(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.client.clubs.update(visit.club(given.club), name=given.title)
    say(f"The club is now called {club.name}.")


def _close(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    if club.role == "owner" and not given.yes:
        raise PyramidError(f"This closes {club.name} for good, points and all; add --yes")
    visit.client.clubs.delete(club)
    say(f"{club.name} is closed.")


def _one_of(players: Iterable[Player], typed: str, described: str) -> Player:
    if player := pick(typed, players):
        return player
    raise PyramidError(f'"{typed}" is not {described}')
