"""`report`: tells the operator about a player."""

import argparse

from pyramid_client.terminal.commands.parsing import CLUB_HELP, PLAYER_HELP, Commands, Words
from pyramid_client.terminal.text import say
from pyramid_client.terminal.visit import Visit


def add_to(commands: Commands) -> None:
    add = commands.add("report", _report, "tell the operator about a name or a result").add_argument
    add("player", help=PLAYER_HELP)
    add("complaint", nargs="+", action=Words, help="what is wrong, in up to 500 characters")
    add("--game", help="the id of one of their games, if it is about a result")
    add("--club", help=f"where to look for the name: {CLUB_HELP}")


def _report(visit: Visit, given: argparse.Namespace) -> None:
    club = None if given.club is None else visit.club(given.club)
    player_id = visit.player_id(given.player, club)
    visit.enrol()
    report = visit.client.reports.create(player_id, given.complaint, game=given.game)
    say(f"The operator has your report on player {report.player_id}, who is not told.")
