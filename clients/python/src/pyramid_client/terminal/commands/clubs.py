"""`club`: creates, joins, manages and leaves clubs."""

import argparse

from pyramid_client import Club, PyramidError
from pyramid_client._arguments import invite_of
from pyramid_client.terminal.commands import club_lists
from pyramid_client.terminal.commands.parsing import (
    CLUB_HELP,
    Commands,
    Handler,
    JoinWords,
    Parser,
    normalize_choice,
)
from pyramid_client.terminal.links import (
    LOCAL_LINK_NOTE,
    club_link,
    is_loopback,
    race_of_invitation,
)
from pyramid_client.terminal.names import require_player
from pyramid_client.terminal.session import MAX_PAGE_SIZE, Session
from pyramid_client.terminal.text import pluralize, print_lines

_ROLES = {"member": "a member", "admin": "an admin", "owner": "the owner"}


def register(commands: Commands) -> None:
    parser = commands.add("club", club_lists.clubs, "list, join and run clubs", ["clubs"])
    parser.epilog = "To race in one: pyramid-play race --club CLUB. Its boards: board --club CLUB."
    actions = Commands(parser)

    def add_club_action(name: str, run: Handler, help: str) -> Parser:
        action = actions.add(name, run, help)
        action.add_argument(
            "club", nargs="*", action=JoinWords, help=f"{CLUB_HELP}, if you have several"
        )
        return action

    def add_player_action(name: str, run: Handler, help: str) -> Parser:
        action = actions.add(name, run, help)
        action.add_argument("club", help=CLUB_HELP)
        action.add_argument("player", help="a name or an id")
        return action

    actions.add("list", club_lists.clubs, "list your clubs")
    create = actions.add("create", _create, "create a club")
    create.add_argument("title", nargs="+", action=JoinWords, help="its name")
    actions.add("join", _join, "join a club").add_argument(
        "invite", help="an invitation or its link"
    )
    add_club_action("show", club_lists.overview, "show its first members and races")
    add_club_action("members", club_lists.members, "list its members")
    add_club_action("races", club_lists.races, "list its races, open ones first")
    leave = add_club_action("leave", _leave, "leave it")
    leave.add_argument("--yes", action="store_true", help="even as the last one, which closes it")
    invite = add_club_action("invite", _invite, "show its invitation (admins)")
    invite.add_argument("--replace", action="store_true", help="make a new one, and end the old")
    add_player_action("remove", _remove, "remove and bar a member (admins)")
    add_club_action("bars", club_lists.bars, "list those who were removed (admins)")
    add_player_action("unbar", _unbar, "let a removed player join again (admins)")
    role = add_player_action("role", _set_role, "give a member a role (the owner)")
    role.add_argument(
        "role", type=normalize_choice, choices=_ROLES, help="`owner` hands the club over"
    )
    rename = actions.add("rename", _rename, "rename it (admins)")
    rename.add_argument("club", help=CLUB_HELP)
    rename.add_argument("title", nargs="+", action=JoinWords, help="its new name")
    scoring = actions.add("scoring", _set_scoring, "choose whose races give points (the owner)")
    scoring.add_argument("club", help=CLUB_HELP)
    scoring.add_argument("hosts", type=normalize_choice, choices=club_lists.SCORING_HOSTS)
    close = add_club_action("close", _close, "close it for good (the owner)")
    close.add_argument("--yes", action="store_true", help="needed, since it cannot be undone")


def _create(session: Session, args: argparse.Namespace) -> None:
    me = session.ensure_player()
    club = session.client.clubs.create(args.title)
    print_lines(f"You created {club.name}, as {me.name}.", *_invitation(session, club))
    print_lines(club_lists.how_to_race(session, club))


def _join(session: Session, args: argparse.Namespace) -> None:
    if not invite_of(args.invite):
        raise PyramidError("Give the club's invitation, or its link")
    # Checked first, so that an invalid link creates no player.
    invitation = session.client.clubs.invitation(args.invite)
    me = session.ensure_player()
    clubs = session.client.clubs
    # Joining needs the `manage` scope, which a member who used `login` lacks.
    club = clubs.get(invitation.club_id) if invitation.club_id else clubs.join(args.invite)
    verb = "are already in" if invitation.club_id else "joined"
    print_lines(
        f"You {verb} {club.name}, as {me.name}. It has {pluralize(club.member_count, 'member')}."
    )
    print_lines(f"See it: {session.command('club', 'show', club.id)}")
    if code := race_of_invitation(args.invite):
        print_lines(f"Take a seat in its race: {session.command('race', code)}")


def _leave(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    last = club.member_count == 1
    if last and not args.yes:
        raise PyramidError(
            f"You are the last in {club.name}, so it would close for good; add --yes"
        )
    session.client.club_members.delete(club, session.me())
    print_lines(f"You left {club.name}{', and it is closed' * last}.")


def _invite(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    if args.replace:
        club = session.client.clubs.replace_invite(club)
        print_lines("The old invitation no longer works.")
    print_lines(*_invitation(session, club))


def _invitation(session: Session, club: Club) -> list[str]:
    if link := club_link(club, session.client.url):
        notes = [LOCAL_LINK_NOTE] if is_loopback(link) else []
        return [f"Anyone with this link can join: {link}", *notes]
    if club.role == "member":
        raise PyramidError("Only the club's owner and admins can see its invitation")
    raise PyramidError("It takes a token with the `manage` scope to see the invitation")


def _remove(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    player = require_player(session.members(club), args.player, f"a member of {club.name}")
    if player == session.me():
        raise PyramidError(f"That is you; to leave: {session.command('club', 'leave', club.id)}")
    session.client.club_members.delete(club, player)
    print_lines(f"{player.name} is removed from {club.name}, and barred.")
    replace_command = session.command("club", "invite", club.id, "--replace")
    print_lines(f"They could use the link as a new player. To replace it: {replace_command}")


def _unbar(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    barred = session.client.club_bars.all(club, limit=MAX_PAGE_SIZE)
    player = require_player(barred, args.player, f"barred from {club.name}")
    session.client.club_bars.delete(club, player)
    print_lines(f"{player.name} can join {club.name} again, with its invitation.")


def _set_role(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    typed = session.me().id if normalize_choice(args.player) == "me" else args.player
    player = require_player(session.members(club), typed, f"a member of {club.name}")
    session.client.club_members.update(club, player, role=args.role)
    print_lines(f"{player.name} is {_ROLES[args.role]} of {club.name}.")
    if args.role == "owner" and player != session.me():
        print_lines("You are now an admin.")


def _rename(session: Session, args: argparse.Namespace) -> None:
    club = session.client.clubs.update(session.club(args.club), name=args.title)
    print_lines(f"The club is now called {club.name}.")


def _set_scoring(session: Session, args: argparse.Namespace) -> None:
    club = session.client.clubs.update(session.club(args.club), scoring_hosts=args.hosts)
    print_lines(club_lists.describe_scoring(club))


def _close(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    if club.role == "owner" and not args.yes:
        raise PyramidError(f"This closes {club.name} for good, points and all; add --yes")
    session.client.clubs.delete(club)
    print_lines(f"{club.name} is closed.")
