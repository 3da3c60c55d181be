"""Your events and invitations. `client.feed()` follows them live."""

from pyramid_client import models
from pyramid_client._arguments import event_id_of
from pyramid_client._calls import Call
from pyramid_client._model_bases import Page
from pyramid_client._operations import Namespace, Sender, operation, paginated
from pyramid_client.models import Event


class Events(Namespace[Sender]):
    @operation
    def page(
        self,
        *,
        after: Event | str | int | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Call[Page[Event]]:
        """Your events of the last seven days, oldest first."""
        event_id = None if after is None else event_id_of(after)
        query = {"after": event_id, "limit": limit, "cursor": cursor}
        return Call(Page[Event], "GET", "/me/events", query)

    all = paginated(page, Event)

    @operation
    def invitations(self) -> Call[models.Invitations]:
        """Your open invitations. To accept one, join its race."""
        return Call(models.Invitations, "GET", "/me/invitations")
