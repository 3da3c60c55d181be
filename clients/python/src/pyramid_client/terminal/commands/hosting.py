"""`host`: closes a race, removes its racers and lets them back in."""

import argparse

from pyramid_client.terminal.commands.parsing import Commands, Handler, JoinWords, Parser
from pyramid_client.terminal.followed_race import current_round
from pyramid_client.terminal.names import require_player, unique_names
from pyramid_client.terminal.session import Session
from pyramid_client.terminal.text import format_table, print_lines


def register(commands: Commands) -> None:
    parser = commands.add(
        "host", lambda *_: parser.print_help(), "close your race, or remove and readmit racers"
    )
    actions = Commands(parser)

    def add_action(name: str, run: Handler, help: str) -> Parser:
        action = actions.add(name, run, help)
        action.add_argument("race", help="the code or link of any of its rounds")
        return action

    add_action("close", _close, "end the running round in 15 s, or cancel its lobby")
    remove = add_action("remove", _remove, "remove and bar a racer, whose result stands")
    add_action("bars", _bars, "list those who were removed")
    unbar = add_action("unbar", _unbar, "undo a removal")
    for action in (remove, unbar):
        action.add_argument("player", nargs="+", action=JoinWords, help="a name or an id")


def _close(session: Session, args: argparse.Namespace) -> None:
    session.me()
    race = session.client.races.close(current_round(session.client, args.race))
    if race.over:
        print_lines(f"Race {race.code} is {race.status}.")
    elif race.start == "together" and race.ends_at:
        left_s = round((race.ends_at - race.server_time).total_seconds())
        print_lines(f"Race {race.code} ends in {left_s} s.")
    else:
        print_lines(f"Race {race.code} is closed, and ends with its last open game.")


def _remove(session: Session, args: argparse.Namespace) -> None:
    session.me()
    race = current_round(session.client, args.race)
    player = require_player(race.players, args.player, f"in race {race.code}")
    session.client.races.remove_player(race, player)
    print_lines(f"{player.name} is removed from race {race.code}.")


def _bars(session: Session, args: argparse.Namespace) -> None:
    session.me()
    if not (names := unique_names(session.client.races.bars(args.race).items)):
        print_lines("Nobody is removed.")
        return
    print_lines(*format_table(["Player", "Id"], ([name, id] for id, name in names.items())), "")
    print_lines(f"To let one back in: {session.command('host', 'unbar', args.race, 'PLAYER')}")


def _unbar(session: Session, args: argparse.Namespace) -> None:
    session.me()
    races = session.client.races
    player = require_player(races.bars(args.race).items, args.player, "among the removed")
    races.lift_bar(args.race, player)
    print_lines(f"{player.name} is no longer removed.")
