"""The `pyramid-play` command."""

import argparse
import locale
import os
import sys
from contextlib import ExitStack, closing, suppress

from pyramid_client import (
    Client,
    PyramidError,
    Retries,
    Socket,
    UnauthorizedError,
    UnreachableError,
)
from pyramid_client.terminal.links import read_link
from pyramid_client.terminal.polling import Polling
from pyramid_client.terminal.screen import play
from pyramid_client.terminal.table import Table
from pyramid_client.terminal.tokens import save_token, saved_token, tokens_file

_MODES = ("practice", "ranked", "daily", "race", "quick", "computer")
_HOSTED = ("race", "computer")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pyramid-play",
        description="Play Pyramid solitaire in the terminal, alone or in a race.",
        epilog=f"Your player is kept in {tokens_file()}. PYRAMID_TOKEN plays as another.",
    )
    add = parser.add_argument
    add(
        "mode",
        nargs="?",
        default="practice",
        help="practice (default), ranked, daily, race, quick, computer or a link",
    )
    add("code", nargs="?", help="the code or link of a race to join; without it, host one")
    add(
        "--url",
        default=os.environ.get("PYRAMID_URL") or "http://127.0.0.1:8000",
        help="the service (default: PYRAMID_URL or http://127.0.0.1:8000)",
    )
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
    return parser


def _arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    given = parser.parse_intermixed_args()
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
        parser.error(f"{given.mode!r} is not one of {modes}; to join a race, put `race` first")
    given.mode = given.mode.lower()
    if given.code and given.mode != "race":
        parser.error("only a race takes a code")
    for name in ("rounds", "level"):
        if getattr(given, name) is not None and (given.code or given.mode not in _HOSTED):
            parser.error(f"--{name} is for a race that you host")
    if given.code and (given.seed or given.passes or given.difficulty):
        parser.error("a race's host chooses its seed and passes")
    if given.mode == "quick" and (given.seed or given.difficulty):
        parser.error("the server chooses a quick race's deal")
    if given.code and (link := read_link(given.code)):
        if link.seed:
            parser.error("this is a deal's link; leave out `race` to play it")
        given.url, given.code = link.url, link.code
    return given


def main() -> None:
    parser = _parser()
    given = _arguments(parser)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        parser.error("this needs a terminal")
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "")
    try:
        # Someone is at the keyboard, and would rather hear of trouble than wait.
        client = Client(given.url, timeout_s=10, retries=Retries(times=3, longest_wait_s=3))
    except ValueError as error:
        parser.error(str(error))
    try:
        with client, suppress(KeyboardInterrupt):
            _sign_in(client, given.name)
            _play(client, given)
    except UnreachableError as error:
        sys.exit(f"pyramid-play: {error}\nIs the service running there? --url names another.")
    except (PyramidError, OSError) as error:
        sys.exit(f"pyramid-play: {error}")


def _sign_in(client: Client, name: str | None) -> None:
    chosen = os.environ.get("PYRAMID_TOKEN")
    client.token = chosen or saved_token(client.url)
    if client.token:
        try:
            client.me.update(name=name)
            return
        except UnauthorizedError:
            if chosen:
                raise
    client.token = client.players.create(name).token
    save_token(client.url, client.token)


def _play(client: Client, given: argparse.Namespace) -> None:
    with ExitStack() as stack:
        socket: Socket | Polling
        try:
            socket = stack.enter_context(client.socket(timeout_s=10))
        except UnreachableError:  # REST has just worked, so a proxy is in the way.
            socket = stack.enter_context(closing(Polling(client)))
        table = Table(client, socket)
        _begin(table, client, given)
        play(table)
        table.leave()
    if table.race and table.game and not table.game.over:
        print(
            f"Your clock is running. To go back: pyramid-play {client.url}/race/{table.race.code}"
        )


def _begin(table: Table, client: Client, given: argparse.Namespace) -> None:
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
        race = client.races.create(format="party", rounds=given.rounds, rivals=rivals, **deal)
        table.enter(client.races.start(race) if given.mode == "computer" else race)
    else:
        table.sit_at(client.games.create(given.mode, **deal))
