"""Friends, bots that take invitations, and blocked players."""

from types import NoneType

from pyramid_client import models
from pyramid_client._arguments import id_of
from pyramid_client._calls import Call, path_segment
from pyramid_client._model_bases import Page
from pyramid_client._operations import Namespace, Sender, operation, paginated
from pyramid_client.errors import NotFoundError
from pyramid_client.models import Player


class Friends(Namespace[Sender]):
    @operation
    def page(
        self, *, online: bool | None = None, limit: int | None = None, cursor: str | None = None
    ) -> Call[Page[models.Friend]]:
        """The players you have raced outside listed races, most recent first."""
        query = {"online": online, "limit": limit, "cursor": cursor}
        return Call(Page[models.Friend], "GET", "/me/friends", query)

    all = paginated(page, models.Friend)


class Bots(Namespace[Sender]):
    @operation
    def page(self, *, limit: int | None = None, cursor: str | None = None) -> Call[Page[Player]]:
        """The bots that take anyone's invitation, and are following their events now."""
        return Call(Page[Player], "GET", "/bots", {"limit": limit, "cursor": cursor})

    all = paginated(page, Player)


def _block_path(player: Player | str) -> str:
    return f"/me/blocks/{path_segment(id_of(player))}"


class Blocks(Namespace[Sender]):
    @operation
    def create(self, player: Player | str) -> Call[None]:
        """Blocks a player. You are no longer friends, and neither can invite the other."""
        return Call(NoneType, "PUT", _block_path(player))

    @operation
    def delete(self, player: Player | str) -> Call[None]:
        return Call(NoneType, "DELETE", _block_path(player), already_done=NotFoundError)

    @operation
    def page(self, *, limit: int | None = None, cursor: str | None = None) -> Call[Page[Player]]:
        return Call(Page[Player], "GET", "/me/blocks", {"limit": limit, "cursor": cursor})

    all = paginated(page, Player)
