"""The state of the screen: the open game or race, and what each key does."""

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
from pyramid_client.terminal.followed_race import FollowedRace, current_round
from pyramid_client.terminal.links import race_link
from pyramid_client.terminal.polling import Polling
from pyramid_client.terminal.ranked_result import describe_skill
from pyramid_client.terminal.review import describe_review

_NO_HINT_NOTICE = "No hints until the ranked game, daily or race with this pyramid is over."


class Action(NamedTuple):
    label: str
    run: Callable[[], object]


class Table:
    def __init__(self, client: Client, socket: Socket | Polling) -> None:
        self._client, self._socket = client, socket
        self._time_sample = socket.ping(), time.monotonic()
        self._key_to_confirm: str | None = None
        self._join_error = ""
        self.game: Game | None = None
        self.followed: FollowedRace | None = None
        self.invitation: Event | None = None
        self.invitation_club: str | None = None
        """The club's name, if `invitation` announces a club's new race."""
        self.player_id = client.me.get().id
        self.difficulty: str | None = None
        """The difficulty to request for new practice deals."""
        self.notice = ""
        self.hinted_move: str | None = None
        self.skill_lines: list[str] | None = None
        """What the ended ranked game made of the skill score. None until that is fetched."""
        if isinstance(socket, Socket):
            invitations = client.events.invitations()
            self.invitation = invitations.items[-1] if invitations.items else None
            socket.watch_events(invitations.after)

    @property
    def race(self) -> Race | None:
        return self.followed.race if self.followed else None

    @property
    def now(self) -> dt.datetime:
        """The server's time, whatever this device's clock says."""
        server_time, sampled_at = self._time_sample
        return server_time + dt.timedelta(seconds=time.monotonic() - sampled_at)

    @property
    def connected(self) -> bool:
        return self._socket.connected

    @property
    def spectator_notice(self) -> str:
        race = self.race
        watching = self._join_error and race and not (race.over or race.me)
        return f"{self._join_error}, so you are watching." if watching else ""

    def share_link(self, race: Race) -> str:
        return race_link(race, self._client.url)

    def deal(
        self, kind: str, *, passes: str | None, seed: str | None = None, difficulty: str | None
    ) -> None:
        # A hard deal can take longer to find than the table's socket waits for a reply.
        deal = self._client.games.create if difficulty == "hard" else self._socket.deal
        self.open_game(deal(kind, passes=passes, seed=seed, difficulty=difficulty))

    def open_game(self, game: Game) -> None:
        game = self._socket.watch_game(game)
        self._clear()
        self.game = game

    def open_race(self, race: Race) -> None:
        followed = FollowedRace(self._client, self._socket, race)
        self._clear(keep=race)
        self.followed = followed

    def join(self, code: str) -> None:
        race = current_round(self._client, code)
        organising = race.format == "event" and race.host_id == self.player_id
        try:
            self.open_race(race if organising else self._client.races.join(race))
        except (ConflictError, ForbiddenError) as error:
            self.open_race(race)
            self._join_error = error.detail

    def race_ghosts(self, game_ids: list[str]) -> bool:
        """Starts a race against the ghosts of these games. Returns False if that is refused."""
        races = self._client.races
        try:
            self.open_race(races.start(races.create(format="party", ghosts=game_ids)))
        except (NotFoundError, ConflictError, ForbiddenError, InvalidRequestError) as error:
            self.notice = f"{error.detail}."
            return False
        return True

    def refresh(self) -> None:
        with suppress(TimeoutError):
            while True:
                self._apply(self._socket.receive(timeout_s=0))
        if not self.connected:
            return
        with suppress(UnreachableError, RetryLaterError):  # The next frame tries again.
            if self.followed and (next_race := self.followed.refresh()):
                self.notice = ""
                self.open_race(next_race)
            if self.race and self.race.my_game_id and not self.game:
                self.game = self._socket.watch_game(self.race.my_game_id)
            game = self.game
            if game and game.beaten is not None and not game.held and self.skill_lines is None:
                self.skill_lines = describe_skill(self._client, game)

    def removals(self) -> dict[str, str]:
        """Maps keys to the legal removals. Eight exposed cards allow at most sixteen pairs."""
        moves = self.game.legal_moves if self.game else []
        removals = (move for move in moves if move not in ("draw", "recycle"))
        return dict(zip("123456789abcdefg", removals, strict=False))

    def actions(self) -> dict[str, Action]:
        """Maps keys to the available actions, other than removals."""
        game, race = self.game, self.race
        actions = {}
        if game and game.status == "playing":
            for move in {"draw", "recycle"}.intersection(game.legal_moves):
                actions[" "] = Action(move, partial(self._move, game, move))
            if game.kind == "practice":
                if game.moves:
                    actions["u"] = Action("undo", partial(self._move, game, "undo"))
                actions["h"] = Action("hint", partial(self._hint, game))
            actions["x"] = self._confirmed("x", "resign", partial(self._resign, game))
        elif game and game.over and game.moves:
            actions["v"] = Action("review", partial(self._review, game))
        if self.invitation and not (game and game.kind != "practice" and not game.over):
            actions["j"] = Action(
                "join it" if self.invitation_club else "accept the invitation",
                self._accept_invitation,
            )
        if self.followed:
            actions |= self._race_actions(self.followed)
        if game and not race and (game.over or game.stuck):
            kind = "ranked" if game.kind == "ranked" else "practice"
            difficulty = self.difficulty if kind == "practice" else None
            deal = partial(self.deal, kind, passes=game.passes, difficulty=difficulty)
            actions["n"] = Action(f"new {kind} game", deal)
        return actions

    def _race_actions(self, followed: FollowedRace) -> dict[str, Action]:
        race, races, actions = followed.race, self._client.races, {}
        if race.format == "quick":
            find_race = partial(races.quick, race.passes, opponents=race.opponents)
            idle = race.over or not race.me
            return {"n": Action("find a race", lambda: self.open_race(find_race()))} if idle else {}
        if race.over and race.ghosts and len(race.players) == len(race.ghosts) + 1:
            return {"n": Action("race it again", partial(self.race_ghosts, race.ghosts))}
        if race.removed:
            return {}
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
        if hosting and race.starts_at and not (race.over or race.closed_at):
            actions["k"] = self._confirmed("k", "close the race", partial(races.close, race))
        more_rounds = race.series.round != race.rounds and not (
            followed.series and followed.series.finished
        )
        if race.status == "finished" and event and hosting and more_rounds:
            actions["n"] = Action("next round", lambda: self.open_race(races.next(race)))
        elif race.over and (hosting or race.rematch_code or not event):
            label = "join the rematch" if race.rematch_code else "rematch"
            actions["n"] = Action(label, lambda: self.open_race(races.rematch(race)))
        if race.status == "finished" and hosting and followed.series and more_rounds:
            actions["z"] = Action("finish the series", partial(self._client.series.close, race))
        return actions

    def press(self, key: str) -> None:
        self.notice, self._join_error, self.hinted_move = "", "", None
        if key != self._key_to_confirm:
            self._key_to_confirm = None
        try:
            if self.game and (move := self.removals().get(key)):
                self._move(self.game, move)
            elif action := self.actions().get(key):
                action.run()
        except ApiError as error:
            self.notice = error.detail
            if isinstance(error, GameConflictError):
                self._apply(error.game)
        except UnreachableError as error:
            self.notice = str(error)

    def leave(self) -> None:
        """Gives up a seat in a lobby. A game stays open, so that the player can return."""
        if self.race and self.race.me and self.race.status == "lobby":
            self._client.races.leave(self.race)

    def _accept_invitation(self) -> None:
        invitation, self.invitation = self.invitation, None
        assert invitation
        assert invitation.race_code
        self.leave()
        self.join(invitation.race_code)

    def _move(self, game: Game, move: str) -> None:
        self._apply(self._socket.move(game, move))

    def _hint(self, game: Game) -> None:
        try:
            hint = self._client.games.hint(game)
        except ApiError as error:
            if error.code != "not_revealed":
                raise
            self.notice = _NO_HINT_NOTICE
            return
        self.hinted_move = hint.move
        if hint.undo_count:
            self.notice = f"The win is gone; undo {hint.undo_count} to get it back."
        elif not hint.move:
            unwinnable = hint.verdict == "unwinnable"
            self.notice = "This deal cannot be won." if unwinnable else "The solver could not tell."

    def _review(self, game: Game) -> None:
        self.notice = describe_review(self._client.games.analysis(game))

    def _resign(self, game: Game) -> None:
        self._apply(self._client.games.resign(game))

    def _confirmed(self, key: str, label: str, run: Callable[[], object]) -> Action:
        """An action that runs on the second press of its key."""

        def press() -> None:
            if self._key_to_confirm == key:
                self._key_to_confirm = None
                run()
            else:
                self._key_to_confirm, self.notice = key, f"Press {key} again to {label}."

        return Action(label, press)

    def _apply(self, update: object) -> None:
        if isinstance(update, Race) and self.followed:
            self.followed.update(update)
        elif isinstance(update, Game) and self.game and update.version >= self.game.version:
            self.game = update
        elif isinstance(update, Event) and update.type == "invited":
            self.invitation, self.invitation_club = update, None
        elif isinstance(update, Event) and update.type == "club_race" and update.club_id:
            self.invitation, self.invitation_club = update, "your club"
            with suppress(ApiError, UnreachableError):
                self.invitation_club = self._client.clubs.get(update.club_id).name
        elif isinstance(update, Event) and update.type == "removed":
            if self.invitation and self.invitation.race_code == update.race_code:
                self.invitation = None
            # The race on the screen says so itself, and only until the host undoes it.
            if not (self.race and self.race.current_code == update.race_code):
                self.notice = f"The host has removed you from race {update.race_code}."

    def _clear(self, keep: Race | None = None) -> None:
        if self.game:
            with suppress(UnreachableError):  # The socket forgets the watch anyway.
                self._socket.unwatch_game(self.game)
        if self.followed:
            self.followed.close(keep)
        self.game = self.followed = self.skill_lines = None
        self._join_error = ""
