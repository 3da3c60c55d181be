"""Applies the rate limits and caps of a socket's player and address to that socket."""

from itertools import count

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.limits import Limiter

_socket_numbers = count()


class SocketLimits:
    __slots__ = ("_address_key", "_limiter", "_player_id", "_sender", "address")

    def __init__(self, limiter: Limiter, address: str) -> None:
        self._limiter = limiter
        self.address = address
        self._player_id: str | None = None
        self._sender = f"socket {next(_socket_numbers)}"
        # Anyone can open a socket without a token, so those must not use up the players' share.
        self._address_key = f"spectators at {address}"

    def charge_message(self, *, first_hello: bool = False) -> None:
        """Checks the sender's limit first, so that one sender cannot exhaust its address's.

        The first hello is not charged to the address, because it would count as a spectator's
        even with a token. `NEW_SOCKETS` already limits those.
        """
        self._limiter.check_local(limits.MESSAGES, self._sender)
        if not first_hello:
            self._limiter.check_local(limits.SHARED_MESSAGES, self._address_key)

    def charge_watch(self) -> None:
        self._limiter.check_local(limits.WATCHES, self._address_key)

    async def charge_hello(self, player_id: str) -> None:
        self._limiter.check_capacity(limits.SOCKETS_PER_PLAYER, player_id)
        self._limiter.check_local(limits.MESSAGES, player_id)

    def sign_in(self, player_id: str) -> None:
        self._limiter.acquire(limits.SOCKETS_PER_PLAYER, player_id)
        self._player_id = self._sender = player_id
        self._address_key = f"players at {self.address}"

    def open(self) -> None:
        self._limiter.acquire(limits.SOCKETS_PER_ADDRESS, self.address)

    def close(self) -> None:
        self._limiter.release(limits.SOCKETS_PER_ADDRESS, self.address)
        if self._player_id:
            self._limiter.release(limits.SOCKETS_PER_PLAYER, self._player_id)

    def acquire_watch(self) -> None:
        self._limiter.check_capacity(limits.WATCHES_PER_ADDRESS, self._address_key)
        if self._player_id:
            self._limiter.acquire(limits.WATCHES_PER_PLAYER, self._player_id)
        self._limiter.acquire(limits.WATCHES_PER_ADDRESS, self._address_key)

    def release_watch(self) -> None:
        self._limiter.release(limits.WATCHES_PER_ADDRESS, self._address_key)
        if self._player_id:
            self._limiter.release(limits.WATCHES_PER_PLAYER, self._player_id)
