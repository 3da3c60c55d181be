"""What one socket spends and holds of its player's and its address's limits."""

from itertools import count

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.limits import Limiter

_numbers = count()


class Budget:
    __slots__ = ("_crowd", "_limiter", "_player_id", "_spender", "address")

    def __init__(self, limiter: Limiter, address: str) -> None:
        self._limiter = limiter
        self.address = address
        self._player_id: str | None = None
        self._spender = f"socket {next(_numbers)}"
        # Sockets without a token cost nothing to make, so they must not use up the players' share.
        self._crowd = f"spectators at {address}"

    def charge_message(self, *, first_hello: bool = False) -> None:
        """The narrower limit comes first, so that one sender cannot drain its whole address.

        Until its hello, a player's socket looks like a spectator's. `new sockets` bounds hellos.
        """
        self._limiter.check_here(limits.MESSAGES, self._spender)
        if not first_hello:
            self._limiter.check_here(limits.SHARED_MESSAGES, self._crowd)

    def charge_watch(self) -> None:
        self._limiter.check_here(limits.WATCHES, self._crowd)

    async def charge_hello(self, player_id: str) -> None:
        self._limiter.check_room(limits.SOCKETS_OF_PLAYER, player_id)
        self._limiter.check_here(limits.MESSAGES, player_id)

    def sign_in(self, player_id: str) -> None:
        self._limiter.take(limits.SOCKETS_OF_PLAYER, player_id)
        self._player_id = self._spender = player_id
        self._crowd = f"players at {self.address}"

    def sign_out(self) -> None:
        if self._player_id:
            self._limiter.give_back(limits.SOCKETS_OF_PLAYER, self._player_id)

    def take_watch(self) -> None:
        self._limiter.check_room(limits.WATCHES_OF_ADDRESS, self._crowd)
        if self._player_id:
            self._limiter.take(limits.WATCHES_OF_PLAYER, self._player_id)
        self._limiter.take(limits.WATCHES_OF_ADDRESS, self._crowd)

    def give_back_watch(self) -> None:
        self._limiter.give_back(limits.WATCHES_OF_ADDRESS, self._crowd)
        if self._player_id:
            self._limiter.give_back(limits.WATCHES_OF_PLAYER, self._player_id)
