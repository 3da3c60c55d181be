"""A player and their tokens."""

from collections.abc import Sequence
from types import NoneType

from pyramid_client import models
from pyramid_client._arguments import id_of
from pyramid_client._calls import Call, create_call, path_segment
from pyramid_client._model_bases import ByPasses, Page
from pyramid_client._operations import Namespace, Sender, operation, paginated
from pyramid_client.errors import NotFoundError, UnauthorizedError


class Players(Namespace[Sender]):
    @operation
    def create(
        self, name: str | None = None, *, bot: bool = False, idempotency_key: str | None = None
    ) -> Call[models.Registration]:
        """Creates a player. To act as that player, set `client.token` to the result's `token`."""
        return create_call(
            models.Registration, "/players", {"name": name, "bot": bot}, idempotency_key
        )


class Me(Namespace[Sender]):
    @operation
    def get(self) -> Call[models.Player]:
        return Call(models.Player, "GET", "/me")

    @operation
    def update(
        self,
        *,
        name: str | None = None,
        bot: bool | None = None,
        invites: str | None = None,
        private: bool | None = None,
    ) -> Call[models.Player]:
        """`bot` can be turned on, but never off. `invites` is `friends`, `anyone` or `nobody`.

        A `private` player is on no public board, and only their clubs and rivals see their profile.
        """
        body = {"name": name, "bot": bot, "invites": invites, "private": private}
        return Call(models.Player, "PATCH", "/me", body)

    @operation
    def delete(self) -> Call[None]:
        """Permanently deletes the player."""
        return Call(NoneType, "DELETE", "/me", already_done=UnauthorizedError)

    @operation
    def stats(self) -> Call[ByPasses[models.ModeStats]]:
        """Your totals, `skill` score and `rating` in each pass mode."""
        return Call(ByPasses[models.ModeStats], "GET", "/me/stats")

    @operation
    def export(self) -> Call[models.Export]:
        return Call(models.Export, "GET", "/me/export")


class Tokens(Namespace[Sender]):
    @operation
    def create(
        self,
        label: str | None = None,
        *,
        scopes: Sequence[str] | str | None = None,
        idempotency_key: str | None = None,
    ) -> Call[models.IssuedToken]:
        """A token for another device or a program. Its secret is shown only here.

        `read` changes nothing, `play` adds games and races, and `manage` (default) allows all.
        """
        scope_list = [scopes] if isinstance(scopes, str) else scopes
        body = {"label": label, "scopes": scope_list}
        return create_call(models.IssuedToken, "/me/tokens", body, idempotency_key)

    @operation
    def delete(self, token: models.Token | str) -> Call[None]:
        """Revokes a token, given as a `Token` or by its `id`."""
        path = f"/me/tokens/{path_segment(id_of(token))}"
        return Call(NoneType, "DELETE", path, already_done=NotFoundError)

    @operation
    def delete_family(self, token: models.Token | str) -> Call[None]:
        """Revokes a token, and every token and passkey that was obtained through it."""
        path = f"/me/tokens/{path_segment(id_of(token))}/family"
        return Call(NoneType, "DELETE", path, already_done=NotFoundError)

    @operation
    def create_link(self, *, idempotency_key: str | None = None) -> Call[models.DeviceLink]:
        """A link that signs one more device in. It works once, within 15 minutes."""
        return create_call(models.DeviceLink, "/me/device-links", {}, idempotency_key)

    @operation
    def check_link(self, link: str) -> Call[models.Player]:
        """The player that a device link belongs to. Checking does not use the link up."""
        return Call(models.Player, "POST", "/device-links/check", {"link": link})

    @operation
    def use_link(
        self, link: str, label: str | None = None, *, idempotency_key: str | None = None
    ) -> Call[models.Registration]:
        """Exchanges a device link for a new token."""
        body = {"link": link, "label": label}
        return create_call(models.Registration, "/device-links/use", body, idempotency_key)

    @operation
    def page(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[models.Token]]:
        return Call(Page[models.Token], "GET", "/me/tokens", {"limit": limit, "cursor": cursor})

    all = paginated(page, models.Token)
