"""The tokens of open sockets, so that a revocation closes them and a ban applies to them."""

from collections.abc import Callable

from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.infra.redis.feed import Feed, Notice, TokensRevoked
from pyramid_solitaire.players.tokens import Caller, Tokens


class TokenWatches:
    def __init__(self, tokens: Tokens, feed: Feed) -> None:
        self._tokens = tokens
        self._watched: dict[str, list[Callable[[], None]]] = {}
        self.banned: set[str] = set()
        """The ids of watched tokens whose player is banned."""
        self._of_apps: set[str] = set()
        self._refresher = Refresher(self._check, batch_size=250)
        feed.listeners.append(self._on_notice)

    def watch(self, caller: Caller, on_revoked: Callable[[], None]) -> None:
        self._watched.setdefault(caller.token_id, []).append(on_revoked)
        (self.banned.add if caller.banned else self.banned.discard)(caller.token_id)
        if caller.scope != "manage":
            self._of_apps.add(caller.token_id)

    def unwatch(self, token_id: str, on_revoked: Callable[[], None]) -> None:
        self._watched[token_id].remove(on_revoked)
        if not self._watched[token_id]:
            del self._watched[token_id]
            self.banned.discard(token_id)
            self._of_apps.discard(token_id)

    async def reconcile(self) -> None:
        self._tokens.use.note(self._of_apps)
        await self._refresher.refresh_all(self._watched)

    async def _check(self, token_ids: list[str]) -> None:
        revoked, banned = await self._tokens.revoked_and_banned(token_ids)
        self.banned.difference_update(token_ids)
        self.banned.update(self._watched.keys() & banned)
        self._on_notice(TokensRevoked(revoked))

    def _on_notice(self, notice: Notice) -> None:
        if isinstance(notice, TokensRevoked):
            for token_id in notice.token_ids:
                for on_revoked in self._watched.get(token_id, ()):
                    on_revoked()
