"""What one socket's messages mean, and the reply to each."""

from collections.abc import Awaitable, Callable

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.budget import Budget
from pyramid_solitaire.api.socket.watches import (
    EventsWatch,
    GameWatch,
    RaceWatch,
    TablesWatch,
    Watch,
)
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.players.tokens import Caller, banned_error
from pyramid_solitaire.races.codes import parse_race_code
from pyramid_solitaire.wire import socket as messages
from pyramid_solitaire.wire.errors import (
    InvalidRequestError,
    LimitReachedError,
    RateLimitedError,
    StaleVersionError,
    UnauthorizedError,
)

MAX_WATCHES = 50

_EVENTS, _TABLES = "/events", "/tables"


class Conversation:
    def __init__(
        self,
        parts: Services,
        budget: Budget,
        origin: str,
        on_change: Callable[[Watch], None],
        on_revoked: Callable[[], None],
        on_turned_away: Callable[[], None],
    ) -> None:
        self._parts = parts
        self._budget = budget
        self._origin = origin
        self._on_change = on_change
        self._on_revoked = on_revoked
        self._on_turned_away = on_turned_away
        self._caller: Caller | None = None
        self._out_of_step: set[str] = set()
        self.watches: dict[str, Watch] = {}
        self.greeted = False

    def answer(self, message: messages.FromClient) -> Awaitable[messages.FromServer]:
        if isinstance(message, messages.MoveMessage) and self._caller:
            return self._move(self._caller, message)
        return self._answer_other(message)

    async def _answer_other(self, message: messages.FromClient) -> messages.FromServer:
        await self._parts.limiter.take_turn(self._budget.address)
        first_hello = isinstance(message, messages.HelloMessage) and not self.greeted
        self._budget.charge_message(first_hello=first_hello)
        match message:
            case messages.HelloMessage():
                return await self._hello(message.token)
            case messages.DealMessage() if self._caller:
                return await self._deal(self._caller, message)
            case messages.PingMessage():
                return messages.PongMessage(server_time=wire.timestamp(self._parts.clock()))
            case messages.WatchMessage() if self.greeted:
                return await self._watch(message)
            case messages.UnwatchMessage() if self.greeted:
                self._unwatch(_subject(message))
                return messages.OkMessage()
        raise self._needs_token()

    def end(self) -> None:
        for subject in list(self.watches):
            self._unwatch(subject)
        self._budget.sign_out()
        if self._caller:
            self._parts.token_watches.unwatch(self._caller.token_id, self._on_revoked)

    async def _hello(self, token: str | None) -> messages.WelcomeMessage:
        if self.greeted:
            raise InvalidRequestError("This socket has already said hello")
        if token is not None:
            budget = self._budget
            try:
                caller = await self._parts.callers.identify(
                    token, budget.address, budget.charge_hello
                )
                budget.sign_in(caller.id)
            except UnauthorizedError:
                self._on_revoked()
                raise
            except RateLimitedError:
                self._on_turned_away()
                raise
            self._caller = caller
            self._parts.token_watches.watch(caller, self._on_revoked)
        self.greeted = True
        return messages.WelcomeMessage(
            player=self._caller.player if self._caller else None,
            server_time=wire.timestamp(self._parts.clock()),
        )

    def _require_play(self, caller: Caller) -> None:
        caller.require("play")
        if caller.token_id in self._parts.token_watches.banned:
            raise banned_error()

    async def _deal(self, caller: Caller, message: messages.DealMessage) -> messages.GameMessage:
        await self._parts.limiter.check(limits.NEW_GAMES.by_player, caller.id)
        self._require_play(caller)
        game, _ = await self._parts.dealer.deal(caller.id, message)
        return messages.GameMessage(game=game_view(game, self._parts.clock()))

    async def _move(self, caller: Caller, message: messages.MoveMessage) -> messages.FromServer:
        parts, player_id, game_id = self._parts, caller.id, message.game_id
        parts.limiter.check_here(limits.MOVES, player_id)
        self._require_play(caller)
        if game_id in self._out_of_step:
            # Its queued moves were meant for positions that never came about.
            game = await parts.game_watches.read(player_id, game_id)
            raise StaleVersionError(
                "An earlier move was stale; send `watch` for this game before moving again",
                game_view(game, parts.clock()),
            )
        try:
            game = await parts.referee.move(player_id, game_id, message.move, message.version)
        except StaleVersionError:
            self._out_of_step.add(game_id)
            raise
        if game.race_code and game.race_code not in self.watches:
            parts.presence.note_request(game.race_code, player_id)
        short = message.short and game.version == message.version + 1 and not game.end_reason
        if isinstance(watch := self.watches.get(game_id), GameWatch):
            watch.note_move(game, short=short)
        if short:
            waste = game.position.waste
            return messages.MovedMessage(
                version=game.version, waste_top=waste[-1] if waste else None
            )
        # A game with a move is dealt, whatever the time.
        return messages.GameMessage(game=game_view(game, game.started_at))

    async def _watch(self, message: messages.WatchMessage) -> messages.FromServer:
        subject = _subject(message)
        if message.after is not None and not message.events:
            raise InvalidRequestError("this goes with `events`", "after")
        if message.changes and (message.race_code is None or message.tables):
            raise InvalidRequestError("this goes with `race_code` alone", "changes")
        self._budget.charge_watch()
        old = self.watches.get(subject)
        if old is None:
            if len(self.watches) >= MAX_WATCHES:
                raise LimitReachedError(f"A socket has at most {MAX_WATCHES} watches; unwatch one")
            self._budget.take_watch()
        try:
            watch = self.watches[subject] = await self._begin_watch(message, subject)
        finally:
            if subject not in self.watches:
                self._budget.give_back_watch()
        if old:
            old.stop()
        reply = watch.snapshot()
        if isinstance(reply, messages.GameMessage) and self._caller:
            self._parts.presence.note_game_shown(self._caller.id, reply.game)
        return reply

    def _unwatch(self, subject: str) -> None:
        if watch := self.watches.pop(subject, None):
            watch.stop()
            self._budget.give_back_watch()

    async def _begin_watch(self, message: messages.WatchMessage, subject: str) -> Watch:
        parts = self._parts
        watch: Watch
        viewer_id = self._caller.id if self._caller else None
        if message.tables:
            watch = TablesWatch(parts, subject.removesuffix(_TABLES), viewer_id, self._on_change)
            await watch.begin()
        elif message.race_code is not None:
            watch = RaceWatch(
                parts.race_watches,
                parts.clock,
                viewer_id,
                self._origin,
                self._on_change,
                changes=message.changes,
            )
            await watch.begin(subject)
        elif self._caller and message.events:
            watch = EventsWatch(parts.event_watches, self._on_change)
            await watch.begin(self._caller, message.after)
        elif self._caller:
            game = await parts.game_watches.read(self._caller.id, subject)
            watch = GameWatch(parts.game_watches, parts.clock, game, self._on_change)
            self._out_of_step.discard(subject)
        else:
            raise self._needs_token()
        return watch

    def _needs_token(self) -> UnauthorizedError:
        if self.greeted:
            return UnauthorizedError("A socket without a token can only watch races")
        return UnauthorizedError('Send {"type": "hello", "token": "..."} first')


def _subject(message: messages.WatchMessage | messages.UnwatchMessage) -> str:
    if (message.game_id is not None) + (message.race_code is not None) + message.events != 1:
        raise InvalidRequestError("Give one of game_id, race_code and events")
    if message.race_code is not None:
        return parse_race_code(message.race_code) + (_TABLES if message.tables else "")
    if message.tables:
        raise InvalidRequestError("this goes with `race_code`", "tables")
    return _EVENTS if message.game_id is None else message.game_id
