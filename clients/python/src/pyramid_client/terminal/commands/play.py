"""Plays a game or a race. This is what `pyramid-play` does when no command is named."""

import argparse
import sys
from contextlib import ExitStack, closing

from pyramid_client import Client, Club, Socket, UnreachableError
from pyramid_client.terminal.commands.parsing import CLUB_HELP, URL_HELP, Parser
from pyramid_client.terminal.links import parse_link
from pyramid_client.terminal.polling import Polling
from pyramid_client.terminal.screen import play
from pyramid_client.terminal.session import PROGRAM, Session, default_url
from pyramid_client.terminal.table import Table
from pyramid_client.terminal.tokens import tokens_file

FLAGS = ("--rated", "--no-rated")
"""The options that take no value."""
_MODES = ("practice", "ranked", "daily", "race", "quick", "computer")
_HOSTED_MODES = ("race", "computer")


def parse_args(argv: list[str], other_commands: str) -> tuple[Parser, argparse.Namespace]:
    parser = _build_parser(other_commands)
    args = _parse_and_check(parser, argv)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        parser.error("this needs a terminal")
    return parser, args


def _build_parser(other_commands: str) -> Parser:
    parser = Parser(
        prog=PROGRAM,
        description="Play Pyramid solitaire in the terminal, alone or in a race.",
        epilog=(
            "A ranked game counts for your skill score, by how many of ten computer racers it\n"
            "beats. If you resign or abandon it, it is scored on the cards cleared so far.\n\n"
            f"other commands, each with its own --help:\n{other_commands}\n\n"
            f"Your player is kept in {tokens_file()}.\nPYRAMID_TOKEN plays as another."
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=_play)
    add = parser.add_argument
    add(
        "mode",
        nargs="?",
        default="practice",
        help="practice (default), ranked, daily, race, quick, computer or a link",
    )
    add("code", nargs="?", help="the code or link of a race to join; without it, host one")
    add("--url", default=default_url(), help=URL_HELP)
    add("--passes", help="1, 3 (default) or unlimited")
    add("--seed", help="any text; the same seed deals the same cards")
    add("--rounds", type=int, help="for a race that you host: 1 to 20 (default: open-ended)")
    add("--difficulty", help="easy, medium or hard (default: easy or medium)")
    add(
        "--level",
        type=int,
        help="the computer's, from 1 (default) to 5; in a race, it takes a seat",
    )
    add("--name", help="what others see")
    add("--club", help=f"for a race that you host, among its members: {CLUB_HELP}")
    add(
        "--rated",
        action=argparse.BooleanOptionalAction,
        help="for a race that you host (default: rated, unless it is a club's)",
    )
    return parser


def _parse_and_check(parser: Parser, argv: list[str]) -> argparse.Namespace:
    args = parser.parse_intermixed_args(argv)
    args.ghost = None
    if (link := parse_link(args.mode)) and not args.code:
        args.mode, args.url, args.code = "practice" if link.seed else "race", link.url, link.code
        if link.seed:
            if args.seed:
                parser.error("the link already names a seed")
            args.seed, args.passes = link.seed, args.passes or link.passes
            args.ghost = link.ghost
    if args.mode.lower() not in _MODES:
        modes = ", ".join(_MODES)
        parser.error(
            f"{args.mode!r} is not one of {modes}, or a command that --help lists; "
            "to join a race, put `race` first"
        )
    args.mode = args.mode.lower()
    if args.code and args.mode != "race":
        parser.error("only a race takes a code")
    for name in ("rounds", "level", "rated"):
        if getattr(args, name) is not None and (args.code or args.mode not in _HOSTED_MODES):
            parser.error(f"--{name} is for a race that you host")
    if args.club is not None and (args.code or args.mode != "race"):
        parser.error("--club is for a race that you host: race --club CLUB")
    if args.code and (args.seed or args.passes or args.difficulty):
        parser.error("a race's host chooses its seed and passes")
    if args.mode == "quick" and (args.seed or args.difficulty):
        parser.error("the server chooses a quick race's deal")
    if args.code and (link := parse_link(args.code)):
        if link.seed:
            parser.error("this is a deal's link; leave out `race` to play it")
        args.url, args.code = link.url, link.code
    return args


def _play(session: Session, args: argparse.Namespace) -> None:
    client, club = session.client, None if args.club is None else session.club(args.club)
    session.ensure_player()
    with ExitStack() as stack:
        socket: Socket | Polling
        try:
            socket = stack.enter_context(client.socket(timeout_s=10))
        except UnreachableError:  # REST has just worked, so a proxy is in the way.
            socket = stack.enter_context(closing(Polling(client)))
        table = Table(client, socket)
        _open_table(table, client, args, club)
        play(table)
        table.leave()
    if table.race and table.game and not table.game.over:
        print(
            f"Your clock is running. To go back: pyramid-play {client.url}/race/{table.race.code}"
        )


def _open_table(table: Table, client: Client, args: argparse.Namespace, club: Club | None) -> None:
    deal = {"passes": args.passes, "seed": args.seed, "difficulty": args.difficulty}
    table.difficulty = args.difficulty
    if args.ghost and table.race_ghosts([args.ghost]):
        return
    if args.code:
        table.join(args.code)
    elif args.mode == "quick":
        table.open_race(client.races.quick(args.passes))
    elif args.mode in _HOSTED_MODES:
        level = 1 if args.level is None and args.mode == "computer" else args.level
        rivals = None if level is None else [level]
        race = client.races.create(
            format="party",
            rounds=args.rounds,
            rivals=rivals,
            club_id=club,
            rated=args.rated,
            **deal,
        )
        table.open_race(client.races.start(race) if args.mode == "computer" else race)
    else:
        table.deal(args.mode, **deal)
