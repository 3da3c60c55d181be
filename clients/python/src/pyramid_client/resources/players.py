"""A player and their tokens."""

from collections.abc import Sequence
from types import NoneType

from pyramid_client import models
from pyramid_client._calls import Call, segment
from pyramid_client._keys import id_of
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.errors import NotFoundError, UnauthorizedError
from pyramid_client.models import Page


class Players(Namespace[Owner]):
    @operation
    def create(self, name: str | None = None, *, bot: bool = False) -> Call[models.Registration]:
        """Makes a guest. To act as them, set `client.token` to the answer's `token`."""
        return Call(models.Registration, "POST", "/players", {"name": name, "bot": bot})


class Me(Namespace[Owner]):
    @operation
    def get(self) -> Call[models.Player]:
        return Call(models.Player, "GET", "/me")

    @operation
    def update(
        self, *, name: str | None = None, bot: bool | None = None, invites: str | None = None
    ) -> Call[models.Player]:
        """`bot` can be turned on, but never off. `invites` is `friends`, `anyone` or `nobody`."""
        return Call(models.Player, "PATCH", "/me", {"name": name, "bot": bot, "invites": invites})

    @operation
    def delete(self) -> Call[None]:
        """Deletes the player for good."""
        return Call(NoneType, "DELETE", "/me", done_if=UnauthorizedError)

    @operation
    def stats(self) -> Call[models.ByPasses[models.ModeStats]]:
        return Call(models.ByPasses[models.ModeStats], "GET", "/me/stats")

    @operation
    def export(self) -> Call[models.Export]:
        return Call(models.Export, "GET", "/me/export")


class Tokens(Namespace[Owner]):
    @operation
    def create(
        self, label: str | None = None, *, scopes: Sequence[str] | str | None = None
    ) -> Call[models.IssuedToken]:
        """A token for another device or a program. Its secret is shown only here.

        `read` changes nothing, `play` adds games and races, and `manage`, the default, all else.
        """
        listed = [scopes] if isinstance(scopes, str) else scopes
        return Call(models.IssuedToken, "POST", "/me/tokens", {"label": label, "scopes": listed})

    @operation
    def delete(self, token: models.Token | str) -> Call[None]:
        """Revokes a token, given as listed or by its `id`."""
        path = f"/me/tokens/{segment(id_of(token))}"
        return Call(NoneType, "DELETE", path, done_if=NotFoundError)

    @operation
    def create_link(self) -> Call[models.DeviceLink]:
        """A link that signs one more device in. It works once, within 15 minutes."""
        return Call(models.DeviceLink, "POST", "/me/device-links")

    @operation
    def check_link(self, link: str) -> Call[models.Player]:
        """Whose a device link is. It is not used up."""
        return Call(models.Player, "POST", "/device-links/check", {"link": link})

    @operation
    def use_link(self, link: str, label: str | None = None) -> Call[models.Registration]:
        """Trades a device link for a new token."""
        return Call(
            models.Registration, "POST", "/device-links/use", {"link": link, "label": label}
        )

    @operation
    def page(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[models.Token]]:
        return Call(Page[models.Token], "GET", "/me/tokens", {"limit": limit, "cursor": cursor})

    all = every(page, models.Token)
