"""What the commands' parsers share."""

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeAlias

from pyramid_client.terminal.session import Session
from pyramid_client.terminal.text import sanitize

Handler: TypeAlias = Callable[[Session, argparse.Namespace], None]

URL_HELP = "the service (default: PYRAMID_URL or http://127.0.0.1:8000)"
CLUB_HELP = "a club's name or id"
PLAYER_HELP = "an id, a profile's link, or the name of a friend or a fellow member"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(sanitize(message))


class JoinWords(argparse.Action):
    """Joins the last arguments, so that a name with spaces needs no quotes."""

    def __call__(
        self, parser: object, args: argparse.Namespace, words: object, flag: object = None
    ) -> None:
        setattr(args, self.dest, " ".join(words) if words and isinstance(words, list) else None)


class Commands:
    """A parser's subcommands."""

    def __init__(self, parser: Parser) -> None:
        self._parsers = parser.add_subparsers(metavar="COMMAND", parser_class=Parser)
        self._helps: dict[str, str] = {}

    def add(self, name: str, run: Handler, help: str, aliases: Sequence[str] = ()) -> Parser:
        description = f"{help[0].upper()}{help[1:]}."
        parser = self._parsers.add_parser(name, aliases=aliases, help=help, description=description)
        # No defaults here, or they would override values given before the command's name.
        parser.add_argument("--url", default=argparse.SUPPRESS, help=URL_HELP)
        parser.add_argument("--name", default=argparse.SUPPRESS, help="what others see you as")
        parser.set_defaults(run=run)
        self._helps[name] = help
        return parser

    def __contains__(self, name: str) -> bool:
        return name in self._parsers.choices

    def summary(self) -> str:
        return "\n".join(f"  {name:<10}{help}" for name, help in self._helps.items())


def normalize_choice(typed: str) -> str:
    """`Fewest-Moves` is `fewest_moves`."""
    return typed.strip().lower().replace("-", "_")


def add_passes_option(parser: Parser) -> None:
    modes = "1", "3", "unlimited"
    parser.add_argument(
        "--passes", type=normalize_choice, choices=modes, default="3", help="default: 3"
    )


def add_limit_option(parser: Parser, default: int) -> None:
    help = f"how many rows to show (default: {default})"
    parser.add_argument("--limit", type=_parse_limit, default=default, help=help)


def _parse_limit(typed: str) -> int:
    if not (typed.strip().isdecimal() and 1 <= int(typed) <= 10_000):
        raise argparse.ArgumentTypeError("give a number from 1 to 10000")
    return int(typed)
