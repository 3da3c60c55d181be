"""A namespace for each resource. An argument left at None takes the service's default.

`page` gives one page of a list. `all` takes the same arguments and yields every item, so its
`limit` only says how many are fetched at a time.
"""

import datetime as dt
from collections.abc import Sequence
from types import NoneType
from typing import TypeAlias

from pyramid_client import models
from pyramid_client._calls import Call, segment
from pyramid_client._keys import code_of, id_of
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.errors import NotFoundError, UnauthorizedError
from pyramid_client.models import Game, Page, Race

Passes: TypeAlias = str | int
"""1, 3 or "unlimited"."""
Seed: TypeAlias = str | int


class Players(Namespace[Owner]):
    @operation
    def create(self, name: str | None = None, *, bot: bool = False) -> Call[models.Registration]:
        """Makes a guest. To act as them, set `client.token` to the answer's `token`."""
        return Call(models.Registration, "POST", "/players", {"name": name, "bot": bot})


class Me(Namespace[Owner]):
    @operation
    def get(self) -> Call[models.Player]:
        return Call(models.Player, "GET", "/me")

    @operation
    def update(self, *, name: str | None = None, bot: bool | None = None) -> Call[models.Player]:
        """`bot` can be turned on, but never off."""
        return Call(models.Player, "PATCH", "/me", {"name": name, "bot": bot})

    @operation
    def delete(self) -> Call[None]:
        """Deletes the player for good."""
        return Call(NoneType, "DELETE", "/me", done_if=UnauthorizedError)

    @operation
    def stats(self) -> Call[models.ByPasses[models.ModeStats]]:
        return Call(models.ByPasses[models.ModeStats], "GET", "/me/stats")

    @operation
    def export(self) -> Call[models.Export]:
        return Call(models.Export, "GET", "/me/export")


class Tokens(Namespace[Owner]):
    @operation
    def create(self, label: str | None = None) -> Call[models.IssuedToken]:
        """A token for another device. Its secret is shown only here."""
        return Call(models.IssuedToken, "POST", "/me/tokens", {"label": label})

    @operation
    def delete(self, token: models.Token | str) -> Call[None]:
        """Revokes a token, given as listed or by its `id`."""
        path = f"/me/tokens/{segment(id_of(token))}"
        return Call(NoneType, "DELETE", path, done_if=NotFoundError)

    @operation
    def page(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[models.Token]]:
        return Call(Page[models.Token], "GET", "/me/tokens", {"limit": limit, "cursor": cursor})

    all = every(page, models.Token)


def _game_path(game: Game | str) -> str:
    return f"/games/{segment(id_of(game))}"


class Games(Namespace[Owner]):
    @operation
    def create(
        self,
        kind: str | None = None,
        *,
        passes: Passes | None = None,
        seed: Seed | None = None,
        deck: str | Sequence[str] | None = None,
        winnable: bool | None = None,
    ) -> Call[Game]:
        """Deals a `practice`, `ranked` or `daily` game. The last three are for practice only."""
        form = {"kind": kind, "passes": passes, "seed": seed, "deck": deck, "winnable": winnable}
        return Call(Game, "POST", "/games", form)

    @operation
    def get(self, game: Game | str) -> Call[Game]:
        return Call(Game, "GET", _game_path(game))

    @operation
    def move(self, game: Game, move: str) -> Call[Game]:
        """Plays `move` on this very snapshot, once, or raises `StaleVersionError`."""
        form = {"move": move, "version": game.version}
        return Call(Game, "POST", f"{_game_path(game)}/moves", form)

    @operation
    def resign(self, game: Game | str) -> Call[Game]:
        return Call(Game, "POST", f"{_game_path(game)}/resign")

    @operation
    def hint(self, game: Game | str) -> Call[models.Hint]:
        """For practice only. It marks the game `assisted`."""
        return Call(models.Hint, "POST", f"{_game_path(game)}/hint")

    @operation
    def replay(self, game: Game | str) -> Call[models.Replay]:
        """Anyone's game, once it has ended and is revealed."""
        return Call(models.Replay, "GET", f"{_game_path(game)}/replay")

    @operation
    def review(self, game: Game | str) -> Call[models.Review]:
        """The move that lost an ended and revealed game, and a way to win it."""
        return Call(models.Review, "GET", f"{_game_path(game)}/review")

    @operation
    def page(
        self,
        *,
        status: str | None = None,
        kind: str | None = None,
        passes: Passes | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Call[Page[Game]]:
        """Your games, newest first."""
        query = {"status": status, "kind": kind, "passes": passes, "limit": limit, "cursor": cursor}
        return Call(Page[Game], "GET", "/me/games", query)

    all = every(page, Game)


class Deals(Namespace[Owner]):
    @operation
    def get(self, seed: Seed) -> Call[models.Deal]:
        return Call(models.Deal, "GET", f"/deals/{segment(seed)}")

    @operation
    def daily(self, passes: Passes = 3, *, date: dt.date | None = None) -> Call[models.Daily]:
        """About a day's deal. `games.create("daily")` plays today's."""
        return Call(models.Daily, "GET", f"/daily/{segment(passes)}", {"date": date})


def _act(race: Race | str, action: str, **form: object) -> Call[Race]:
    return Call(Race, "POST", f"/races/{segment(code_of(race))}/{action}", form)


class Races(Namespace[Owner]):
    @operation
    def create(
        self,
        *,
        passes: Passes | None = None,
        seed: Seed | None = None,
        start: str | None = None,
        time_limit_s: int | None = None,
        max_players: int | None = None,
    ) -> Call[Race]:
        """Opens a race with you as its host. `start` is `together` or `anytime`."""
        form = {"passes": passes, "seed": seed, "start": start}
        limits = {"time_limit_s": time_limit_s, "max_players": max_players}
        return Call(Race, "POST", "/races", form | limits)

    @operation
    def get(self, race: Race | str) -> Call[Race]:
        return Call(Race, "GET", f"/races/{segment(code_of(race))}")

    @operation
    def join(self, race: Race | str) -> Call[Race]:
        return _act(race, "join")

    @operation
    def leave(self, race: Race | str) -> Call[Race]:
        """Resigns, if your game has begun."""
        return _act(race, "leave")

    @operation
    def ready(self, race: Race | str, *, ready: bool = True) -> Call[Race]:
        return _act(race, "ready", ready=ready)

    @operation
    def start(self, race: Race | str) -> Call[Race]:
        """Begins the countdown for all, or in an `anytime` race your own game."""
        return _act(race, "start")

    @operation
    def close(self, race: Race | str) -> Call[Race]:
        """Cancels your lobby, or closes your `anytime` race."""
        return _act(race, "close")

    @operation
    def rematch(self, race: Race | str) -> Call[Race]:
        """The follow-up race, with you seated."""
        return _act(race, "rematch")

    @operation
    def page(
        self, *, status: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Race]]:
        """Your races, most recently joined first."""
        query = {"status": status, "limit": limit, "cursor": cursor}
        return Call(Page[Race], "GET", "/me/races", query)

    all = every(page, Race)


class Leaderboards(Namespace[Owner]):
    @operation
    def page(
        self,
        passes: Passes = 3,
        board: str | None = None,
        *,
        period: str | None = None,
        date: dt.date | None = None,
        seed: Seed | None = None,
        players: str | None = None,
        around: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Call[models.Leaderboard]:
        """`board` is `fastest`, `fewest_moves`, `wins`, `streak`, `rating`, `daily` or `deal`."""
        which = {"board": board, "period": period, "date": date, "seed": seed, "players": players}
        window = {"around": around, "limit": limit, "cursor": cursor}
        return Call(models.Leaderboard, "GET", f"/leaderboards/{segment(passes)}", which | window)

    all = every(page, models.Entry)
