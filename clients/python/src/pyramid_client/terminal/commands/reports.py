"""`report`: tells the operator about a player."""

import argparse

from pyramid_client.terminal.commands.parsing import CLUB_HELP, PLAYER_HELP, Commands, JoinWords
from pyramid_client.terminal.session import Session
from pyramid_client.terminal.text import print_lines


def register(commands: Commands) -> None:
    add = commands.add("report", _report, "tell the operator about a name or a result").add_argument
    add("player", help=PLAYER_HELP)
    add("complaint", nargs="+", action=JoinWords, help="what is wrong, in up to 500 characters")
    add("--game", help="the id of one of their games, if it is about a result")
    add("--club", help=f"where to look for the name: {CLUB_HELP}")


def _report(session: Session, args: argparse.Namespace) -> None:
    club = None if args.club is None else session.club(args.club)
    player_id = session.player_id(args.player, club)
    session.ensure_player()
    report = session.client.reports.create(player_id, args.complaint, game=args.game)
    print_lines(f"The operator has your report on player {report.player_id}, who is not told.")
