"""What is on the table, and what each key does there."""

import datetime as dt
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pyramid_client import (
    ApiError,
    Client,
    ConflictError,
    Event,
    ForbiddenError,
    Game,
    GameConflictError,
    InvalidRequestError,
    NotFoundError,
    Race,
    RetryLaterError,
    Socket,
    UnreachableError,
)
from pyramid_client.terminal.evening import Evening, current_round
from pyramid_client.terminal.links import link_to
from pyramid_client.terminal.polling import Polling

_FAULTLESS = {
    "unlucky": "Unlucky: no move was wrong, on the cards that you had seen.",
    "unfinished": "No move was wrong, and it could still be won.",
}


class Action(NamedTuple):
    label: str
    run: Callable[[], object]


class Table:
    def __init__(self, client: Client, socket: Socket | Polling) -> None:
        self._client, self._socket = client, socket
        self._clock = socket.ping(), time.monotonic()
        self._resigning = False
        self._seat_refusal = ""
        self.game: Game | None = None
        self.evening: Evening | None = None
        self.invited: Event | None = None
        self.invited_club: str | None = None
        """Its name, if the invitation is a club's new race."""
        self.player_id = client.me.get().id
        self.difficulty: str | None = None
        """What the player asks of new practice deals."""
        self.notice = ""
        self.hinted: str | None = None
        if isinstance(socket, Socket):
            open_now = client.events.invitations()
            self.invited = open_now.items[-1] if open_now.items else None
            socket.watch_events(open_now.after)

    @property
    def race(self) -> Race | None:
        return self.evening.race if self.evening else None

    @property
    def now(self) -> dt.datetime:
        """The server's time, whatever this device's clock says."""
        told, heard_at = self._clock
        return told + dt.timedelta(seconds=time.monotonic() - heard_at)

    @property
    def connected(self) -> bool:
        return self._socket.connected

    @property
    def why_watching(self) -> str:
        race = self.race
        watching = self._seat_refusal and race and not (race.over or race.me)
        return f"{self._seat_refusal}, so you are watching." if watching else ""

    def invitation(self, race: Race) -> str:
        return link_to(race, self._client.url)

    def sit_at(self, game: Game) -> None:
        game = self._socket.watch_game(game)
        self._clear()
        self.game = game

    def enter(self, race: Race) -> None:
        evening = Evening(self._client, self._socket, race)
        self._clear(keeping=race)
        self.evening = evening

    def join(self, code: str) -> None:
        race = current_round(self._client, code)
        organising = race.format == "event" and race.host_id == self.player_id
        try:
            self.enter(race if organising else self._client.races.join(race))
        except (ConflictError, ForbiddenError) as refusal:
            self.enter(race)
            self._seat_refusal = refusal.detail

    def race_ghosts(self, game_ids: list[str]) -> bool:
        """False if they cannot be raced."""
        races = self._client.races
        try:
            self.enter(races.start(races.create(format="party", ghosts=game_ids)))
        except (NotFoundError, ConflictError, ForbiddenError, InvalidRequestError) as refusal:
            self.notice = f"{refusal.detail}."
            return False
        return True

    def catch_up(self) -> None:
        with suppress(TimeoutError):
            while True:
                self._show(self._socket.receive(timeout_s=0))
        if not self.connected:
            return
        with suppress(UnreachableError, RetryLaterError):  # The next frame tries again.
            if self.evening and (following := self.evening.catch_up()):
                self.notice = ""
                self.enter(following)
            if self.race and self.race.my_game_id and not self.game:
                self.game = self._socket.watch_game(self.race.my_game_id)

    def removals(self) -> dict[str, str]:
        """By key. Eight open cards allow sixteen pairs at the very most."""
        moves = self.game.legal_moves if self.game else []
        taking = (move for move in moves if move not in ("draw", "recycle"))
        return dict(zip("123456789abcdefg", taking, strict=False))

    def actions(self) -> dict[str, Action]:
        """What can be done now, by key, besides removing cards."""
        game, race = self.game, self.race
        actions = {}
        if game and game.status == "playing":
            for move in {"draw", "recycle"}.intersection(game.legal_moves):
                actions[" "] = Action(move, partial(self._move, game, move))
            if game.kind == "practice":
                if game.moves:
                    actions["u"] = Action("undo", partial(self._move, game, "undo"))
                actions["h"] = Action("hint", partial(self._hint, game))
            actions["x"] = Action("resign", partial(self._resign, game))
        elif game and game.over and game.moves:
            actions["v"] = Action("review", partial(self._review, game))
        if self.invited and not (game and game.kind != "practice" and not game.over):
            actions["j"] = Action(
                "join it" if self.invited_club else "accept the invitation", self._accept
            )
        if self.evening:
            actions |= self._race_actions(self.evening)
        if game and not race and (game.over or game.stuck):
            kind = "ranked" if game.kind == "ranked" else "practice"
            asked = self.difficulty if kind == "practice" else None
            deal = partial(self._client.games.create, kind, passes=game.passes, difficulty=asked)
            actions["n"] = Action(f"new {kind} game", lambda: self.sit_at(deal()))
        return actions

    def _race_actions(self, evening: Evening) -> dict[str, Action]:
        race, races, actions = evening.race, self._client.races, {}
        if race.format == "quick":
            again = partial(races.quick, race.passes, opponents=race.opponents)
            idle = race.over or not race.me
            return {"n": Action("find a race", lambda: self.enter(again()))} if idle else {}
        if race.over and race.ghosts and len(race.players) == len(race.ghosts) + 1:
            return {"n": Action("race it again", partial(self.race_ghosts, race.ghosts))}
        hosting, event = race.host_id == self.player_id, race.format == "event"
        if race.can_start:
            actions["s"] = Action("start", partial(races.start, race))
        if race.me and race.status == "lobby":
            ready = not race.me.ready
            label = "ready" if ready else "not ready"
            actions["r"] = Action(label, partial(races.ready, race, ready=ready))
        elif race.status == "lobby":
            actions["n"] = Action("take a seat", partial(races.join, race))
        if hosting and race.takeover_at:
            actions["w"] = Action("wait for me", partial(races.update, race))
        if hosting and race.status == "lobby":
            lock = partial(races.update, race, locked=not race.locked)
            actions["l"] = Action("unlock" if race.locked else "lock", lock)
        more_rounds = race.series.round != race.rounds and not (
            evening.series and evening.series.finished
        )
        if race.status == "finished" and event and hosting and more_rounds:
            actions["n"] = Action("next round", lambda: self.enter(races.next(race)))
        elif race.over and (hosting or race.rematch_code or not event):
            label = "join the rematch" if race.rematch_code else "rematch"
            actions["n"] = Action(label, lambda: self.enter(races.rematch(race)))
        if race.status == "finished" and hosting and evening.series and more_rounds:
            actions["z"] = Action("finish the series", partial(self._client.series.close, race))
        return actions

    def press(self, key: str) -> None:
        self.notice, self._seat_refusal, self.hinted = "", "", None
        self._resigning &= key == "x"
        try:
            if self.game and (move := self.removals().get(key)):
                self._move(self.game, move)
            elif action := self.actions().get(key):
                action.run()
        except ApiError as refusal:
            self.notice = refusal.detail
            if isinstance(refusal, GameConflictError):
                self._show(refusal.game)
        except UnreachableError as error:
            self.notice = str(error)

    def leave(self) -> None:
        """A seat in a lobby is given up. A game stays open, to come back to."""
        if self.race and self.race.me and self.race.status == "lobby":
            self._client.races.leave(self.race)

    def _accept(self) -> None:
        invited, self.invited = self.invited, None
        assert invited
        assert invited.race_code
        self.leave()
        self.join(invited.race_code)

    def _move(self, game: Game, move: str) -> None:
        self._show(self._socket.move(game, move))

    def _hint(self, game: Game) -> None:
        hint = self._client.games.hint(game)
        self.hinted = hint.move
        if hint.undo_count:
            self.notice = f"The win is gone; undo {hint.undo_count} to get it back."
        elif not hint.move:
            hopeless = hint.verdict == "unwinnable"
            self.notice = "This deal cannot be won." if hopeless else "The solver could not tell."

    def _review(self, game: Game) -> None:
        analysis = self._client.games.analysis(game)
        faults = [one for one in analysis.decisions if one.judgement not in ("best", "good")]
        if worst := max(faults, key=lambda one: one.best_chance - one.chance, default=None):
            self.notice = (
                f"Move {worst.index + 1} cost most: {worst.move} left {worst.chance:.0%}, and "
                f"{worst.best_move} keeps {worst.best_chance:.0%}."
            )
        else:
            self.notice = _FAULTLESS.get(analysis.outcome, "No move was wrong.")

    def _resign(self, game: Game) -> None:
        if self._resigning:
            self._show(self._client.games.resign(game))
        else:
            self.notice = "Press x again to resign."
        self._resigning = not self._resigning

    def _show(self, news: object) -> None:
        if isinstance(news, Race) and self.evening:
            self.evening.hear(news)
        elif isinstance(news, Game) and self.game and news.version >= self.game.version:
            self.game = news
        elif isinstance(news, Event) and news.type == "invited":
            self.invited, self.invited_club = news, None
        elif isinstance(news, Event) and news.type == "club_race" and news.club_id:
            self.invited, self.invited_club = news, "your club"
            with suppress(ApiError, UnreachableError):
                self.invited_club = self._client.clubs.get(news.club_id).name
        elif isinstance(news, Event) and news.type == "removed":
            self.notice = "The host has removed you from the race."

    def _clear(self, keeping: Race | None = None) -> None:
        if self.game:
            with suppress(UnreachableError):  # The socket drops the watch all the same.
                self._socket.unwatch_game(self.game)
        if self.evening:
            self.evening.close(keeping)
        self.game = self.evening = None
        self._seat_refusal = ""
