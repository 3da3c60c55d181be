"""Serves one socket: replies in order, and pushes between them."""

from contextvars import copy_context
from typing import Any

import msgspec

from pyramid_solitaire import wire
from pyramid_solitaire.api.forms import MAX_BYTES, Choices
from pyramid_solitaire.api.problems import problem_for
from pyramid_solitaire.api.pushes.events import EventCursor
from pyramid_solitaire.api.pushes.watch import Watch
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.conversation import Conversation
from pyramid_solitaire.api.socket.frames import id_of, read_frame
from pyramid_solitaire.api.socket.limits import SocketLimits
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.infra.metrics import SOCKETS
from pyramid_solitaire.infra.server.channel import Channel
from pyramid_solitaire.wire.errors import RateLimitedError, RefusalError
from pyramid_solitaire.wire.socket import ErrorMessage, FromClient, FromServer, MoveMessage

HELLO_WITHIN_S = 10.0
RATE_LIMITED_PAUSE_S = 0.5
"""Reading pauses after a rate-limited message. Each needs a reply, so a flood must be slowed."""

BAD_TOKEN = (4401, "The token is unknown or was revoked")
NO_HELLO = (4408, "No hello")
TRY_LATER = (1013, "Too many sockets")

_encode = msgspec.json.Encoder().encode


class RefusedSocket(Channel):
    """Says why, and closes. A browser cannot read the answer to a refused handshake."""

    max_message_bytes = MAX_BYTES

    def __init__(self, problem: wire.Problem) -> None:
        super().__init__()
        self._problem = problem

    def on_open(self) -> None:
        self.send(_encode(ErrorMessage(error=self._problem)))
        self.close(*TRY_LATER)


class Socket(Channel):
    """A move on a cached game is checked in the frame's callback, and answered when its batch has
    committed. Any other message is answered by a task."""

    __slots__ = (
        "_changed_watches", "_choices", "_close_with", "_context", "_conversation", "_frame",
        "_hello_timer", "_limits", "_message", "_sub_path", "_task",
    )  # fmt: skip
    max_message_bytes = MAX_BYTES

    def __init__(
        self, services: Services, address: str, origin: str, sub_path: str, choices: Choices
    ) -> None:
        super().__init__()
        self._sub_path = sub_path
        self._choices = choices
        self._limits = SocketLimits(services.limiter, address)
        self._conversation = Conversation(
            services,
            self._limits,
            origin,
            self._changed,
            on_revoked=lambda: self._close_after_reply(BAD_TOKEN),
            on_rate_limited=lambda: self._close_after_reply(TRY_LATER),
        )
        self._context = copy_context()
        """Has the handshake's request id, for the log."""
        self._changed_watches: dict[Watch, None] = {}
        self._frame: str | bytes | None = None
        """What is being answered. Pushes are held back meanwhile, so that none overtakes a reply
        with an older snapshot."""
        self._close_with: tuple[int, str] | None = None

    def on_open(self) -> None:
        SOCKETS.inc()
        self._limits.open()
        self._hello_timer = self._loop.call_later(HELLO_WITHIN_S, self._check_hello)

    def on_close(self) -> None:
        SOCKETS.dec()
        self._hello_timer.cancel()
        self._conversation.end()
        self._limits.close()

    def on_message(self, frame: str | bytes) -> None:
        self._frame = frame
        try:
            self._message = message = self._read(frame)
            if not (type(message) is MoveMessage and self._conversation.submit_move(message, self)):
                self._answer_in_task()
        except Exception as error:
            self.set_exception(error)

    def on_writable(self) -> None:
        self._flush()

    def _read(self, frame: str | bytes) -> FromClient:
        try:
            return read_frame(frame, self._choices)
        except RefusalError:
            self._limits.charge_message()
            raise

    def set_result(self, game: Game | None) -> None:
        """The batch with this socket's move has committed. None means that the move was skipped."""
        message: Any = self._message
        if not game:
            self._answer_in_task()
            return
        try:
            reply = self._conversation.reply_to_move(message, game)
        except Exception as error:
            self.set_exception(error)
        else:
            reply.reply_to = message.id
            self._finish(reply)

    def set_exception(self, error: Exception) -> None:
        """Refuses the message that is being answered."""
        assert self._frame is not None
        reply = ErrorMessage(reply_to=id_of(self._frame), error=problem_for(error, self._sub_path))
        self._finish(reply, RATE_LIMITED_PAUSE_S if isinstance(error, RateLimitedError) else 0)

    def _answer_in_task(self) -> None:
        async def answer() -> None:
            try:
                reply = await self._conversation.answer(self._message)
            except Exception as error:
                self.set_exception(error)
            else:
                reply.reply_to = self._message.id
                self._finish(reply)

        self._task = self._loop.create_task(answer(), context=self._context)

    def _finish(self, reply: FromServer, pause_s: float = 0) -> None:
        self.send(_encode(reply))
        self._frame = None
        self.read_next(pause_s)
        if self._changed_watches or self._close_with:
            self._flush()

    def _changed(self, watch: Watch) -> None:
        self._changed_watches[watch] = None
        self._flush()

    def _check_hello(self) -> None:
        if not self._conversation.said_hello:
            self._close_after_reply(NO_HELLO)

    def _close_after_reply(self, code_and_reason: tuple[int, str]) -> None:
        self._close_with = code_and_reason
        self._flush()

    def _flush(self) -> None:
        if self._frame is not None:
            return
        if self._close_with:
            self.close(*self._close_with)
            return
        while self._changed_watches and self.writable:
            watch = next(iter(self._changed_watches))
            del self._changed_watches[watch]
            if watch in self._conversation.watches.values() and (push := watch.next_push()):
                self.send(_encode(push))
                if isinstance(watch, EventCursor):  # More events may be waiting.
                    self._changed_watches[watch] = None
