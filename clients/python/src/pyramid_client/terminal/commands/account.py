"""`login`, `switch` and `private`: whom this terminal plays as, and who sees them."""

import argparse
import os
import sys
from contextlib import suppress

from pyramid_client import AppCode, Client, Player, UnauthorizedError
from pyramid_client.terminal.commands.parsing import Commands, JoinWords, normalize_choice
from pyramid_client.terminal.names import require_player, unique_names
from pyramid_client.terminal.session import PROGRAM, Session
from pyramid_client.terminal.text import format_table, print_lines
from pyramid_client.terminal.tokens import all_saved_tokens, save_token


def register(commands: Commands) -> None:
    commands.add("login", _login, "sign in as the player of your browser")
    switch = commands.add("switch", _switch, "list the players saved here, or go back to one")
    switch.add_argument("player", nargs="*", action=JoinWords, help="a name or an id")
    private = commands.add("private", _private, "stay off public boards and profiles")
    private.add_argument("state", nargs="?", type=normalize_choice, choices=("on", "off"))


def _login(session: Session, _: argparse.Namespace) -> None:
    client = session.client
    saved = _saved_players(client)
    player = client.connect(PROGRAM, _show_code, scope="play")
    assert client.token
    # A saved token for the same player is preferred, since it may have the `manage` scope.
    _play_as(session, player, saved.get(player, client.token))
    if player not in saved:
        print_lines("You can play here. Clubs, names and tokens are managed in the browser.")
    for other in saved:
        if other != player:
            print_lines(f"{other.name} is still saved here: {session.command('switch', other.id)}")


def _show_code(code: AppCode) -> None:
    print_lines(
        f"In the browser where you play, open {code.verification_uri_complete}",
        f"Or type {code.user_code} at {code.verification_uri}",
        f"Waiting for up to {code.expires_in // 60} minutes. Ctrl-C cancels.",
    )
    sys.stdout.flush()


def _switch(session: Session, args: argparse.Namespace) -> None:
    saved = _saved_players(session.client)
    if args.player:
        player = require_player(saved, args.player, "saved here")
        _play_as(session, player, saved[player])
    elif saved:
        names = unique_names(saved)
        rows = (["*" * (each == session.player), names[each.id], each.id] for each in saved)
        print_lines(*format_table(["", "Player", "Id"], rows))
    else:
        print_lines(f"No player is saved here. To sign in: {session.command('login')}")


def _saved_players(client: Client) -> dict[Player, str]:
    """Each player whose saved token still works, with that token."""
    in_use, players = client.token, {}
    for token in all_saved_tokens(client.url):
        client.token = token
        with suppress(UnauthorizedError):
            players[client.me.get()] = token
    client.token = in_use
    return players


def _play_as(session: Session, player: Player, token: str) -> None:
    save_token(session.client.url, token)
    unless = ", once you unset PYRAMID_TOKEN" if os.environ.get("PYRAMID_TOKEN") else ""
    print_lines(f"This terminal plays as {player.name}{unless}.")


def _private(session: Session, args: argparse.Namespace) -> None:
    if args.state:
        session.ensure_player()
        session.player = session.client.me.update(private=args.state == "on")
    print_lines(
        "You are private: off public boards, with a profile for only your clubs and rivals."
        if session.me().private
        else f"You are on public boards. To leave them: {session.command('private', 'on')}"
    )
