"""One run of the program: signs the player in, and resolves typed names to clubs and players."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from pyramid_client import Client, Club, NotFoundError, Player, PyramidError, UnauthorizedError
from pyramid_client.terminal.names import find_by_name, parse_id
from pyramid_client.terminal.tokens import save_token, saved_token

PROGRAM = "pyramid-play"
MAX_PAGE_SIZE = 200


def default_url() -> str:
    return os.environ.get("PYRAMID_URL") or "http://127.0.0.1:8000"


class Session:
    def __init__(self, client: Client, name: str | None) -> None:
        """Signs in if there is a token. Creates no player, since viewing a board needs none."""
        self.client, self._name = client, name
        self.player: Player | None = None
        env_token = os.environ.get("PYRAMID_TOKEN")
        client.token = env_token or saved_token(client.url)
        if not client.token:
            return
        try:
            # Not `me.update`: a scoped token or a banned player is refused even an empty update.
            self.player = client.me.get()
        except UnauthorizedError:
            if env_token:
                raise
            client.token = None
            advice = f"`{self.command('login')}` signs in again"
            print(f"{PROGRAM}: The saved player is signed out; {advice}", file=sys.stderr)
        if self.player and name not in (None, self.player.name):
            self.player = client.me.update(name=name)

    def ensure_player(self) -> Player:
        """Returns the player, and creates one first if there is none."""
        if not self.player:
            registration = self.client.players.create(self._name)
            self.player, self.client.token = registration.player, registration.token
            save_token(self.client.url, registration.token)
        return self.player

    def me(self) -> Player:
        if not self.player:
            raise PyramidError(
                f"You have no player here yet; `{self.command()}` deals a game, "
                f"and `{self.command('login')}` signs in"
            )
        return self.player

    def command(self, *words: str) -> str:
        """A command line to suggest, with `--url` if this service is not the default."""
        is_default = default_url().strip().rstrip("/") == self.client.url
        return shlex.join([PROGRAM, *words, *(() if is_default else ("--url", self.client.url))])

    @cached_property
    def clubs(self) -> list[Club]:
        return list(self.client.clubs.all()) if self.player else []

    def club(self, typed: str | None) -> Club:
        """Finds one of the player's clubs. With only one club, the name is optional."""
        if not self.clubs:
            raise PyramidError(
                f"You are in no club; join one: {self.command('club', 'join', 'LINK')}"
            )
        hint = f"`{self.command('clubs')}` lists yours"
        if typed is None:
            if len(self.clubs) > 1:
                raise PyramidError(f"Name one of your {len(self.clubs)} clubs; {hint}")
            return self.clubs[0]
        if club := find_by_name(typed, self.clubs):
            return club
        raise PyramidError(f'You are not a member of a club "{typed}"; {hint}')

    def members(self, club: Club) -> list[Player]:
        return [member.player for member in self.client.club_members.all(club, limit=MAX_PAGE_SIZE)]

    def player_id(self, typed: str, club: Club | None = None) -> str:
        """Resolves `me`, anyone's id, or the name of a friend or a fellow member."""
        if typed.strip().lower() == "me":
            return self.me().id
        if id := parse_id(typed):
            with suppress(NotFoundError):  # It may be a name of fifteen letters.
                return self.client.profiles.get(id).player.id
        if known := find_by_name(typed, self.members(club) if club else self._known_players()):
            return known.id
        if id:
            return id
        raise PyramidError(
            f'Nobody {"in the club" if club else "in your clubs or races"} is called "{typed}"; '
            f"give an id, as `{self.command('board', '--ids')}` shows them"
        )

    def _known_players(self) -> Iterator[Player]:
        if self.player:
            yield self.player
            yield from (friend.player for friend in self.client.friends.all(limit=MAX_PAGE_SIZE))
        for club in self.clubs:
            yield from self.members(club)
