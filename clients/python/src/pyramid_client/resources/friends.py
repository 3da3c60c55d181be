"""Whom you can invite, and whom you have blocked."""

from types import NoneType

from pyramid_client import models
from pyramid_client._calls import Call, segment
from pyramid_client._keys import id_of
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.errors import NotFoundError
from pyramid_client.models import Page, Player


class Friends(Namespace[Owner]):
    @operation
    def page(
        self, *, online: bool | None = None, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[models.Friend]]:
        """Those whom you have raced outside listed races, most recent first."""
        query = {"online": online, "limit": limit, "cursor": cursor}
        return Call(Page[models.Friend], "GET", "/me/friends", query)

    all = every(page, models.Friend)


class Bots(Namespace[Owner]):
    @operation
    def page(self, *, limit: int | None = None, cursor: str | None = None) -> Call[Page[Player]]:
        """The bots that take anyone's invitation, and are following their events now."""
        return Call(Page[Player], "GET", "/bots", {"limit": limit, "cursor": cursor})

    all = every(page, Player)


def _block_path(player: Player | str) -> str:
    return f"/me/blocks/{segment(id_of(player))}"


class Blocks(Namespace[Owner]):
    @operation
    def create(self, player: Player | str) -> Call[None]:
        """You are no longer friends, and neither can invite the other."""
        return Call(NoneType, "PUT", _block_path(player))

    @operation
    def delete(self, player: Player | str) -> Call[None]:
        return Call(NoneType, "DELETE", _block_path(player), done_if=NotFoundError)

    @operation
    def page(self, *, limit: int | None = None, cursor: str | None = None) -> Call[Page[Player]]:
        return Call(Page[Player], "GET", "/me/blocks", {"limit": limit, "cursor": cursor})

    all = every(page, Player)
