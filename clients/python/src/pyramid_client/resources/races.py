"""Races and their series."""

import datetime as dt
from collections.abc import Sequence
from types import NoneType

from pyramid_client import models
from pyramid_client._calls import Call, Proof, csv_of, segment
from pyramid_client._keys import code_of, id_if_any, id_of
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.errors import ForbiddenError, NotFoundError
from pyramid_client.models import Club, Game, Page, Player, Race, Replay, Series
from pyramid_client.resources.games import Passes, Seed


def _path(race: Race | str) -> str:
    return f"/races/{segment(code_of(race))}"


def _act(race: Race | str, action: str, **form: object) -> Call[Race]:
    return Call(Race, "POST", f"{_path(race)}/{action}", form)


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
        format: str | None = None,
        title: str | None = None,
        rounds: int | None = None,
        seated: bool | None = None,
        scheduled_for: dt.datetime | str | None = None,
        rated: bool | None = None,
        locked: bool | None = None,
        allow_bots: bool | None = None,
        listed: bool | None = None,
        open_tables: bool | None = None,
        difficulty: str | None = None,
        rivals: Sequence[int] | None = None,
        ghosts: Sequence[Game | Replay | str] | None = None,
        club_id: Club | str | None = None,
    ) -> Call[Race]:
        """Opens a race with you as its host.

        `start` is `together` or `anytime`, and `format` is `single`, `party` or `event`.
        `scheduled_for` needs a time zone. `rivals` are the computer's levels, from 1 to 5, and
        `ghosts` are ended games on one deal, which the race then takes. With `club_id`, the club's
        members are told and only they race; lest they are told twice, it is not resent in doubt.
        """
        form = {"passes": passes, "seed": seed, "start": start}
        limits = {"time_limit_s": time_limit_s, "max_players": max_players}
        series = {"format": format, "title": title, "rounds": rounds}
        lobby = {"seated": seated, "scheduled_for": scheduled_for, "rated": rated}
        access = {"locked": locked, "allow_bots": allow_bots, "listed": listed}
        fields = {**form, **limits, **series, **lobby, **access, "open_tables": open_tables}
        recordings = {"rivals": rivals, "ghosts": ghosts and [id_of(game) for game in ghosts]}
        more = {"difficulty": difficulty, "club_id": id_if_any(club_id)}
        return Call(Race, "POST", "/races", fields | recordings | more, once=club_id is not None)

    @operation
    def quick(self, passes: Passes | None = None, *, opponents: str | None = None) -> Call[Race]:
        """Seats you among whoever else is waiting. Watch the race, and it starts by itself.

        If nobody comes you race the computer, unless `opponents` is `people`.
        """
        return Call(Race, "POST", "/races/quick", {"passes": passes, "opponents": opponents})

    @operation
    def activity(self) -> Call[models.Activity]:
        """How many people are online, racing and waiting."""
        return Call(models.Activity, "GET", "/activity")

    @operation
    def update(
        self,
        race: Race | str,
        *,
        title: str | None = None,
        locked: bool | None = None,
        host_id: Player | str | None = None,
        passes: Passes | None = None,
        seed: Seed | None = None,
        time_limit_s: int | None = None,
        max_players: int | None = None,
        rounds: int | None = None,
        seated: bool | None = None,
        scheduled_for: dt.datetime | str | None = None,
        rated: bool | None = None,
        allow_bots: bool | None = None,
        listed: bool | None = None,
        open_tables: bool | None = None,
        difficulty: str | None = None,
        rivals: Sequence[int] | None = None,
    ) -> Call[Race]:
        """Changes your series' current round. After its lobby, only the first three can change.

        "" clears `title`, `seed`, `scheduled_for` or `difficulty`, and 0 clears `rounds`. Even a
        change of nothing puts a party's `takeover_at` off.
        """
        heir = id_if_any(host_id)
        fields = {
            "title": title, "locked": locked, "host_id": heir, "passes": passes, "seed": seed,
            "time_limit_s": time_limit_s, "max_players": max_players, "rounds": rounds,
            "seated": seated, "scheduled_for": scheduled_for, "rated": rated,
            "allow_bots": allow_bots, "listed": listed, "open_tables": open_tables,
            "difficulty": difficulty, "rivals": rivals,
        }  # fmt: skip
        # Whoever has handed over is refused a second time, as no longer the host.
        return Call(
            Race,
            "PATCH",
            _path(race),
            fields,
            done_if=ForbiddenError if heir else None,
            proof=Proof(
                Call(Race, "GET", _path(race)), lambda now: now if now.host_id == heir else None
            ),
        )

    @operation
    def get(self, race: Race | str) -> Call[Race]:
        return Call(Race, "GET", _path(race))

    @operation
    def csv(self, race: Race | str) -> Call[bytes]:
        """Its results for a spreadsheet, ready to save."""
        return csv_of(_path(race))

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
        """The follow-up race, with you seated. An event's host who sat out stays unseated."""
        return _act(race, "rematch")

    @operation
    def next(self, race: Race | str) -> Call[Race]:
        """Opens the round after this one, seats its racers who are still there, and starts it."""
        return _act(race, "next")

    @operation
    def remove_player(self, race: Race | str, player: Player | str) -> Call[None]:
        """Removes a player from your race, and bars them from its later rounds."""
        return Call(NoneType, "DELETE", f"{_path(race)}/players/{segment(id_of(player))}")

    @operation
    def lift_bar(self, race: Race | str, player: Player | str) -> Call[None]:
        """Lets a player whom you removed join again."""
        path = f"{_path(race)}/bars/{segment(id_of(player))}"
        return Call(NoneType, "DELETE", path, done_if=NotFoundError)

    @operation
    def invite(self, race: Race | str, player: Player | str) -> Call[Race]:
        """For a friend, or a player who takes anyone's invitation. It keeps them no seat."""
        return _act(race, "invite", player_id=id_of(player))

    @operation
    def decline(self, race: Race | str) -> Call[Race]:
        """Turns an invitation down."""
        return _act(race, "decline")

    @operation
    def tables(self, race: Race | str) -> Call[models.Tables]:
        """Every racer's cards: with `open_tables`, or once your own game in it has ended."""
        return Call(models.Tables, "GET", f"{_path(race)}/tables")

    @operation
    def page(
        self, *, status: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Race]]:
        """Your races, most recently joined first."""
        query = {"status": status, "limit": limit, "cursor": cursor}
        return Call(Page[Race], "GET", "/me/races", query)

    all = every(page, Race)


class ListedRaces(Namespace[Owner]):
    @operation
    def page(
        self, *, passes: Passes | None = None, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[Race]]:
        """The races that their hosts have listed, and that are open or running."""
        query = {"passes": passes, "limit": limit, "cursor": cursor}
        return Call(Page[Race], "GET", "/races", query)

    all = every(page, Race)


class RaceSeries(Namespace[Owner]):
    @operation
    def get(self, race: Race | Series | str) -> Call[Series]:
        """The running score, by any of its races."""
        return Call(Series, "GET", f"/series/{segment(code_of(race))}")

    @operation
    def csv(self, race: Race | Series | str) -> Call[bytes]:
        """Its standings for a spreadsheet, ready to save."""
        return csv_of(f"/series/{segment(code_of(race))}")

    @operation
    def close(self, race: Race | Series | str) -> Call[Series]:
        """Finishes your series. A round under way is played out, and a lobby is cancelled."""
        return Call(Series, "POST", f"/series/{segment(code_of(race))}/close")
