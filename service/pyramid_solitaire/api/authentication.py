"""Identifies the owner of a token, and applies rate limits before querying Postgres."""

from collections.abc import Awaitable, Callable

from cachetools import LRUCache

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.players.tokens import Caller, Tokens, digest_of
from pyramid_solitaire.wire.errors import UnauthorizedError


class Authenticator:
    """The caches only choose which rate limit to charge. Postgres validates every token."""

    def __init__(self, tokens: Tokens, limiter: Limiter) -> None:
        self._tokens = tokens
        self._limiter = limiter
        self._owners: LRUCache[bytes, str] = LRUCache(20_000)
        # A separate cache, so that made-up tokens cannot evict real ones.
        self._invalid: LRUCache[bytes, bool] = LRUCache(1000)

    async def identify(
        self, token: str, address: str, charge: Callable[[str], Awaitable[None]]
    ) -> Caller:
        """Calls `charge` with the player's id: before the query if the token is cached."""
        digest = digest_of(token)
        if owner := self._owners.get(digest):
            await charge(owner)
        elif self._invalid.get(digest):
            # With `UNSEEN_TOKENS`, a client that keeps retrying would lock out its whole address.
            await self._limiter.check(limits.REQUESTS.by_address, address)
        else:
            self._limiter.check_local(limits.UNSEEN_TOKENS, address)
        try:
            caller = await self._tokens.identify(token)
        except UnauthorizedError:
            self._owners.pop(digest, None)
            self._invalid[digest] = True
            raise
        self._limiter.set_factor(caller.id, caller.rate_factor)
        if not owner:
            self._owners[digest] = caller.id
            await charge(caller.id)
        return caller
