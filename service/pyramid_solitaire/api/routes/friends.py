"""Friends, bots and blocked players."""

from pyramid_solitaire import wire
from pyramid_solitaire.api.dependencies import Injected, Me, Query, ViewerId
from pyramid_solitaire.api.guards import token_optional
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import delete, get, links, put
from pyramid_solitaire.api.routes.paths import PlayerId
from pyramid_solitaire.api.storage import ROW
from pyramid_solitaire.players.blocks import Blocks
from pyramid_solitaire.players.friends import Friends
from pyramid_solitaire.wire.errors import LimitReachedError, NotFoundError


@get(
    "/me/friends",
    links=links("list_friends", cursor="/next"),
    example=wire.FriendPage([wire.Friend(examples.FRIEND, True, examples.TIME)], None),
)
async def list_friends(
    me: Me, params: Query[wire.FriendQuery], friends: Injected[Friends]
) -> wire.FriendPage:
    """List your friends, and whether each is online.

    Friends are your rivals from your last 500 races, not counting listed races.
    """
    return await friends.page(me.id, params)


@get(
    "/bots",
    guard=token_optional,
    links=links("list_bots", cursor="/next"),
    example=wire.PlayerPage([examples.BOT], None),
)
async def list_bots(
    viewer_id: ViewerId, params: Query[wire.PageQuery], friends: Injected[Friends]
) -> wire.PlayerPage:
    """List the bots that are online and accept invitations from anyone."""
    return await friends.bots(viewer_id, params)


@get(
    "/me/blocks",
    links=links("list_blocks", cursor="/next"),
    example=wire.PlayerPage([examples.FRIEND], None),
)
async def list_blocks(
    me: Me, params: Query[wire.PageQuery], blocks: Injected[Blocks]
) -> wire.PlayerPage:
    """List the players whom you have blocked."""
    return await blocks.page(me.id, params)


@put(
    "/me/blocks/{player_id:str}",
    stores=ROW,
    status_code=204,
    refusals=[NotFoundError, LimitReachedError],
)
async def block_player(me: Me, player_id: PlayerId, blocks: Injected[Blocks]) -> None:
    """Block a player.

    You are no longer friends, and neither can invite the other. The player is not notified.
    """
    await blocks.block(me.id, player_id)


@delete("/me/blocks/{player_id:str}", refusals=[NotFoundError])
async def unblock_player(me: Me, player_id: PlayerId, blocks: Injected[Blocks]) -> None:
    """Unblock a player."""
    await blocks.unblock(me.id, player_id)
