"""`token`: lets a program or another device act as the player, as far as its scope allows."""

import argparse
import sys

from pyramid_client import PyramidError
from pyramid_client.terminal.commands.parsing import Commands, JoinWords, normalize_choice
from pyramid_client.terminal.session import Session
from pyramid_client.terminal.text import format_table, print_lines

_SCOPES = {
    "read": "can read and watch, and changes nothing",
    "play": "can read, and play games and races",
    "manage": "can do everything, even delete your player",
}


def register(commands: Commands) -> None:
    actions = Commands(commands.add("token", _list, "list, make and revoke tokens", ["tokens"]))
    actions.add("list", _list, "list your tokens")
    add = actions.add("create", _create, "make a token, and print its secret").add_argument
    add("label", nargs="*", action=JoinWords, help="what it is for")
    scopes = "; ".join(f"{scope} {allows}" for scope, allows in _SCOPES.items())
    add(
        "--scope",
        type=normalize_choice,
        choices=_SCOPES,
        default="read",
        help=f"{scopes} (default: read)",
    )
    actions.add("revoke", _revoke, "revoke a token").add_argument("id", help="as `token` lists it")


def _list(session: Session, _: argparse.Namespace) -> None:
    session.me()
    rows = [
        [
            token.id,
            " ".join(token.scopes),
            token.created_at.date(),
            token.last_used_at and token.last_used_at.date(),
            "yes" * token.current,
            f"App: {token.client_id}" if token.client_id else token.label,
        ]
        for token in session.client.tokens.all()
    ]
    print_lines(*format_table(["Id", "Scope", "Made", "Used", "This one", "Label"], rows))
    if len(rows) == 1:
        print_lines("", f"Make one for a chat bot: {session.command('token', 'create', 'LABEL')}")


def _create(session: Session, args: argparse.Namespace) -> None:
    """Only the secret goes to the standard output, so that a script can take it."""
    session.ensure_player()
    issued = session.client.tokens.create(args.label, scopes=args.scope)
    print_lines(issued.token)
    print(f"It {_SCOPES[args.scope]}. It is not shown again.", file=sys.stderr)
    print(f"To revoke it: {session.command('token', 'revoke', issued.id)}", file=sys.stderr)


def _revoke(session: Session, args: argparse.Namespace) -> None:
    session.me()
    tokens = {token.id: token for token in session.client.tokens.all()}
    if not (token := tokens.get(args.id.strip().lower())):
        raise PyramidError(
            f"You have no token with this id; `{session.command('token')}` lists them"
        )
    if token.current:
        raise PyramidError("That is the token in use here; revoke it from another device")
    session.client.tokens.delete(token)
    print_lines("The token is revoked.")
