"""Your event feed, and invitations to races."""

from litestar.params import JSONBody

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.dependencies import Injected, Me, Origin, Query
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import get, links, post
from pyramid_solitaire.api.routes.paths import RaceCode
from pyramid_solitaire.api.storage import ROW
from pyramid_solitaire.players.events import EventLog
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.races.lobby.invitations import Invitations
from pyramid_solitaire.races.views.reading import RaceReader
from pyramid_solitaire.wire.errors import (
    BarredError,
    ForbiddenError,
    LimitReachedError,
    NotFoundError,
    RaceFullError,
    RaceLockedError,
    RaceOverError,
    RaceStartedError,
)


@get(
    "/me/events",
    links=links("list_events", cursor="/next"),
    example=wire.EventPage([examples.INVITED], None),
)
async def list_events(
    me: Me,
    params: Query[wire.EventQuery],
    event_log: Injected[EventLog],
    presence: Injected[Presence],
) -> wire.EventPage:
    """List your events, oldest first.

    Events are kept for seven days. Pass the last `id` as `after`, and no event is missed or
    repeated. The socket pushes the same events.
    """
    presence.note_events_request(me.id, me.bot)
    return await event_log.page(me.id, params)


@get(
    "/me/invitations",
    links=links("list_events", after="/after"),
    example=wire.Invitations([examples.INVITED], examples.INVITED.id),
)
async def list_invitations(me: Me, invitations: Injected[Invitations]) -> wire.Invitations:
    """List your open invitations.

    To accept an invitation, join its race.
    """
    return await invitations.open_to(me.id)


@post(
    "/races/{code:str}/invite",
    stores=ROW,
    scope="play",
    status_code=200,
    rate=limits.INVITATIONS,
    refusals=[
        NotFoundError,
        ForbiddenError,
        BarredError,
        RaceLockedError,
        RaceFullError,
        RaceStartedError,
        RaceOverError,
        LimitReachedError,
    ],
    example_body={"player_id": examples.FRIEND.id},
    example=examples.OPENED,
)
async def invite_player(
    me: Me,
    code: RaceCode,
    data: JSONBody[wire.NewInvitation],
    origin: Origin,
    invitations: Injected[Invitations],
    races: Injected[RaceReader],
) -> wire.Race:
    """Invite a player to a race that you host, or have a seat in.

    The player gets an `invited` event, if their `invites` setting allows it. The invitation does
    not reserve a seat, and expires when the lobby closes.
    """
    return await races.show(await invitations.invite(me.id, code, data.player_id), me.id, origin)


@post(
    "/races/{code:str}/decline",
    scope="play",
    despite_ban=True,
    status_code=200,
    refusals=[NotFoundError],
    example=examples.LEFT,
)
async def decline_invitation(
    me: Me,
    code: RaceCode,
    origin: Origin,
    invitations: Injected[Invitations],
    races: Injected[RaceReader],
) -> wire.Race:
    """Decline an invitation.

    The sender gets a `declined` event. Without an open invitation, nothing happens.
    """
    return await races.show(await invitations.decline(me.id, code), me.id, origin)
