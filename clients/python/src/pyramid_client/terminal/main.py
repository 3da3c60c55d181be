"""The `pyramid-play` command: parses the arguments, runs the command and reports errors."""

import argparse
import locale
import os
import sys
from contextlib import suppress

from pyramid_client import Client, PyramidError, Retries, UnreachableError
from pyramid_client.terminal.commands import (
    account,
    boards,
    clubs,
    dailies,
    hosting,
    play,
    records,
    reports,
    slips,
    tokens,
)
from pyramid_client.terminal.commands.parsing import Commands, Parser
from pyramid_client.terminal.links import parse_invitation, parse_link
from pyramid_client.terminal.session import PROGRAM, Session, default_url
from pyramid_client.terminal.text import sanitize


def main() -> None:
    parser, args = _parse_args(sys.argv[1:])
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "")
    try:
        # Short timeouts, because a person at the keyboard would rather see an error than wait.
        client = Client(args.url, timeout_s=10, retries=Retries(times=3, longest_wait_s=3))
    except ValueError as error:
        parser.error(str(error))
    try:
        with client, suppress(KeyboardInterrupt):
            args.run(Session(client, args.name), args)
        sys.stdout.flush()
    except BrokenPipeError:  # As after `| head`. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except UnreachableError as error:
        sys.exit(
            sanitize(f"{PROGRAM}: {error}. Is the service running there? --url names another.")
        )
    except (PyramidError, OSError) as error:
        sys.exit(sanitize(f"{PROGRAM}: {error}"))


def _parse_args(argv: list[str]) -> tuple[Parser, argparse.Namespace]:
    """Playing needs no subcommand, so it has a separate parser."""
    parser = Parser(prog=PROGRAM)
    parser.set_defaults(url=default_url(), name=None)
    commands = Commands(parser)
    for module in (boards, records, slips, dailies, hosting, clubs, account, tokens, reports):
        module.register(commands)
    for word in argv:
        if word != word.encode(errors="replace").decode():
            parser.error(f'"{word}" is not text in this terminal\'s encoding')
    index = _first_positional(argv)
    first, others = "".join(argv[index : index + 1]), argv[:index] + argv[index + 1 :]
    if parse_invitation(first):
        args = parser.parse_args(["club", "join", first, *others])
    elif first.lower() in commands:
        args = parser.parse_args([first.lower(), *others])
    else:
        return play.parse_args(argv, commands.summary())
    if link := parse_invitation(getattr(args, "invite", "")):
        args.url = link.url
    if (link := parse_link(getattr(args, "race", ""))) and link.code:
        args.url, args.race = link.url, link.code
    return parser, args


def _first_positional(argv: list[str]) -> int:
    """The index of the first argument that is neither an option nor an option's value."""
    index = 0
    while index < len(argv) and argv[index].startswith("-"):
        index += 1 if "=" in argv[index] or argv[index] in play.FLAGS else 2
    return index
