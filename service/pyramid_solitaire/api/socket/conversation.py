"""Handles one socket's messages, and holds its caller and its watches."""

from collections.abc import Callable

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.limits import SocketLimits
from pyramid_solitaire.api.socket.watches import (
    EventsWatch,
    GameWatch,
    RaceWatch,
    TablesWatch,
    Watch,
)
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.view import game_view, moved_view
from pyramid_solitaire.infra.postgres.batcher import Waiter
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
    __slots__ = (
        "_caller", "_limits", "_move_received_at", "_on_change", "_on_rate_limited", "_on_revoked",
        "_origin", "_services", "_stale_game_ids", "said_hello", "watches",
    )  # fmt: skip

    def __init__(
        self,
        services: Services,
        socket_limits: SocketLimits,
        origin: str,
        on_change: Callable[[Watch], None],
        on_revoked: Callable[[], None],
        on_rate_limited: Callable[[], None],
    ) -> None:
        self._services = services
        self._limits = socket_limits
        self._origin = origin
        self._on_change = on_change
        self._on_revoked = on_revoked
        self._on_rate_limited = on_rate_limited
        self._caller: Caller | None = None
        self._stale_game_ids: set[str] = set()
        self.watches: dict[str, Watch] = {}
        self.said_hello = False

    def submit_move(self, message: messages.MoveMessage, waiter: Waiter[Game | None]) -> bool:
        """Call it first for every move. Unless `waiter` gets a game, go on to `answer`."""
        if not (caller := self._caller):
            return False
        services, player_id = self._services, caller.id
        services.limiter.check_local(limits.MOVES, player_id)
        self._require_may_play(caller)
        self._move_received_at = received_at = services.clock.steady()
        game = services.sessions.cached(message.game_id)
        if not game or game.player_id != player_id or game.id in self._stale_game_ids:
            return False
        now = services.clock.synced(received_at)
        return services.referee.submit(game, message.move, message.version, now, waiter)

    def reply_to_move(self, message: messages.MoveMessage, game: Game) -> messages.FromServer:
        if game.race_code and game.race_code not in self.watches:
            self._services.presence.note_request(game.race_code, game.player_id)
        short = message.short and game.version == message.version + 1 and not game.end_reason
        if isinstance(watch := self.watches.get(game.id), GameWatch):
            watch.note_move(game, short=short)
        if short:
            return moved_view(game)
        # A game that has a move is past its countdown, so any time after its start will do.
        return messages.GameMessage(game=game_view(game, game.started_at))

    async def answer(self, message: messages.FromClient) -> messages.FromServer:
        if isinstance(message, messages.MoveMessage) and self._caller:
            return self.reply_to_move(message, await self._move(self._caller, message))
        first_hello = isinstance(message, messages.HelloMessage) and not self.said_hello
        self._limits.charge_message(first_hello=first_hello)
        match message:
            case messages.HelloMessage():
                return await self._hello(message.token)
            case messages.DealMessage() if self._caller:
                return await self._deal(self._caller, message)
            case messages.PingMessage():
                return messages.PongMessage(server_time=wire.timestamp(self._services.clock()))
            case messages.WatchMessage() if self.said_hello:
                return await self._watch(message)
            case messages.UnwatchMessage() if self.said_hello:
                self._unwatch(_watch_key(message))
                return messages.OkMessage()
        raise self._unauthorized_error()

    def end(self) -> None:
        for key in list(self.watches):
            self._unwatch(key)
        if self._caller:
            self._services.token_watches.unwatch(self._caller.token_id, self._on_revoked)

    async def _hello(self, token: str | None) -> messages.WelcomeMessage:
        if self.said_hello:
            raise InvalidRequestError("This socket has already said hello")
        if token is not None:
            try:
                caller = await self._services.authenticator.identify(
                    token, self._limits.address, self._limits.charge_hello
                )
                self._limits.sign_in(caller.id)
            except UnauthorizedError:
                self._on_revoked()
                raise
            except RateLimitedError:
                self._on_rate_limited()
                raise
            self._caller = caller
            self._services.token_watches.watch(caller, self._on_revoked)
        self.said_hello = True
        return messages.WelcomeMessage(
            player=self._caller.player if self._caller else None,
            server_time=wire.timestamp(self._services.clock()),
        )

    def _require_may_play(self, caller: Caller) -> None:
        caller.require("play")
        if caller.token_id in self._services.token_watches.banned:
            raise banned_error()

    async def _deal(self, caller: Caller, message: messages.DealMessage) -> messages.GameMessage:
        await self._services.limiter.check(limits.NEW_GAMES.by_player, caller.id)
        self._require_may_play(caller)
        game, _ = await self._services.dealer.deal(caller.id, message)
        return messages.GameMessage(game=game_view(game, self._services.clock()))

    async def _move(self, caller: Caller, message: messages.MoveMessage) -> Game:
        services, player_id, game_id = self._services, caller.id, message.game_id
        if game_id in self._stale_game_ids:
            # Moves queued behind a stale one were chosen for positions that never arose.
            game = await services.game_watches.read(player_id, game_id)
            raise StaleVersionError(
                "An earlier move was stale; send `watch` for this game before moving again",
                game_view(game, services.clock()),
            )
        try:
            return await services.referee.move(
                player_id, game_id, message.move, message.version, self._move_received_at
            )
        except StaleVersionError:
            self._stale_game_ids.add(game_id)
            raise

    async def _watch(self, message: messages.WatchMessage) -> messages.FromServer:
        key = _watch_key(message)
        if message.after is not None and not message.events:
            raise InvalidRequestError("this goes with `events`", "after")
        if message.changes and (message.race_code is None or message.tables):
            raise InvalidRequestError("this goes with `race_code` alone", "changes")
        self._limits.charge_watch()
        old = self.watches.get(key)
        if old is None:
            if len(self.watches) >= MAX_WATCHES:
                raise LimitReachedError(f"A socket has at most {MAX_WATCHES} watches; unwatch one")
            self._limits.acquire_watch()
        try:
            watch = self.watches[key] = await self._start_watch(message, key)
        finally:
            if key not in self.watches:
                self._limits.release_watch()
        if old:
            old.stop()
        reply = watch.snapshot()
        if isinstance(reply, messages.GameMessage) and self._caller:
            self._services.presence.note_game_shown(self._caller.id, reply.game)
        return reply

    def _unwatch(self, key: str) -> None:
        if watch := self.watches.pop(key, None):
            watch.stop()
            self._limits.release_watch()

    async def _start_watch(self, message: messages.WatchMessage, key: str) -> Watch:
        services = self._services
        watch: Watch
        viewer_id = self._caller.id if self._caller else None
        if message.tables:
            watch = TablesWatch(services, key.removesuffix(_TABLES), viewer_id, self._on_change)
            await watch.start()
        elif message.race_code is not None:
            watch = RaceWatch(
                services.race_watches,
                services.clock,
                viewer_id,
                self._origin,
                self._on_change,
                changes=message.changes,
            )
            await watch.start(key)
        elif self._caller and message.events:
            watch = EventsWatch(services.event_watches, self._on_change)
            await watch.start(self._caller, message.after)
        elif self._caller:
            game = await services.game_watches.read(self._caller.id, key)
            watch = GameWatch(services.game_watches, services.clock, game, self._on_change)
            self._stale_game_ids.discard(key)
        else:
            raise self._unauthorized_error()
        return watch

    def _unauthorized_error(self) -> UnauthorizedError:
        if self.said_hello:
            return UnauthorizedError("A socket without a token can only watch races")
        return UnauthorizedError('Send {"type": "hello", "token": "..."} first')


def _watch_key(message: messages.WatchMessage | messages.UnwatchMessage) -> str:
    if (message.game_id is not None) + (message.race_code is not None) + message.events != 1:
        raise InvalidRequestError("Give one of game_id, race_code and events")
    if message.race_code is not None:
        return parse_race_code(message.race_code) + (_TABLES if message.tables else "")
    if message.tables:
        raise InvalidRequestError("this goes with `race_code`", "tables")
    return _EVENTS if message.game_id is None else message.game_id
