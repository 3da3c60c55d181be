"""The `pyramid-play` command: finds what is asked for, runs it, and words its failures."""

import argparse
import locale
import os
import sys
from contextlib import suppress

from pyramid_client import Client, PyramidError, Retries, UnreachableError
from pyramid_client.terminal.commands import boards, clubs, dailies, play, records, reports, tokens
from pyramid_client.terminal.commands.parsing import Commands, Parser
from pyramid_client.terminal.links import read_invitation
from pyramid_client.terminal.text import plain
from pyramid_client.terminal.visit import PROGRAM, Visit, usual_url


def main() -> None:
    parser, given = _read(sys.argv[1:])
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "")
    try:
        # Someone is at the keyboard, and would rather hear of trouble than wait.
        client = Client(given.url, timeout_s=10, retries=Retries(times=3, longest_wait_s=3))
    except ValueError as error:
        parser.error(str(error))
    try:
        with client, suppress(KeyboardInterrupt):
            given.run(Visit(client, given.name), given)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has had enough, and Python would flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except UnreachableError as error:
        sys.exit(plain(f"{PROGRAM}: {error}. Is the service running there? --url names another."))
    except (PyramidError, OSError) as error:
        sys.exit(plain(f"{PROGRAM}: {error}"))


def _read(words: list[str]) -> tuple[Parser, argparse.Namespace]:
    """Playing takes no command's name, so it has a parser of its own."""
    parser = Parser(prog=PROGRAM)
    parser.set_defaults(url=usual_url(), name=None)
    commands = Commands(parser)
    for module in (boards, records, dailies, clubs, tokens, reports):
        module.add_to(commands)
    for word in words:
        if word != word.encode(errors="replace").decode():
            parser.error(f'"{word}" is not text in this terminal\'s encoding')
    at = _first_argument(words)
    first, others = "".join(words[at : at + 1]), words[:at] + words[at + 1 :]
    if read_invitation(first):
        given = parser.parse_args(["club", "join", first, *others])
    elif first.lower() in commands:
        given = parser.parse_args([first.lower(), *others])
    else:
        return play.read(words, commands.summary())
    if link := read_invitation(getattr(given, "invite", "")):
        given.url = link.url
    return parser, given


def _first_argument(words: list[str]) -> int:
    """Its place, past any options and their values."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 1 if "=" in words[at] else 2
    return at
