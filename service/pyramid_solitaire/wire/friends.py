"""Friends, and lists of players."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import Timestamp, about
from pyramid_solitaire.wire.pages import Next, PageQuery
from pyramid_solitaire.wire.players import Player


class Friend(Struct):
    """Someone whom you have raced outside a listed race, unless either has blocked the other."""

    player: Player
    online: Annotated[
        bool, about("Whether they watch their events, or read them in the last 30 s.")
    ]
    raced_at: Annotated[Timestamp, about("When you last raced each other.")]


class FriendQuery(PageQuery, kw_only=True):
    online: Annotated[bool | None, about("Only friends who are online, or who are not.")] = None


class FriendPage(Struct):
    """Friends, most recently raced first."""

    items: Annotated[list[Friend], about("This page's friends.")]
    next: Next


class PlayerPage(Struct):
    """Players, newest first."""

    items: Annotated[list[Player], about("This page's players.")]
    next: Next
