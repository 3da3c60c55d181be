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
    Game,
    GameConflictError,
    Race,
    Socket,
    UnreachableError,
)
from pyramid_client.terminal.links import link_to
from pyramid_client.terminal.polling import Polling


class Action(NamedTuple):
    label: str
    run: Callable[[], object]


class Table:
    def __init__(self, client: Client, socket: Socket | Polling) -> None:
        self._client, self._socket = client, socket
        self._clock = socket.ping(), time.monotonic()
        self._resigning = False
        self.game: Game | None = None
        self.race: Race | None = None
        self.notice = ""
        self.hinted: str | None = None

    @property
    def now(self) -> dt.datetime:
        """The server's time, whatever this device's clock says."""
        told, heard_at = self._clock
        return told + dt.timedelta(seconds=time.monotonic() - heard_at)

    @property
    def connected(self) -> bool:
        return self._socket.connected

    def invitation(self, race: Race) -> str:
        return link_to(race, self._client.url)

    def sit_at(self, game: Game) -> None:
        game = self._socket.watch_game(game)
        self._clear()
        self.game = game

    def enter(self, race: Race) -> None:
        race = self._socket.watch_race(race)
        self._clear()
        self.race = race

    def join(self, code: str) -> None:
        try:
            self.enter(self._client.races.join(code))
        except ConflictError as refusal:
            self.enter(self._client.races.get(code))
            self.notice = f"{refusal.detail}, so you are watching."

    def catch_up(self) -> None:
        with suppress(TimeoutError):
            while True:
                self._show(self._socket.receive(timeout_s=0))
        if self.race and self.race.my_game_id and not self.game and self.connected:
            with suppress(UnreachableError):  # The next frame tries again.
                self.game = self._socket.watch_game(self.race.my_game_id)

    def removals(self) -> dict[str, str]:
        """By key. Eight open cards allow sixteen pairs at the very most."""
        moves = self.game.legal_moves if self.game else []
        taking = (move for move in moves if move not in ("draw", "recycle"))
        return dict(zip("123456789abcdefg", taking, strict=False))

    def actions(self) -> dict[str, Action]:
        """What can be done now, by key, besides removing cards."""
        game, race, races = self.game, self.race, self._client.races
        actions = {}
        if game and game.status == "playing":
            for move in {"draw", "recycle"}.intersection(game.legal_moves):
                actions[" "] = Action(move, partial(self._move, game, move))
            if game.kind == "practice":
                if game.moves:
                    actions["u"] = Action("undo", partial(self._move, game, "undo"))
                actions["h"] = Action("hint", partial(self._hint, game))
            actions["x"] = Action("resign", partial(self._resign, game))
        if race and race.can_start:
            actions["s"] = Action("start", partial(races.start, race))
        if race and race.me and race.status == "lobby":
            ready = not race.me.ready
            label = "ready" if ready else "not ready"
            actions["r"] = Action(label, partial(races.ready, race, ready=ready))
        if race and race.over and race.me:
            label = "join the rematch" if race.rematch_code else "rematch"
            actions["n"] = Action(label, lambda: self.enter(races.rematch(race)))
        elif game and not race and (game.over or game.stuck):
            kind = "ranked" if game.kind == "ranked" else "practice"
            deal = partial(self._client.games.create, kind, passes=game.passes)
            actions["n"] = Action(f"new {kind} game", lambda: self.sit_at(deal()))
        return actions

    def press(self, key: str) -> None:
        self.notice, self.hinted = "", None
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

    def _resign(self, game: Game) -> None:
        if self._resigning:
            self._show(self._client.games.resign(game))
        else:
            self.notice = "Press x again to resign."
        self._resigning = not self._resigning

    def _show(self, snapshot: Game | Race) -> None:
        if isinstance(snapshot, Race):
            self.race = snapshot
        elif self.game and snapshot.version >= self.game.version:
            self.game = snapshot

    def _clear(self) -> None:
        # Without a reply the socket drops the watch all the same.
        if self.game:
            with suppress(UnreachableError):
                self._socket.unwatch_game(self.game)
        if self.race:
            with suppress(UnreachableError):
                self._socket.unwatch_race(self.race)
        self.game = self.race = None
