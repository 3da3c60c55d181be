"""Private groups with their own races and leaderboards. Non-members get 404."""

from litestar.params import JSONBody
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.api.dependencies import Injected, Me, Origin, Query, ViewerId
from pyramid_solitaire.api.guards import token_optional
from pyramid_solitaire.api.limits import CLUB_CHANGES
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import delete, get, links, patch, post
from pyramid_solitaire.api.routes.paths import ClubId, ClubInvite, PlayerId
from pyramid_solitaire.api.storage import ROW
from pyramid_solitaire.clubs.management import Clubs
from pyramid_solitaire.clubs.reader import ClubReader
from pyramid_solitaire.players.tokens import banned_error
from pyramid_solitaire.races.views.reading import RaceReader
from pyramid_solitaire.wire.errors import (
    BannedError,
    BarredError,
    ForbiddenError,
    LimitReachedError,
    NotFoundError,
)

_NAME_EXAMPLE = {"name": examples.CLUB.name}


@post(
    "/clubs",
    rate=CLUB_CHANGES,
    refusals=[LimitReachedError],
    links=links("get_club update_club list_members list_club_races replace_invite", club_id="/id"),
    example_body=_NAME_EXAMPLE,
    example=examples.CLUB,
)
async def create_club(
    me: Me,
    data: JSONBody[wire.ClubDetails],
    origin: Origin,
    clubs: Injected[Clubs],
    club_reader: Injected[ClubReader],
) -> wire.Club:
    """Create a club, with you as its owner."""
    return await club_reader.read(me, await clubs.create(me.id, data), origin)


@get(
    "/me/clubs",
    links=links("list_clubs", cursor="/next"),
    example=wire.ClubPage([examples.CLUB], None),
)
async def list_clubs(
    me: Me, params: Query[wire.PageQuery], origin: Origin, club_reader: Injected[ClubReader]
) -> wire.ClubPage:
    """List your clubs."""
    return await club_reader.page(me, params, origin)


@get(
    "/club-invitations/{invite:str}",
    guard=token_optional,
    refusals=[NotFoundError, BarredError],
    example=wire.ClubInvitation(examples.CLUB.name, 1, None),
)
async def get_club_invitation(
    viewer_id: ViewerId, invite: ClubInvite, club_reader: Injected[ClubReader]
) -> wire.ClubInvitation:
    """See which club an invitation leads to, without joining it."""
    return await club_reader.invitation(invite, viewer_id)


@post(
    "/clubs/join",
    stores=ROW,
    status_code=200,
    rate=CLUB_CHANGES,
    refusals=[NotFoundError, BarredError, LimitReachedError],
    example_body={"invite": examples.CLUB.invite},
    example=examples.JOINED_CLUB,
)
async def join_club(
    me: Me,
    data: JSONBody[wire.ClubJoining],
    origin: Origin,
    clubs: Injected[Clubs],
    club_reader: Injected[ClubReader],
) -> wire.Club:
    """Join a club.

    Joining again has no effect.
    """
    return await club_reader.read(me, await clubs.join(me.id, data.invite), origin)


@get("/clubs/{club_id:str}", refusals=[NotFoundError], example=examples.CLUB)
async def get_club(
    me: Me, club_id: ClubId, origin: Origin, club_reader: Injected[ClubReader]
) -> wire.Club:
    """Read one of your clubs.

    For the club's leaderboards, pass its id as the `club` parameter of any leaderboard.
    """
    return await club_reader.read(me, club_id, origin)


@patch(
    "/clubs/{club_id:str}",
    rate=CLUB_CHANGES,
    refusals=[NotFoundError],
    example_body=_NAME_EXAMPLE,
    example=examples.CLUB,
)
async def update_club(
    me: Me,
    club_id: ClubId,
    data: JSONBody[wire.ClubChange],
    origin: Origin,
    clubs: Injected[Clubs],
    club_reader: Injected[ClubReader],
) -> wire.Club:
    """Rename a club as an admin, or choose whose races give points as its owner.

    That choice applies to races opened afterwards.
    """
    await clubs.change(me.id, club_id, data)
    return await club_reader.read(me, club_id, origin)


@delete("/clubs/{club_id:str}", rate=CLUB_CHANGES, refusals=[NotFoundError])
async def close_club(me: Me, club_id: ClubId, clubs: Injected[Clubs]) -> None:
    """Close a club permanently, as its owner.

    The club's points are deleted and its lobbies are cancelled. Running races continue.
    """
    await clubs.close(me.id, club_id)


@post(
    "/clubs/{club_id:str}/invite",
    status_code=200,
    rate=CLUB_CHANGES,
    refusals=[NotFoundError],
    example=examples.CLUB,
)
async def replace_invite(
    me: Me,
    club_id: ClubId,
    origin: Origin,
    clubs: Injected[Clubs],
    club_reader: Injected[ClubReader],
) -> wire.Club:
    """Replace a club's invitation, as its owner or an admin.

    The old invitation stops working.
    """
    await clubs.replace_invite(me.id, club_id)
    return await club_reader.read(me, club_id, origin)


@get(
    "/clubs/{club_id:str}/members",
    refusals=[NotFoundError],
    example=wire.MemberPage([examples.MEMBER], None),
)
async def list_members(
    me: Me, club_id: ClubId, params: Query[wire.PageQuery], club_reader: Injected[ClubReader]
) -> wire.MemberPage:
    """List a club's members."""
    return await club_reader.members(me.id, club_id, params)


@patch(
    "/clubs/{club_id:str}/members/{player_id:str}",
    rate=CLUB_CHANGES,
    refusals=[NotFoundError],
    example_body={"role": "admin"},
    example=examples.MEMBER,
)
async def update_member(
    me: Me,
    club_id: ClubId,
    player_id: PlayerId,
    data: JSONBody[wire.MemberChange],
    clubs: Injected[Clubs],
) -> wire.Member:
    """Change a member's role as the owner, or step down as an admin."""
    return await clubs.set_role(me.id, club_id, player_id, data.role)


@delete(
    "/clubs/{club_id:str}/members/{player_id:str}",
    rate=CLUB_CHANGES,
    despite_ban=True,
    refusals=[NotFoundError, BannedError, LimitReachedError],
)
async def remove_member(
    me: Me, club_id: ClubId, player_id: PlayerId, clubs: Injected[Clubs]
) -> None:
    """Remove and bar a member, or leave the club by giving your own id.

    The player leaves the club's leaderboards and unfinished races. Only the owner can remove an
    admin. A player who has already left can still be barred. When the owner leaves, the admin who
    has been in the club longest takes over, or else the longest-standing member. The club closes
    when its last member leaves.
    """
    if me.banned and player_id != me.id:
        raise banned_error()
    await clubs.remove(me.id, club_id, player_id)


@get(
    "/clubs/{club_id:str}/bars",
    refusals=[NotFoundError, ForbiddenError],
    example=wire.PlayerPage([examples.FRIEND], None),
)
async def list_club_bars(
    me: Me, club_id: ClubId, params: Query[wire.PageQuery], club_reader: Injected[ClubReader]
) -> wire.PlayerPage:
    """List the players who were removed from a club, as its owner or an admin."""
    return await club_reader.barred(me.id, club_id, params)


@delete("/clubs/{club_id:str}/bars/{player_id:str}", rate=CLUB_CHANGES, refusals=[NotFoundError])
async def lift_club_bar(
    me: Me, club_id: ClubId, player_id: PlayerId, clubs: Injected[Clubs]
) -> None:
    """Let a removed player use the invitation again.

    If they rejoin, their points return to the club's leaderboard.
    """
    await clubs.lift_bar(me.id, club_id, player_id)


@get(
    "/clubs/{club_id:str}/races",
    refusals=[NotFoundError],
    example=wire.RacePage([replace(examples.OPENED, club_id=examples.CLUB.id)], None),
)
async def list_club_races(
    me: Me,
    club_id: ClubId,
    params: Query[wire.PageQuery],
    origin: Origin,
    races: Injected[RaceReader],
) -> wire.RacePage:
    """List a club's races, open ones first.

    To create one, pass `club_id` to `POST /races`.
    """
    return await races.of_club(me.id, club_id, params, origin)
