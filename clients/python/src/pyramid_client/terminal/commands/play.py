"""Sits down at a game or a race. It is what `pyramid-play` does unless a command is named."""

import argparse
import sys
from contextlib import ExitStack, closing

from pyramid_client import Client, Club, Socket, UnreachableError
from pyramid_client.terminal.commands.parsing import CLUB_HELP, URL_HELP, Parser
from pyramid_client.terminal.links import read_link
from pyramid_client.terminal.polling import Polling
from pyramid_client.terminal.screen import play
from pyramid_client.terminal.table import Table
from pyramid_client.terminal.tokens import tokens_file
from pyramid_client.terminal.visit import PROGRAM, Visit, usual_url

_MODES = ("practice", "ranked", "daily", "race", "quick", "computer")
_HOSTED = ("race", "computer")


def read(words: list[str], other_commands: str) -> tuple[Parser, argparse.Namespace]:
    parser = _parser(other_commands)
    given = _arguments(parser, words)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        parser.error("this needs a terminal")
    return parser, given


def _parser(other_commands: str) -> Parser:
    parser = Parser(
        prog=PROGRAM,
        description="Play Pyramid solitaire in the terminal, alone or in a race.",
        epilog=(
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
    add("--url", default=usual_url(), help=URL_HELP)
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
    return parser


def _arguments(parser: Parser, words: list[str]) -> argparse.Namespace:
    given = parser.parse_intermixed_args(words)
    given.ghost = None
    if (link := read_link(given.mode)) and not given.code:
        given.mode, given.url, given.code = "practice" if link.seed else "race", link.url, link.code
        if link.seed:
            if given.seed:
                parser.error("the link already names a seed")
            given.seed, given.passes = link.seed, given.passes or link.passes
            given.ghost = link.ghost
    if given.mode.lower() not in _MODES:
        modes = ", ".join(_MODES)
        parser.error(
            f"{given.mode!r} is not one of {modes}, or a command that --help lists; "
            "to join a race, put `race` first"
        )
    given.mode = given.mode.lower()
    if given.code and given.mode != "race":
        parser.error("only a race takes a code")
    for name in ("rounds", "level"):
        if getattr(given, name) is not None and (given.code or given.mode not in _HOSTED):
            parser.error(f"--{name} is for a race that you host")
    if given.club is not None and (given.code or given.mode != "race"):
        parser.error("--club is for a race that you host: race --club CLUB")
    if given.code and (given.seed or given.passes or given.difficulty):
        parser.error("a race's host chooses its seed and passes")
    if given.mode == "quick" and (given.seed or given.difficulty):
        parser.error("the server chooses a quick race's deal")
    if given.code and (link := read_link(given.code)):
        if link.seed:
            parser.error("this is a deal's link; leave out `race` to play it")
        given.url, given.code = link.url, link.code
    return given


def _play(visit: Visit, given: argparse.Namespace) -> None:
    client, club = visit.client, None if given.club is None else visit.club(given.club)
    visit.enrol()
    with ExitStack() as stack:
        socket: Socket | Polling
        try:
            socket = stack.enter_context(client.socket(timeout_s=10))
        except UnreachableError:  # REST has just worked, so a proxy is in the way.
            socket = stack.enter_context(closing(Polling(client)))
        table = Table(client, socket)
        _begin(table, client, given, club)
        play(table)
        table.leave()
    if table.race and table.game and not table.game.over:
        print(
            f"Your clock is running. To go back: pyramid-play {client.url}/race/{table.race.code}"
        )


def _begin(table: Table, client: Client, given: argparse.Namespace, club: Club | None) -> None:
    deal = {"passes": given.passes, "seed": given.seed, "difficulty": given.difficulty}
    table.difficulty = given.difficulty
    if given.ghost and table.race_ghosts([given.ghost]):
        return
    if given.code:
        table.join(given.code)
    elif given.mode == "quick":
        table.enter(client.races.quick(given.passes))
    elif given.mode in _HOSTED:
        level = 1 if given.level is None and given.mode == "computer" else given.level
        rivals = None if level is None else [level]
        race = client.races.create(
            format="party", rounds=given.rounds, rivals=rivals, club_id=club, **deal
        )
        table.enter(client.races.start(race) if given.mode == "computer" else race)
    else:
        table.sit_at(client.games.create(given.mode, **deal))
