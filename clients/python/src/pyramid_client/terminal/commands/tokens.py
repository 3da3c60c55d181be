"""`token`: lets a program or another device act as the player, as far as its scope allows."""

import argparse
import sys

from pyramid_client import PyramidError
from pyramid_client.terminal.commands.parsing import Commands, Words, choice
from pyramid_client.terminal.text import columns, say
from pyramid_client.terminal.visit import Visit

_SCOPES = {
    "read": "can read and watch, and changes nothing",
    "play": "can read, and play games and races",
    "manage": "can do everything, even delete your player",
}


def add_to(commands: Commands) -> None:
    actions = Commands(commands.add("token", _list, "list, make and revoke tokens", ["tokens"]))
    actions.add("list", _list, "list your tokens")
    add = actions.add("create", _create, "make a token, and print its secret").add_argument
    add("label", nargs="*", action=Words, help="what it is for")
    scopes = "; ".join(f"{scope} {allows}" for scope, allows in _SCOPES.items())
    add("--scope", type=choice, choices=_SCOPES, default="read", help=f"{scopes} (default: read)")
    actions.add("revoke", _revoke, "revoke a token").add_argument("id", help="as `token` lists it")


def _list(visit: Visit, _: argparse.Namespace) -> None:
    visit.me()
    rows = [
        [one.id, " ".join(one.scopes), one.created_at.date(), "yes" * one.current, one.label]
        for one in visit.client.tokens.all()
    ]
    say(*columns(["Id", "Scope", "Made", "This one", "Label"], rows))
    if len(rows) == 1:
        say("", f"Make one for a chat bot: {visit.command('token', 'create', 'LABEL')}")


def _create(visit: Visit, given: argparse.Namespace) -> None:
    """Only the secret goes to the standard output, so that a script can take it."""
    visit.enrol()
    made = visit.client.tokens.create(given.label, scopes=given.scope)
    say(made.token)
    print(f"It {_SCOPES[given.scope]}. It is not shown again.", file=sys.stderr)
    print(f"To revoke it: {visit.command('token', 'revoke', made.id)}", file=sys.stderr)


def _revoke(visit: Visit, given: argparse.Namespace) -> None:
    visit.me()
    tokens = {token.id: token for token in visit.client.tokens.all()}
    if not (token := tokens.get(given.id.strip().lower())):
        raise PyramidError(f"You have no token with this id; `{visit.command('token')}` lists them")
    if token.current:
        raise PyramidError("That is the token in use here; revoke it from another device")
    visit.client.tokens.delete(token)
    say("The token is revoked.")
