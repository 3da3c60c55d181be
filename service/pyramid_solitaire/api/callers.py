"""Finds who sent a token, and lets a limit refuse them before Postgres is asked."""

from collections.abc import Awaitable, Callable

from cachetools import LRUCache

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.players.tokens import Caller, Tokens, digest_of
from pyramid_solitaire.wire.errors import UnauthorizedError


class Callers:
    """What it remembers only says whose allowance to spend. Postgres alone lets a token in."""

    def __init__(self, tokens: Tokens, limiter: Limiter) -> None:
        self._tokens = tokens
        self._limiter = limiter
        self._owners: LRUCache[bytes, str] = LRUCache(20_000)
        # Apart, so that made-up tokens push out no real one.
        self._bad: LRUCache[bytes, bool] = LRUCache(1000)

    async def identify(
        self, token: str, address: str, charge: Callable[[str], Awaitable[None]]
    ) -> Caller:
        """`charge` is given the player's id: before the query, unless the token is new here."""
        digest = digest_of(token)
        if owner := self._owners.get(digest):
            await charge(owner)
        elif self._bad.get(digest):
            # Not `UNSEEN_TOKENS`, or one client that keeps trying would lock its neighbours out.
            await self._limiter.check(limits.REQUESTS.by_address, address)
        else:
            self._limiter.check_here(limits.UNSEEN_TOKENS, address)
        try:
            caller = await self._tokens.identify(token)
        except UnauthorizedError:
            self._owners.pop(digest, None)
            self._bad[digest] = True
            raise
        if not owner:
            self._owners[digest] = caller.id
            await charge(caller.id)
        return caller
