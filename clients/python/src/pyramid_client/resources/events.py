"""What has happened in your races. `client.feed()` follows it live."""

from pyramid_client import models
from pyramid_client._calls import Call
from pyramid_client._keys import place_of
from pyramid_client._operations import Namespace, Owner, every, operation
from pyramid_client.models import Event, Page


class Events(Namespace[Owner]):
    @operation
    def page(
        self,
        *,
        after: Event | str | int | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Call[Page[Event]]:
        """Your events of the last seven days, oldest first."""
        place = None if after is None else place_of(after)
        query = {"after": place, "limit": limit, "cursor": cursor}
        return Call(Page[Event], "GET", "/me/events", query)

    all = every(page, Event)

    @operation
    def invitations(self) -> Call[models.Invitations]:
        """Those that are open. To take one up, join its race."""
        return Call(models.Invitations, "GET", "/me/invitations")
