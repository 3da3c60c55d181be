"""One run's dealings with the service: who the player is, and what their words refer to."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from pyramid_client import Client, Club, NotFoundError, Player, PyramidError, UnauthorizedError
from pyramid_client.terminal.naming import as_id, pick
from pyramid_client.terminal.tokens import save_token, saved_token

PROGRAM = "pyramid-play"
LARGEST_PAGE = 200


def usual_url() -> str:
    return os.environ.get("PYRAMID_URL") or "http://127.0.0.1:8000"


class Visit:
    def __init__(self, client: Client, name: str | None) -> None:
        """Signs in, if there is a player here. Only looking at a board makes none."""
        self.client, self._name = client, name
        self.player: Player | None = None
        chosen = os.environ.get("PYRAMID_TOKEN")
        client.token = chosen or saved_token(client.url)
        if not client.token:
            return
        try:
            # Even a change of nothing is refused to a scoped token and to a banned player.
            self.player = client.me.get()
        except UnauthorizedError:
            if chosen:
                raise
            client.token = None
        if self.player and name not in (None, self.player.name):
            self.player = client.me.update(name=name)

    def enrol(self) -> Player:
        """The player, who is made now if there is none."""
        if not self.player:
            made = self.client.players.create(self._name)
            self.player, self.client.token = made.player, made.token
            save_token(self.client.url, made.token)
        return self.player

    def me(self) -> Player:
        if not self.player:
            raise PyramidError(f"You have no player here yet; `{self.command()}` deals a game")
        return self.player

    def command(self, *words: str) -> str:
        """One to suggest, which reaches this same service."""
        usual = usual_url().strip().rstrip("/") == self.client.url
        return shlex.join([PROGRAM, *words, *(() if usual else ("--url", self.client.url))])

    @cached_property
    def clubs(self) -> list[Club]:
        return list(self.client.clubs.all()) if self.player else []

    def club(self, typed: str | None) -> Club:
        """Whoever has only one club need not name it."""
        if not self.clubs:
            raise PyramidError(
                f"You are in no club; join one: {self.command('club', 'join', 'LINK')}"
            )
        listing = f"`{self.command('clubs')}` lists yours"
        if typed is None:
            if len(self.clubs) > 1:
                raise PyramidError(f"Name one of your {len(self.clubs)} clubs; {listing}")
            return self.clubs[0]
        if club := pick(typed, self.clubs):
            return club
        raise PyramidError(f'You are not a member of a club "{typed}"; {listing}')

    def members(self, club: Club) -> list[Player]:
        return [one.player for one in self.client.club_members.all(club, limit=LARGEST_PAGE)]

    def player_id(self, typed: str, club: Club | None = None) -> str:
        """From `me`, anyone's id, or the name of a friend or a fellow member."""
        if typed.strip().lower() == "me":
            return self.me().id
        if id := as_id(typed):
            with suppress(NotFoundError):  # It may be a name of fifteen letters.
                return self.client.profiles.get(id).player.id
        if known := pick(typed, self.members(club) if club else self._acquaintances()):
            return known.id
        if id:
            return id
        raise PyramidError(
            f'Nobody {"in the club" if club else "in your clubs or races"} is called "{typed}"; '
            f"give an id, as `{self.command('board', '--ids')}` shows them"
        )

    def _acquaintances(self) -> Iterator[Player]:
        if self.player:
            yield self.player
            yield from (one.player for one in self.client.friends.all(limit=LARGEST_PAGE))
        for club in self.clubs:
            yield from self.members(club)
